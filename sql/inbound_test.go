package sql_test

import (
	"fmt"
	"slices"

	"payrecon/recon"
)

// checkInbound compares what is listed and counted of inbound payments with grouping every fact afresh.
func (w *world) checkInbound() {
	var got, want []string
	totals := map[recon.Outcome]recon.Total{}
	describe := func(it *recon.Item) string { return fmt.Sprint(it.Key, it.Status.Outcome, it.Date, len(it.Events)) }
	for _, it := range w.DB.Rules.Group(w.facts()) {
		if it.IsInboundPayment() {
			total := totals[it.Status.Outcome]
			total.Add(it.StatedAmount())
			want, totals[it.Status.Outcome] = append(want, describe(it)), total
		}
	}
	ctx := w.t.Context()
	check(w.t, w.EachInbound(ctx, must(w.SelectInbound(ctx, "", recon.Range{})), func(it *recon.Item) { got = append(got, describe(it)) }))
	slices.Sort(got)
	slices.Sort(want)
	equal(w.t, "inbound payments", got, want)

	counted := map[recon.Outcome]recon.Total{}
	for _, row := range must(w.InboundTotals(ctx)) {
		counted[row.Outcome] = row.Total
	}
	equal(w.t, "inbound totals", counted, totals)
}
