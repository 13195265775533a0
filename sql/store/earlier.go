package store

import (
	"context"
	"encoding/json"
	"slices"

	"payrecon/recon"
)

// earlierReport is one that a draft is compared with. Its id is 0 if there is none.
type earlierReport struct {
	recon.Report
	id recon.FactID
	// knownThrough is the number of the last write that it saw.
	knownThrough recon.FactID
	lines        recon.FactID
}

// earlierReports are the last version of the same range, the last report to end before it, and
// the last to give the day before it.
type earlierReports struct{ revised, since, prior earlierReport }

func (t *tx) earlierReports(ctx context.Context, days recon.Range) (found earlierReports, err error) {
	roles := map[string]*earlierReport{"revised": &found.revised, "since": &found.since, "prior": &found.prior}
	var role string
	var body []byte
	var one earlierReport
	into := columns{&role, &one.id, &one.Version, &one.knownThrough, &one.lines, &body}
	for err := range t.scan(ctx, "earlier_reports", columns{t.scope, date(days.From), date(days.To)}, into) {
		if err != nil {
			return found, err
		}
		*roles[role] = one
		if err := json.Unmarshal(body, &roles[role].Report); err != nil {
			return found, err
		}
	}
	return found, nil
}

// restater finds what late facts have changed in the days before a report.
type restater struct {
	*tx
	// judge has the prior report's time and coverage.
	judge recon.Judge
	// late are the dossiers that reach back before the range, and may have changed since the prior report.
	late          []dossierID
	knownThrough  recon.FactID
	firstReported recon.Date
}

func (t *tx) newRestater(ctx context.Context, judge recon.Judge, prior earlierReport, from recon.Date) (r restater, err error) {
	if r = (restater{tx: t, judge: judge, knownThrough: prior.knownThrough}); prior.id == 0 {
		return r, nil
	}
	if r.late, err = t.listDossiers(ctx, "late_dossiers", t.scope, prior.knownThrough, date(from)); err != nil {
		return r, err
	}
	r.judge.Now, r.judge.Covered = prior.IssuedAt, recon.Days{}
	var day recon.Date
	if err = t.each(ctx, "days_covered_before", columns{t.scope, prior.id}, columns{(*date)(&day)}, func() { r.judge.Covered[day] = true }); err != nil {
		return r, err
	}
	err = t.each(ctx, "first_reported_day", columns{t.scope}, columns{(*date)(&r.firstReported)}, func() {})
	return r, err
}

// restate judges a chunk's late dossiers once more, from the facts that the prior report had.
func (r restater) restate(ctx context.Context, tally *recon.Tally, now *dossiers, verdicts []recon.Verdict) error {
	var late []dossierID
	for id := range now.opened {
		if _, found := slices.BinarySearch(r.late, id); found {
			late = append(late, id)
		}
	}
	if len(late) == 0 {
		return nil
	}
	then := newDossiers()
	then.asOf = r.knownThrough
	if err := r.open(ctx, then, late); err != nil {
		return err
	}
	before, after := byDossier(then, verdictsOn(r.judge, r.rules.Group(then.Facts))), byDossier(now, verdicts)
	for _, id := range late {
		tally.Restate(before[id], after[id], r.firstReported)
	}
	return nil
}

func byDossier(d *dossiers, verdicts []recon.Verdict) map[dossierID][]*recon.Verdict {
	grouped := make(map[dossierID][]*recon.Verdict, len(verdicts))
	for i := range verdicts {
		home := d.home[verdicts[i].Anchor]
		grouped[home] = append(grouped[home], &verdicts[i])
	}
	return grouped
}

// compare says how the draft differs from the reports before it.
func (d *Draft) compare(ctx context.Context, earlier earlierReports) error {
	summary := &d.Summary
	summary.Since = earlier.since.Version
	if err := d.t.each(ctx, "compare_exceptions", columns{d.id, d.since}, columns{&summary.NewExceptions, &summary.Cleared}, func() {}); err != nil {
		return err
	}
	summary.OlderExceptions = summary.OpenExceptions - summary.NewExceptions
	if prior := earlier.prior; prior.id != 0 {
		d.Prior = &recon.PriorPeriod{Version: prior.Version, Closing: prior.Days[d.From-1-prior.From].Outstanding.Closing}
	}
	if earlier.revised.id == 0 {
		return nil
	}
	r := &recon.Revision{Version: earlier.revised.Version, Proof: earlier.revised.Proof}
	err := d.t.each(ctx, "add_changes", columns{d.id, earlier.revised.lines}, columns{&r.New, &r.Cleared, &r.Changed, &r.Removed}, func() {})
	d.Revises, d.Lines[recon.SectionChanges] = r, r.New+r.Cleared+r.Changed+r.Removed
	return err
}
