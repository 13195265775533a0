package reports

import (
	"context"
	"slices"

	"github.com/lib/pq"

	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// earlierReport is one that a draft is compared with. Its id is 0 if there is none.
type earlierReport struct {
	report.Report
	id recon.FactID
	// knownThrough is the number of the last write that it saw.
	knownThrough recon.FactID
	lines        recon.FactID
}

// earlierReports are the last version of the same range, the last report to end before it, and
// the last to give the day before it.
type earlierReports struct{ revised, since, prior earlierReport }

func findEarlier(ctx context.Context, t *pg.Tx, days recon.Range) (found earlierReports, err error) {
	roles := map[string]*earlierReport{"revised": &found.revised, "since": &found.since, "prior": &found.prior}
	var role string
	var one earlierReport
	into := pg.Columns{&role, &one.id, &one.knownThrough, &one.lines, pg.JSON(&one.Report)}
	err = t.Each(ctx, "earlier_reports", pg.Columns{t.Scope, pg.Date(days.From), pg.Date(days.To)}, into, func() { *roles[role] = one })
	return found, err
}

// restater finds what late facts have changed in the days before a report.
type restater struct {
	*pg.Tx
	// judge has the prior report's time and coverage.
	judge recon.Judge
	// late are the dossiers that reach back before the range, and may have changed since the prior report.
	late          []dossier.ID
	knownThrough  recon.FactID
	firstReported recon.Date
	// summed has the summaries as they are, and summedThen those that late dossiers touch, as they were.
	summed     *dossier.Summaries
	summedThen *recon.SummaryBook
}

func newRestater(ctx context.Context, t *pg.Tx, judge recon.Judge, summed *dossier.Summaries, prior earlierReport, from recon.Date) (r restater, err error) {
	if r = (restater{Tx: t, judge: judge, knownThrough: prior.knownThrough, summed: summed, summedThen: t.Rules.NewSummaryBook()}); prior.id == 0 {
		return r, nil
	}
	if r.late, err = dossier.Gather(ctx, t, "late_dossiers", t.Scope, prior.knownThrough, pg.Date(from)); err != nil {
		return r, err
	}
	if err := r.recallHits(ctx, prior.id, from); err != nil {
		return r, err
	}
	claims, err := dossier.Claims(ctx, t.DB, 0)
	if err != nil {
		return r, err
	}
	r.judge.Now, r.judge.Covered = prior.IssuedAt, recon.ClaimedBefore(claims, prior.id)
	err = t.Row(ctx, "first_reported_day", pg.Columns{t.Scope}, pg.Columns{(*pg.Date)(&r.firstReported)})
	return r, err
}

// restate judges a chunk's late dossiers once more, from the facts that the prior report had.
func (r restater) restate(ctx context.Context, tally *report.Tally, now *dossier.Set, verdicts []recon.Verdict) error {
	var late []dossier.ID
	for _, id := range now.Sought() {
		if _, found := slices.BinarySearch(r.late, id); found {
			late = append(late, id)
		}
	}
	if len(late) == 0 {
		return nil
	}
	then := dossier.NewSetAsOf(r.knownThrough)
	if err := then.Open(ctx, r.Tx, late); err != nil {
		return err
	}
	before, after := byDossier(then, verdictsOn(r.judge, r.Rules.Group(then.Facts))), byDossier(now, verdicts)
	for _, id := range late {
		tally.Restate(before[id], after[id], r.firstReported)
	}
	return r.rewind(ctx, late, before, after)
}

func byDossier(d *dossier.Set, verdicts []recon.Verdict) map[dossier.ID][]*recon.Verdict {
	grouped := make(map[dossier.ID][]*recon.Verdict, len(verdicts))
	for i := range verdicts {
		home := d.Home(verdicts[i].Anchor)
		grouped[home] = append(grouped[home], &verdicts[i])
	}
	return grouped
}

// compare says how the draft differs from the reports before it.
func (d *Draft) compare(ctx context.Context, earlier earlierReports) error {
	since, err := d.changesSince(ctx, d.since)
	if err != nil {
		return err
	}
	summary := &d.Summary
	summary.Since, summary.NewExceptions, summary.Cleared = earlier.since.Version, len(since[recon.NewException]), len(since[recon.ClearedException])
	summary.OlderExceptions, summary.NewlyExplained = summary.OpenExceptions-summary.NewExceptions, len(since[recon.ExplainedException])
	if prior := earlier.prior; prior.id != 0 {
		d.Prior = &report.PriorPeriod{Version: prior.Version, Closing: prior.Days[d.From-1-prior.From].Outstanding.Closing}
	}
	if earlier.revised.id == 0 {
		return nil
	}
	changes, err := d.changesSince(ctx, earlier.revised.lines)
	d.Revises = &report.Revision{
		Version: earlier.revised.Version, Proof: earlier.revised.Proof,
		New: len(changes[recon.NewException]), Cleared: len(changes[recon.ClearedException]),
		Changed: len(changes[recon.ChangedException]), Removed: len(changes[recon.RemovedException]), Explained: len(changes[recon.ExplainedException]),
	}
	var ids, kinds pq.StringArray
	for change, changed := range changes {
		ids, kinds = append(ids, changed...), append(kinds, slices.Repeat([]string{string(change)}, len(changed))...)
	}
	if d.Lines[report.SectionChanges] = len(ids); err != nil || len(ids) == 0 {
		return err
	}
	return d.t.Exec(ctx, "add_changes", earlier.revised.lines, ids, kinds)
}

// changesSince lists the exceptions that differ from those in an earlier report's lines.
func (d *Draft) changesSince(ctx context.Context, lines recon.FactID) (map[recon.Change]pq.StringArray, error) {
	changes := map[recon.Change]pq.StringArray{}
	var id string
	var c report.Comparison
	return changes, d.t.Each(ctx, "compare_exceptions", pg.Columns{lines, d.t.Scope}, pg.Columns{&id, (*string)(&c.Section), &c.WasOpen, &c.Same, &c.Status}, func() {
		if change := c.Change(); change != "" {
			changes[change] = append(changes[change], id)
		}
	})
}

// LastNightlyReport gives the newest nightly report, whose version is 0 if there has been none.
func (s *Store) LastNightlyReport(ctx context.Context) (last report.Report, err error) {
	err = s.db.Row(ctx, "last_nightly_report", pg.Columns{s.db.Scope}, pg.Columns{pg.JSON(&last)})
	return last, err
}

// supersededActions are those of the last nightly report, if its days are to be reported again.
// It can then no longer be signed, so nobody would sign for them.
func supersededActions(ctx context.Context, t *pg.Tx) ([]recon.ManualAction, error) {
	last, err := New(t.DB).LastNightlyReport(ctx)
	if err != nil {
		return nil, err
	}
	if start, err := t.Setpoint(ctx, pg.NextReportStart); err != nil || start != last.From.String() {
		return nil, err
	}
	return last.Actions, nil
}

// standInForNightly makes a complete rerun the nightly report that its days were waiting for.
// Otherwise another version would follow, and supersede it while it is being signed.
func (d *Draft) standInForNightly(ctx context.Context) error {
	if d.nightly || !d.Complete {
		return nil
	}
	last, err := New(d.t.DB).LastNightlyReport(ctx)
	d.nightly = last.Range == d.Range && !last.Complete
	return err
}

// Nightly reports whether the draft was asked for as a nightly report, or stands in for one.
func (d *Draft) Nightly() bool { return d.nightly }
