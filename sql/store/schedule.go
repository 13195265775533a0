package store

import (
	"context"
	"time"

	"github.com/lib/pq"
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
	return view(ctx, s, func(t *tx) (Slot, error) {
		slot := Slot{Entry: entry}
		into := columns{&slot.WallClock, &slot.ClaimedAt, (*pq.StringArray)(&slot.Pending), &slot.Failures, (*optionalTime)(&slot.RetryAt)}
		err := t.each(ctx, "get_slot", columns{s.scope, entry}, into, func() { slot.WallClock = slot.WallClock.UTC() })
		return slot, err
	})
}

// ClaimSlot replaces the entry's last slot. The caller holds the entry's lock.
func (s *Store) ClaimSlot(ctx context.Context, slot Slot) error {
	return s.transact(ctx, func(t *tx) error {
		return t.exec(ctx, "claim_slot", s.scope, slot.Entry, slot.WallClock, slot.ClaimedAt, pq.StringArray(slot.Pending))
	})
}

// FinishSlotStage strikes a stage off a slot, unless a later slot has been claimed.
func (s *Store) FinishSlotStage(ctx context.Context, slot Slot, stage string) error {
	return s.transact(ctx, func(t *tx) error {
		return t.exec(ctx, "finish_slot_stage", s.scope, slot.Entry, slot.ClaimedAt, stage)
	})
}

// PostponeSlot stores Failures and RetryAt, unless a later slot has been claimed.
func (s *Store) PostponeSlot(ctx context.Context, slot Slot) error {
	return s.transact(ctx, func(t *tx) error {
		return t.exec(ctx, "postpone_slot", s.scope, slot.Entry, slot.ClaimedAt, slot.Failures, slot.RetryAt)
	})
}
