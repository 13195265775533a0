package sql_test

import (
	"fmt"
	"slices"

	"payrecon/recon"
	"payrecon/sql/reports"
)

// checkListed compares what is found and counted of payments with grouping every fact afresh.
func (w *world) checkListed() {
	want := map[recon.PaymentFilter][]string{}
	totals := map[recon.Outcome]recon.Total{}
	describe := func(it *recon.Item) string { return fmt.Sprint(it.Key, it.Status.Outcome, it.Date, len(it.Events)) }
	var payments []*recon.Item
	for _, it := range w.DB.Rules.Group(w.facts()) {
		if it.IsPayment() {
			payments = append(payments, it)
		}
		if it.IsInboundPayment() {
			totals[it.Status.Outcome] = totals[it.Status.Outcome].Plus(recon.Total{Count: 1, Amount: it.StatedAmount()})
		}
	}
	for _, it := range payments {
		day := w.DB.Rules.DateOf(it.ListedAt())
		for _, f := range []recon.PaymentFilter{
			{Direction: it.Direction(), Outcome: it.Status.Outcome, Days: recon.Range{From: day, To: day}}, {Rail: it.Rail()},
		} {
			if f != (recon.PaymentFilter{}) {
				want[f] = append(want[f], describe(it))
			}
		}
	}
	ctx := w.t.Context()
	equal(w.t, "payments listed", len(must(w.Reports.Search(ctx, reports.Search{}))), len(payments))
	for f, want := range want {
		var got []string
		places := must(w.Reports.Search(ctx, reports.Search{PaymentFilter: f}))
		check(w.t, w.Reports.EachPayment(ctx, f, places, weekLater, func(_ *recon.Judge, v *recon.Verdict) { got = append(got, describe(v.Item)) }))
		slices.Sort(got)
		slices.Sort(want)
		equal(w.t, fmt.Sprint("payments of ", f), got, want)
	}

	counted := map[recon.Outcome]recon.Total{}
	for _, row := range must(w.InboundTotals(ctx)) {
		counted[row.Outcome] = row.Total
	}
	equal(w.t, "inbound totals", counted, totals)
}
