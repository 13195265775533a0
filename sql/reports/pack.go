package reports

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// Brief is the version without its figures.
func (r Record) Brief() *report.Version {
	return &report.Version{
		Issue: report.Issue{Version: r.Version, Days: r.Range, Nightly: r.Nightly}, IssuedAt: r.IssuedAt,
		Format: r.FileFormat, SHA256: r.SHA256, SignOff: r.SignOff, Standing: r.Standing(report.SignOff{}), Checks: r.Checks(),
	}
}

// VersionsOf lists those that give any of some days.
func (s *Store) VersionsOf(ctx context.Context, days recon.Range) ([]*report.Version, error) {
	return pg.View(ctx, s.db, func(t *pg.Tx) (versions []*report.Version, err error) {
		numbers, err := pg.List[int](ctx, t.DB, "versions_of_days", t.Scope, pg.Date(days.From), pg.Date(days.To))
		for i := 0; i < len(numbers) && err == nil; i++ {
			var r Record
			if r, err = findReport(ctx, t, numbers[i]); err == nil {
				versions = append(versions, r.Brief())
			}
		}
		return versions, err
	})
}

// Signed gives a version that at least its preparer has signed, once it has checked it.
func (s *Store) Signed(ctx context.Context, version int) (signed Record, err error) {
	err = s.ReadReport(ctx, version, func(r OpenReport) error {
		if signed = r.Record; r.SignOff.Preparer == nil {
			return recon.Refusal(fmt.Sprintf("nobody has signed version %d, so it has no sign-off sheet", version))
		}
		return r.Verify(ctx)
	})
	return signed, err
}

// Explanations lists those that bear on some days or are of some other exceptions, and then the
// standing rules' hits that are dated in the days.
func (s *Store) Explanations(ctx context.Context, days recon.Range, others map[recon.ExceptionID]bool, now time.Time) ([]report.Explanation, error) {
	return pg.View(ctx, s.db, func(t *pg.Tx) ([]report.Explanation, error) {
		found, err := approvedSince(ctx, t, days.From, slices.Collect(maps.Keys(others)))
		if err != nil {
			return nil, err
		}
		found = slices.DeleteFunc(found, func(e report.Explanation) bool { return !e.BearsOn(days) && !others[e.Exception.ID] })
		_, err = New(t.DB).Exceptions(ctx, ExceptionFilter{Status: recon.StatusExplained, Days: days, Order: OldestFirst}, now, func(e Exception) {
			if e.StandingRule != "" {
				found = append(found, explanation(t, recon.Approval{Proposal: *e.Proposal}, e))
			}
		})
		return found, err
	})
}

func approvedSince(ctx context.Context, t *pg.Tx, day recon.Date, others []recon.ExceptionID) ([]report.Explanation, error) {
	homes, err := pg.List[dossier.ID](ctx, t.DB, "dossiers_of_approvals", t.Scope, day.Start(t.Rules.Zone), pg.Texts(others))
	if err != nil {
		return nil, err
	}
	decisions, err := dossier.Decisions(ctx, t, homes)
	if err != nil {
		return nil, err
	}
	approvals := recon.Approvals(decisions)
	idOf := func(a *recon.Approval) recon.ExceptionID { return t.Rules.Institution.ExceptionID(a.Item) }
	var e Exception
	records := map[recon.ExceptionID]Exception{}
	err = t.Each(ctx, "exceptions_by_id", pg.Columns{t.Scope, pg.Texts(pg.ArrayOf(approvals, idOf))}, pg.Columns{&e.Status, pg.JSON(&e.Line)}, func() { records[e.ID] = e })
	return pg.ArrayOf(approvals, func(a *recon.Approval) report.Explanation {
		// A posting that was tied while it waited has never had a record.
		record := records[idOf(a)]
		record.ID = idOf(a)
		return explanation(t, *a, record)
	}), err
}

func explanation(t *pg.Tx, a recon.Approval, of Exception) report.Explanation {
	zone := t.Rules.Zone
	a.At, a.ApprovedAt, a.ReopenedAt = a.At.In(zone), a.ApprovedAt.In(zone), a.ReopenedAt.In(zone)
	return report.Explanation{Approval: a, Exception: of.Line, Status: of.Status}
}

// UserChanges calls visit with each entry of the audit log that ever changed a user.
func (s *Store) UserChanges(ctx context.Context, visit func(recon.ManualAction)) error {
	var a recon.ManualAction
	return s.db.Each(ctx, "changes_of_users", pg.Columns{s.db.Scope}, pg.AuditColumns(&a), func() {
		a.At = a.At.In(s.db.Rules.Zone)
		visit(a)
	})
}
