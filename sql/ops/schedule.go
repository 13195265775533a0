package ops

import (
	"context"
	"time"

	"github.com/lib/pq"

	"payrecon/sql/pg"
)

// Slot is the latest time for which a schedule entry was claimed.
type Slot struct {
	Entry string
	// WallClock is what the institution's clocks show, written as if it were UTC.
	WallClock time.Time
	// ClaimedAt is zero for an entry that is new.
	ClaimedAt time.Time
	// Pending are the stages that it still owes. After Failures, they wait for RetryAt.
	Pending  []string
	Failures int
	RetryAt  time.Time
}

// Slot gives the last slot that was claimed for a schedule entry.
func (s *Store) Slot(ctx context.Context, entry string) (Slot, error) {
	return pg.View(ctx, s.db, func(t *pg.Tx) (Slot, error) {
		slot := Slot{Entry: entry}
		into := pg.Columns{&slot.WallClock, &slot.ClaimedAt, (*pq.StringArray)(&slot.Pending), &slot.Failures, (*pg.OptionalTime)(&slot.RetryAt)}
		err := t.Each(ctx, "get_slot", pg.Columns{s.db.Scope, entry}, into, func() { slot.WallClock = slot.WallClock.UTC() })
		return slot, err
	})
}

// ClaimSlot replaces the entry's last slot. The caller holds the entry's lock.
func (s *Store) ClaimSlot(ctx context.Context, slot Slot) error {
	return s.db.Transact(ctx, func(t *pg.Tx) error {
		return t.Exec(ctx, "claim_slot", s.db.Scope, slot.Entry, slot.WallClock, slot.ClaimedAt, pq.StringArray(slot.Pending))
	})
}

// FinishSlotStage strikes a stage off a slot, unless a later slot has been claimed.
func (s *Store) FinishSlotStage(ctx context.Context, slot Slot, stage string) error {
	return s.db.Transact(ctx, func(t *pg.Tx) error {
		return t.Exec(ctx, "finish_slot_stage", s.db.Scope, slot.Entry, slot.ClaimedAt, stage)
	})
}

// PostponeSlot stores Failures and RetryAt, unless a later slot has been claimed.
func (s *Store) PostponeSlot(ctx context.Context, slot Slot) error {
	return s.db.Transact(ctx, func(t *pg.Tx) error {
		return t.Exec(ctx, "postpone_slot", s.db.Scope, slot.Entry, slot.ClaimedAt, slot.Failures, slot.RetryAt)
	})
}
