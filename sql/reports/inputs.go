package reports

import (
	"context"
	"database/sql"
	"maps"
	"slices"
	"time"

	"github.com/lib/pq"

	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/custody"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/ops"
	"payrecon/sql/pg"
)

func readInputs(ctx context.Context, t *pg.Tx, request Request) (report.Inputs, error) {
	inputs := report.Inputs{Sources: []report.Source{}, Stages: []report.StageInput{}, Settings: request.Settings}
	from, to := pg.Date(request.Days.From), pg.Date(request.Days.To)
	var source report.Source
	var notOurs int
	var otherOwner string
	var pages sql.Null[int]
	into := pg.Columns{&source.Kind, &source.Name, &pages, &source.SHA256, &source.LoadedAt, &source.Rows, &notOurs, &otherOwner,
		(*pg.Date)(&source.Dates.From), (*pg.Date)(&source.Dates.To)}
	err := t.Each(ctx, "report_sources", pg.Columns{t.Scope, from, to}, into, func() {
		if pages.Valid {
			source.Name = report.PagesFrom(source.Name, pages.V)
		}
		source.LoadedAt = source.LoadedAt.In(t.Rules.Zone).Truncate(time.Second)
		inputs.Sources, inputs.ForeignEvents = append(inputs.Sources, source), inputs.ForeignEvents+notOurs
		inputs.OtherOwner = max(inputs.OtherOwner, otherOwner)
	})
	if err != nil {
		return inputs, err
	}
	for _, stage := range request.Stages {
		at, err := ops.LastSuccess(ctx, t, stage, time.Time{})
		if err != nil {
			return inputs, err
		}
		inputs.Stages = append(inputs.Stages, report.StageInput{Stage: stage, LastSuccess: at})
	}
	if inputs.Unloaded, err = unloadedDays(ctx, t, request.Days); err != nil {
		return inputs, err
	}
	unused, err := pg.Rows(ctx, t.DB, func(p *report.Problem) pg.Columns { return pg.Columns{&p.Kind, &p.Name, &p.Cause, &p.Number} },
		"report_problems", t.Scope, to, (request.Days.To + 1).Start(t.Rules.Zone))
	if err != nil {
		return inputs, err
	}
	overlaps, err := custody.EnvironmentProblems(ctx, t)
	if err != nil {
		return inputs, err
	}
	problems := pg.ArrayOf(unused, (*report.Problem).String)
	slices.Sort(problems)
	inputs.Problems = slices.Concat(problems, overlaps)
	return inputs, nil
}

// totalsByDay reads a count and an amount for each of some days.
func totalsByDay(ctx context.Context, db *pg.DB, name pg.QueryName, days recon.Range) (map[recon.Date]recon.Total, error) {
	totals := map[recon.Date]recon.Total{}
	var day recon.Date
	var total recon.Total
	return totals, db.Each(ctx, name, pg.Columns{db.Scope, pg.Date(days.From), pg.Date(days.To)},
		pg.Columns{(*pg.Date)(&day), &total.Count, &total.Amount}, func() { totals[day] = total })
}

func unloadedDays(ctx context.Context, t *pg.Tx, within recon.Range) (recon.Days, error) {
	days := recon.Days{}
	var day recon.Date
	return days, t.Each(ctx, "unloaded_days", pg.Columns{t.Scope, pg.Date(within.From), pg.Date(within.To)}, pg.Columns{(*pg.Date)(&day)}, func() { days[day] = true })
}

// noteSubjects keeps the names under which people have acted on the dossiers that bear on the draft.
func (d *Draft) noteSubjects(days recon.Range, chunk *dossier.Set, verdicts []recon.Verdict) {
	bearing := dossier.Bitmap{}
	for i := range verdicts {
		if v := &verdicts[i]; d.t.Rules.BearsOn(v, days) {
			if v.IsSummary() {
				d.subjects = append(d.subjects, string(d.t.Rules.Institution.ExceptionID(v.Key)))
			}
			if bearing.Add(chunk.Home(v.Anchor)); v.Ordered() {
				d.subjects = append(d.subjects, string(v.BusinessID()))
			}
			if v.Hit != nil && !slices.Contains(d.subjects, v.Hit.Rule.Subject()) {
				d.subjects = append(d.subjects, v.Hit.Rule.Subject())
			}
		}
	}
	for _, decision := range chunk.Decisions {
		if bearing.Has(chunk.Home(decision.ID)) {
			d.subjects = append(d.subjects, string(d.t.Rules.Institution.ExceptionID(decision.Item)))
		}
	}
}

// listActions gives the draft what people did on its days, or at any time to its items, imports and
// settings. To that it adds what no report has listed, and what the versions that it replaces did.
func (d *Draft) listActions(ctx context.Context, revised earlierReport) error {
	inherited := revised.Actions
	if d.nightly {
		superseded, err := supersededActions(ctx, d.t)
		if err != nil {
			return err
		}
		inherited = slices.Concat(inherited, superseded)
	}
	seconds := map[int64]bool{}
	for _, a := range inherited {
		seconds[a.At.Unix()] = true
	}
	from, until := d.t.Bounds(d.Range)
	args := pg.Columns{d.t.Scope, d.nightly, pg.Date(d.From), pg.Date(d.To), from, until, pq.Int64Array(slices.Collect(maps.Keys(seconds))), pg.Texts(d.subjects),
		recon.ChangeSetting, pg.Texts(recon.UnlistedActions())}
	d.Actions = []recon.ManualAction{}
	var a recon.ManualAction
	return d.t.Each(ctx, "actions_of_report", args, pg.AuditColumns(&a), func() {
		a.At = a.At.In(d.t.Rules.Zone).Truncate(time.Second)
		d.Actions = append(d.Actions, a)
	})
}
