package reports

import (
	"context"
	"fmt"
	"time"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// Sign gives a version its next signature. The error is a [recon.Refusal] if the person may not.
func (s *Store) Sign(ctx context.Context, version int, by recon.Person, now time.Time) error {
	return s.db.Transact(ctx, func(t *pg.Tx) error {
		if err := t.Hold(ctx, s.db.ScopedLockKey("sign")); err != nil {
			return err
		}
		record, err := findReport(ctx, t, version)
		if err != nil {
			return err
		}
		if refusal := record.SignOff.Forbids(record.Report, by); refusal != "" {
			return refusal
		}
		action := recon.ManualAction{At: now, Actor: by.Name, Action: "sign as preparer", Subject: fmt.Sprintf("report version %d", version), Reason: "SHA-256 " + record.SHA256}
		if record.SignOff.Preparer != nil {
			action.Action = "sign as reviewer"
		}
		return pg.InTurn(
			func() error { return OpenReport{record, t}.Verify(ctx) },
			func() error { return t.Exec(ctx, "add_signature", record.id, by.Name, now) },
			func() error { return t.Audit(ctx, action) },
		)
	})
}

// AwaitingReview lists the prepared reports that a person may sign as reviewer, newest first.
func (s *Store) AwaitingReview(ctx context.Context, by recon.Person) ([]Record, error) {
	return pg.View(ctx, s.db, func(t *pg.Tx) (awaiting []Record, err error) {
		versions, err := pg.List[int](ctx, t.DB, "half_signed_reports", s.db.Scope)
		for i := 0; i < len(versions) && err == nil; i++ {
			var r Record
			if r, err = findReport(ctx, t, versions[i]); err == nil && r.SignOff.Forbids(r.Report, by) == "" {
				awaiting = append(awaiting, r)
			}
		}
		return awaiting, err
	})
}
