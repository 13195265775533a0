package store

import (
	"context"
	"fmt"
	"time"

	"payrecon/recon"
)

// Sign gives a version its next signature. The error is a [recon.Refusal] if the person may not.
func (s *Store) Sign(ctx context.Context, version int, by recon.Person, now time.Time) error {
	return s.transact(ctx, func(t *tx) error {
		if err := t.exec(ctx, "lock_transaction", s.scopedLockKey("sign")); err != nil {
			return err
		}
		record, err := t.report(ctx, version)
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
		return inTurn(
			func() error { return OpenReport{record, t}.Verify(ctx) },
			func() error { return t.exec(ctx, "add_signature", record.id, by.Name, now) },
			func() error { return t.audit(ctx, action) },
		)
	})
}

// AwaitingReview lists the prepared reports that a person may sign as reviewer, newest first.
func (s *Store) AwaitingReview(ctx context.Context, by recon.Person) ([]ReportRecord, error) {
	return view(ctx, s, func(t *tx) (awaiting []ReportRecord, err error) {
		versions, err := list[int](ctx, t, "half_signed_reports", s.scope)
		for i := 0; i < len(versions) && err == nil; i++ {
			var r ReportRecord
			if r, err = t.report(ctx, versions[i]); err == nil && r.SignOff.Forbids(r.Report, by) == "" {
				awaiting = append(awaiting, r)
			}
		}
		return awaiting, err
	})
}
