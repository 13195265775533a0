package dossier

import (
	"context"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// listInbound replaces the rows of the inbound payments among items. Any of their inbound events may
// have stood for one before.
func (w *Writer) listInbound(ctx context.Context, items []*recon.Item) error {
	var events []recon.FactID
	var payments []*recon.Item
	for _, it := range items {
		for _, e := range it.Events {
			if e.MayBeInbound() {
				events = append(events, e.ID)
			}
		}
		if it.IsInboundPayment() {
			payments = append(payments, it)
		}
	}
	if len(events) == 0 {
		return nil
	}
	if err := w.Exec(ctx, "unlist_inbound", w.Scope, pg.Numbers(events)); err != nil {
		return err
	}
	return pg.CopyIn(ctx, w.Tx, "copy_inbound", payments, func(payment **recon.Item) pg.Columns {
		it := *payment
		return pg.Columns{int64(w.Scope), int64(it.InboundEvent()), it.Events[0].At, int64(it.StatedAmount()), string(it.Status.Outcome)}
	})
}

// Inbound loads the inbound payments that some events stand for, in that order. It passes over an
// event that no longer stands for one.
func Inbound(ctx context.Context, t *pg.Tx, events []recon.FactID) (payments []*recon.Item, err error) {
	var e recon.Event
	var links []recon.Link
	d := NewSet()
	err = pg.InTurn(
		func() error { return t.PlanByIndex(ctx) },
		func() error {
			return t.Each(ctx, "events_by_id", pg.Columns{pg.Numbers(events)}, EventColumns(&e), func() {
				links = append(links, recon.FirstOf(e.Links()))
			})
		},
		func() error { return d.OpenLinked(ctx, t, links) },
	)
	byEvent := map[recon.FactID]*recon.Item{}
	for _, it := range t.Rules.Group(d.Facts) {
		byEvent[it.InboundEvent()] = it
	}
	for _, id := range events {
		if it := byEvent[id]; it != nil {
			payments = append(payments, it)
		}
	}
	return payments, err
}
