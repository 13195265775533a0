// Package ops keeps the record of the running service: runs, schedule slots and the outbox.
package ops

import (
	"context"
	"embed"
	"time"

	"github.com/lib/pq"

	"payrecon/sql/custody"
	"payrecon/sql/pg"
)

//go:embed queries
var queries embed.FS

func init() { pg.AddQueries(queries) }

// Store is one institution's runs, slots and messages.
type Store struct {
	db      *pg.DB
	custody *custody.Store
}

// New keeps them in db.
func New(db *pg.DB, custody *custody.Store) *Store { return &Store{db, custody} }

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
	slot := Slot{Entry: entry}
	into := pg.Columns{&slot.WallClock, &slot.ClaimedAt, (*pq.StringArray)(&slot.Pending), &slot.Failures, (*pg.OptionalTime)(&slot.RetryAt)}
	err := s.db.Each(ctx, "get_slot", pg.Columns{s.db.Scope, entry}, into, func() { slot.WallClock = slot.WallClock.UTC() })
	return slot, err
}

// ClaimSlot replaces the entry's last slot. The caller holds the entry's lock.
func (s *Store) ClaimSlot(ctx context.Context, slot Slot) error {
	return s.db.Exec(ctx, "claim_slot", s.db.Scope, slot.Entry, slot.WallClock, slot.ClaimedAt, pq.StringArray(slot.Pending))
}

// FinishSlotStage strikes a stage off a slot, unless a later slot has been claimed.
func (s *Store) FinishSlotStage(ctx context.Context, slot Slot, stage string) error {
	return s.db.Exec(ctx, "finish_slot_stage", s.db.Scope, slot.Entry, slot.ClaimedAt, stage)
}

// PostponeSlot stores Failures and RetryAt, unless a later slot has been claimed.
func (s *Store) PostponeSlot(ctx context.Context, slot Slot) error {
	return s.db.Exec(ctx, "postpone_slot", s.db.Scope, slot.Entry, slot.ClaimedAt, slot.Failures, slot.RetryAt)
}
