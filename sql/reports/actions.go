package reports

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/lib/pq"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// noteSubjects keeps the names under which people have acted on the dossiers that bear on the draft.
func (d *Draft) noteSubjects(days recon.Range, chunk *dossier.Set, verdicts []recon.Verdict) {
	bearing := dossier.Bitmap{}
	for i := range verdicts {
		if v := &verdicts[i]; d.t.Rules.BearsOn(v, days) {
			if bearing.Add(chunk.Home(v.Anchor)); v.Ordered() {
				d.subjects = append(d.subjects, string(v.BusinessID()))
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
	args := pg.Columns{d.t.Scope, d.nightly, pg.Date(d.From), pg.Date(d.To), from, until, pq.Int64Array(slices.Collect(maps.Keys(seconds))), pg.Texts(d.subjects)}
	d.Actions = []recon.ManualAction{}
	var a recon.ManualAction
	return d.t.Each(ctx, "actions_of_report", args, pg.AuditColumns(&a), func() {
		a.At = a.At.In(d.t.Rules.Zone).Truncate(time.Second)
		d.Actions = append(d.Actions, a)
	})
}
