package dossier

import (
	"context"
	"slices"
	"strings"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// listPayments keeps the rows by which payments are found. Any event may have stood for a payment before.
func (w *Writer) listPayments(ctx context.Context, items, added, updated []*recon.Item, onlyPostings bool) error {
	var former []recon.FactID
	if updated = slices.Clip(updated); onlyPostings {
		items = nil
	}
	for _, it := range items {
		for _, e := range it.Events {
			if e.ID != it.Anchor || !it.IsPayment() {
				former = append(former, e.ID)
			}
		}
		if it.IsPayment() && it.Transfer == nil {
			updated = append(updated, it)
		}
	}
	if len(former) > 0 {
		if err := w.Exec(ctx, "unlist_payments", w.Scope, pg.Numbers(former)); err != nil {
			return err
		}
	}
	err := pg.CopyIn(ctx, w.Tx, "copy_payments", added, func(it **recon.Item) pg.Columns {
		return append(pg.Columns{int64(w.Scope)}, paymentColumns(it)...)
	})
	if err != nil || len(updated) == 0 {
		return err
	}
	return w.Exec(ctx, "relist_payments", append(pg.Columns{w.Scope}, pg.Transpose(pg.ArrayOf(updated, paymentColumns))...)...)
}

func paymentColumns(payment **recon.Item) pg.Columns {
	it := *payment
	return pg.Columns{
		int64(it.Anchor), pg.TimeText(it.ListedAt()), int64(it.ListedAmount()), string(it.Status.Outcome), string(it.Rail()),
		it.IsInboundPayment(), it.Transfer != nil, strings.Join(it.SearchTerms(), " "),
	}
}

// Payments loads those that are listed under some facts, in that order. It passes over an event that
// no longer stands for one.
func Payments(ctx context.Context, t *pg.Tx, anchors []recon.FactID) (payments []*recon.Item, err error) {
	var e recon.Event
	var links []recon.Link
	d := NewSet()
	err = pg.InTurn(
		func() error { return t.PlanByIndex(ctx) },
		func() error { return d.OpenTransfers(ctx, t, anchors) },
		func() error {
			return t.Each(ctx, "events_by_id", pg.Columns{pg.Numbers(anchors)}, EventColumns(&e), func() {
				links = append(links, recon.FirstOf(e.Links()))
			})
		},
		func() error { return d.OpenLinked(ctx, t, links) },
	)
	byAnchor := map[recon.FactID]*recon.Item{}
	for _, it := range t.Rules.Group(d.Facts) {
		byAnchor[it.Anchor] = it
	}
	for _, id := range anchors {
		if it := byAnchor[id]; it != nil && it.IsPayment() {
			payments = append(payments, it)
		}
	}
	return payments, err
}
