package store

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/lib/pq"

	"payrecon/recon"
)

// noteSubjects keeps the names under which people have acted on the dossiers that bear on the draft.
func (d *Draft) noteSubjects(days recon.Range, chunk *dossiers, verdicts []recon.Verdict) {
	bearing := dossierSet{}
	for i := range verdicts {
		if v := &verdicts[i]; d.t.rules.BearsOn(v, days) {
			if bearing.add(chunk.home[v.Anchor]); v.Ordered() {
				d.subjects = append(d.subjects, string(v.BusinessID()))
			}
		}
	}
	for _, decision := range chunk.Decisions {
		if bearing.has(chunk.home[decision.ID]) {
			d.subjects = append(d.subjects, string(d.t.rules.Institution.ExceptionID(decision.Item)))
		}
	}
}

// listActions gives the draft what people did on its days, or at any time to its items, imports and
// settings. To that it adds what no report has listed, and what the versions that it replaces did.
func (d *Draft) listActions(ctx context.Context, revised earlierReport) error {
	inherited := revised.Actions
	if d.nightly {
		superseded, err := d.t.supersededActions(ctx)
		if err != nil {
			return err
		}
		inherited = slices.Concat(inherited, superseded)
	}
	seconds := map[int64]bool{}
	for _, a := range inherited {
		seconds[a.At.Unix()] = true
	}
	from, until := d.t.bounds(d.Range)
	args := columns{d.t.scope, d.nightly, date(d.From), date(d.To), from, until, pq.Int64Array(slices.Collect(maps.Keys(seconds))), texts(d.subjects)}
	d.Actions = []recon.ManualAction{}
	var a recon.ManualAction
	return d.t.each(ctx, "actions_of_report", args, auditColumns(&a), func() {
		a.At = a.At.In(d.t.rules.Zone).Truncate(time.Second)
		d.Actions = append(d.Actions, a)
	})
}
