package store

import (
	"context"
	"encoding/json"
	"time"

	"github.com/lib/pq"

	"payrecon/recon"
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

// Slot reads an entry's.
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

// FoldIdleRun marks a run as one that found nothing to do, and drops the one before it if that was alike.
func (s *Store) FoldIdleRun(ctx context.Context, run Run) error {
	return s.transact(ctx, func(t *tx) error { return t.exec(ctx, "fold_idle_run", run.id) })
}

// EndedStages is like [Status.Stages], but passes over the runs that are still going on.
func (s *Store) EndedStages(ctx context.Context, stages []string) ([]StageStatus, error) {
	return view(ctx, s, func(t *tx) ([]StageStatus, error) {
		runs, err := t.runs(ctx, "last_ended_runs", s.scope, texts(stages))
		statuses := make([]StageStatus, len(runs))
		for i := 0; i < len(runs) && err == nil; i++ {
			statuses[i].Last = runs[i]
			statuses[i].LastSuccess, err = t.lastSuccess(ctx, runs[i].Stage)
		}
		return statuses, err
	})
}

// LastNightlyReport has version 0 if there has been none.
func (s *Store) LastNightlyReport(ctx context.Context) (recon.Report, error) {
	return view(ctx, s, func(t *tx) (report recon.Report, err error) {
		bodies, err := list[[]byte](ctx, t, "last_nightly_report", s.scope)
		if err != nil || len(bodies) == 0 {
			return report, err
		}
		err = json.Unmarshal(bodies[0], &report)
		return report, err
	})
}

// MakeRoomForLocks allows more connections. A lock takes one for as long as it is held or awaited.
func (s *Store) MakeRoomForLocks(locks int) { s.db.SetMaxOpenConns(maxConnections + locks) }

// Ping checks that the database can begin a transaction.
func (s *Store) Ping(ctx context.Context) error {
	return s.transact(ctx, func(*tx) error { return nil })
}

// awaitsReissue reports whether the last nightly report is of these days, and is incomplete.
func (t *tx) awaitsReissue(ctx context.Context, days recon.Range) (bool, error) {
	last, err := t.reports(ctx, ReportFilter{Nightly: true, Limit: 1})
	return len(last) > 0 && last[0].Range == days && !last[0].Complete, err
}

// standInForNightly makes a complete rerun the nightly report that its days were waiting for.
// Otherwise another version would follow, and supersede it while it is being signed.
func (d *Draft) standInForNightly(ctx context.Context) (err error) {
	if !d.nightly && d.Complete {
		d.nightly, err = d.t.awaitsReissue(ctx, d.Range)
	}
	return err
}

// Nightly reports whether the draft was asked for as a nightly report, or stands in for one.
func (d *Draft) Nightly() bool { return d.nightly }
