package store

import (
	"context"
	"time"

	"payrecon/recon"
)

func (t *tx) inputs(ctx context.Context, request ReportRequest) (recon.Inputs, error) {
	inputs := recon.Inputs{Sources: []recon.Source{}, Stages: []recon.StageInput{}, Settings: request.Settings}
	from, to := date(request.Days.From), date(request.Days.To)
	var source recon.Source
	var notOurs int
	var otherOwner string
	into := columns{&source.Kind, &source.Name, &source.SHA256, &source.LoadedAt, &source.Rows, &notOurs, &otherOwner,
		(*date)(&source.Dates.From), (*date)(&source.Dates.To)}
	err := t.each(ctx, "report_sources", columns{t.scope, from, to}, into, func() {
		source.LoadedAt = source.LoadedAt.In(t.rules.Zone).Truncate(time.Second)
		inputs.Sources, inputs.ForeignEvents = append(inputs.Sources, source), inputs.ForeignEvents+notOurs
		inputs.OtherOwner = max(inputs.OtherOwner, otherOwner)
	})
	if err != nil {
		return inputs, err
	}
	for _, stage := range request.Stages {
		at, err := t.lastSuccess(ctx, stage)
		if err != nil {
			return inputs, err
		}
		inputs.Stages = append(inputs.Stages, recon.StageInput{Stage: stage, LastSuccess: at})
	}
	if inputs.Unloaded, err = t.unloadedDays(ctx, request.Days); err != nil {
		return inputs, err
	}
	problems, err := list[string](ctx, t, "report_problems", t.scope, to, (request.Days.To + 1).Start(t.rules.Zone))
	if err != nil {
		return inputs, err
	}
	overlaps, err := t.environmentProblems(ctx)
	if err != nil {
		return inputs, err
	}
	problems = append(problems, overlaps...)
	late, err := t.lateStatements(ctx, request.Days.From)
	inputs.Problems = append(append([]string{}, problems...), late...)
	return inputs, err
}

// postedByDay sums the postings themselves, apart from the match, so that the proof checks it.
func (t *tx) postedByDay(ctx context.Context, days recon.Range) (map[recon.Date]recon.Total, error) {
	posted := map[recon.Date]recon.Total{}
	var day recon.Date
	var total recon.Total
	return posted, t.each(ctx, "posted_by_day", columns{t.scope, date(days.From), date(days.To)},
		columns{(*date)(&day), &total.Count, &total.Amount}, func() { posted[day] = total })
}

func (t *tx) unloadedDays(ctx context.Context, within recon.Range) (recon.Days, error) {
	days := recon.Days{}
	var day recon.Date
	return days, t.each(ctx, "unloaded_days", columns{t.scope, date(within.From), date(within.To)}, columns{(*date)(&day)}, func() { days[day] = true })
}
