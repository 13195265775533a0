package store

import (
	"context"
	"slices"
	"strings"

	"payrecon/recon"
)

// LogAccess adds a download or the like to the audit log. It changed nothing, so no report lists it
// among the manual actions.
func (s *Store) LogAccess(ctx context.Context, action recon.ManualAction) error {
	return s.transact(ctx, func(t *tx) error { return t.logAccess(ctx, action) })
}

func (t *tx) logAccess(ctx context.Context, a recon.ManualAction) error {
	return t.exec(ctx, "add_access", t.scope, a.At, a.Actor, a.Action, storable(a.Subject), storable(a.Reason))
}

// OpenByDay counts the open exceptions of each day, with their money at risk. Older ones count
// toward the day before the range, and newer ones toward its last.
func (s *Store) OpenByDay(ctx context.Context, days recon.Range) (map[recon.Date]recon.Total, error) {
	return view(ctx, s, func(t *tx) (map[recon.Date]recon.Total, error) {
		totals := map[recon.Date]recon.Total{}
		var day recon.Date
		var total recon.Total
		return totals, t.each(ctx, "open_exceptions_by_day", columns{s.scope, date(days.From), date(days.To)},
			columns{(*date)(&day), &total.Count, &total.Amount}, func() { totals[day] = total })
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

// Suggestions gives, for each exception that has any, the open items that it might be tied to.
func (s *Store) Suggestions(ctx context.Context, ids []recon.ExceptionID) (map[recon.ExceptionID][]Candidate, error) {
	return view(ctx, s, func(t *tx) (map[recon.ExceptionID][]Candidate, error) { return t.candidates(ctx, ids) })
}

// RunFilter picks one page of the run log.
type RunFilter struct {
	// Before is what the page before this one returned, or 0.
	Before int64
	// Troubled picks the stages that failed or were interrupted.
	Troubled bool
	Limit    int
}

// RunPage lists stages, newest first. next leads to the page after it, and is 0 on the last.
func (s *Store) RunPage(ctx context.Context, f RunFilter) (runs []Run, next int64, err error) {
	runs, err = view(ctx, s, func(t *tx) ([]Run, error) {
		return t.runs(ctx, "page_of_runs", s.scope, f.Before, f.Troubled, f.Limit+1)
	})
	if len(runs) > f.Limit {
		runs, next = runs[:f.Limit], runs[f.Limit-1].id
	}
	return runs, next, err
}

// StraysNamed finds the items with an identifier that are not payments, such as a posting that has none.
func (s *Store) StraysNamed(ctx context.Context, name string) ([]recon.ExceptionID, error) {
	return view(ctx, s, func(t *tx) (ids []recon.ExceptionID, err error) {
		d := newDossiers()
		if _, err := t.find(ctx, d, name); err != nil {
			return nil, err
		}
		for _, it := range t.rules.Group(d.Facts) {
			names := []string{string(it.BusinessID()), string(it.RequestID()), string(it.TrackID()), string(it.ReceiptID())}
			if !it.IsPayment() && slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) }) {
				ids = append(ids, t.rules.Institution.ExceptionID(it.Key))
			}
		}
		return ids, nil
	})
}
