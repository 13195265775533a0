package reports

import (
	"context"
	"slices"

	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// A day's summary is in no dossier, so whatever loads items by their dossiers asks for it here.

// dueSummaries opens those that a report of some days must judge, and shows them to the judge.
func dueSummaries(ctx context.Context, t *pg.Tx, judge *recon.Judge, days recon.Range) (*dossier.Summaries, error) {
	summaries := dossier.NewSummaries(t, t.Rules)
	judge.Summaries = summaries.SummaryBook
	return summaries, pg.InTurn(
		func() error { return t.PlanByIndex(ctx) },
		func() error { return summaries.OpenDue(ctx, days, *judge) },
		func() error { return t.PlanFreely(ctx) },
	)
}

// summariesAmong gives the summaries that have some exception ids. It seeks them on some days,
// beside those that the records of exceptions and waiting items give.
func summariesAmong(ctx context.Context, t *pg.Tx, rules recon.Rules, ids []recon.ExceptionID, days ...recon.Date) ([]*recon.Item, error) {
	if len(rules.Match.Summaries) == 0 {
		return nil, nil
	}
	var day recon.Date
	summaries := dossier.NewSummaries(t, rules)
	err := pg.InTurn(
		func() error {
			return t.Each(ctx, "days_of_summaries", pg.Columns{t.Scope, pg.Texts(ids)}, pg.Columns{(*pg.Date)(&day)}, func() { days = append(days, day) })
		},
		func() error { return summaries.Open(ctx, days...) },
	)
	return slices.DeleteFunc(summaries.Items(), func(it *recon.Item) bool { return !slices.Contains(ids, rules.Institution.ExceptionID(it.Key)) }), err
}

// countRoutines counts the payments that need not be loaded. It returns those that do after all,
// since they wait on a summary that differs and are few enough to list.
func countRoutines(tally *report.Tally, judge recon.Judge, routines map[recon.Routine]recon.Total, summaries *dossier.Summaries) (load []dossier.ID) {
	listed := map[recon.SummaryKey]bool{}
	for key, few := range summaries.Few {
		if _, listed[key] = judge.SummaryState(key); listed[key] {
			load = append(load, few...)
		}
	}
	for shape, payments := range routines {
		if !listed[shape.Summary] {
			tally.AddRoutine(shape, payments)
		}
	}
	return load
}

// rewind takes the summaries back to what the prior report knew of some late dossiers.
func (r restater) rewind(ctx context.Context, late []dossier.ID, before, after map[dossier.ID][]*recon.Verdict) error {
	for _, id := range late {
		for _, v := range after[id] {
			r.summedThen.Rewind(r.summed.SummaryBook, v.Item)
		}
		for _, v := range before[id] {
			if err := r.summed.Open(ctx, v.Summary.Day); err != nil {
				return err
			}
			r.summedThen.Borrow(r.summed.SummaryBook, v.Summary)
			r.summedThen.Add(v.Item)
		}
	}
	return nil
}

// restateSummaries lists what the late dossiers, once all have been rewound, have changed in their summaries.
func (r restater) restateSummaries(tally *report.Tally, judge recon.Judge) {
	if r.firstReported == 0 {
		return
	}
	// One that no late fact touches may still have gained or lost a standing rule's hit.
	for _, now := range r.summed.Items() {
		r.summedThen.Borrow(r.summed.SummaryBook, now.Summary)
	}
	for _, then := range r.summedThen.Items() {
		var after []*recon.Verdict
		if now := r.summed.Item(then.Summary); now != nil {
			after = append(after, new(judge.Verdict(now)))
		}
		tally.Restate([]*recon.Verdict{new(r.judge.Verdict(then))}, after, r.firstReported)
	}
}
