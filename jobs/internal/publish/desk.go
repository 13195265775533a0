package publish

import (
	"context"

	"payrecon/recon"
	"payrecon/sql/reports"
	"payrecon/sql/store"
)

// Attach adds a file to a person's explanation. Like [Jobs.Decide], it waits for a report that is being made.
func (j Jobs) Attach(ctx context.Context, a reports.Attachment) error {
	return j.asReport(ctx, func(ctx context.Context) error { return j.Reports.Attach(ctx, a, j.Now()) })
}

// Imports lists those of one kind, oldest first.
func (j Jobs) Imports(ctx context.Context, kind recon.ImportKind) ([]recon.Imported, error) {
	return j.Store.Imports(ctx, store.BatchKind(kind))
}

// ProposedWithdrawals lists the imports whose withdrawal awaits a second person.
func (j Jobs) ProposedWithdrawals(ctx context.Context) ([]recon.Imported, error) {
	return j.Store.ProposedWithdrawals(ctx)
}

// DecideWithdrawal proposes, approves or declines the withdrawal of an import.
func (j Jobs) DecideWithdrawal(ctx context.Context, by recon.Person, kind recon.ImportKind, d recon.WithdrawalDecision) error {
	d.At = j.Now()
	return j.Store.DecideWithdrawal(ctx, by, store.BatchKind(kind), d)
}
