package dossier

import (
	"context"
	"encoding/binary"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// listPayments keeps the rows by which payments are found. Any stored event may have stood for a payment before.
func (w *Writer) listPayments(ctx context.Context, items []*recon.Item, why cause) error {
	if why.onlyPostings {
		return nil
	}
	var former []recon.FactID
	var added, updated []*recon.Item
	for _, it := range items {
		for _, e := range it.Events {
			if (e.ID != it.Anchor || !it.IsPayment()) && !why.Facts[e.ID] {
				former = append(former, e.ID)
			}
		}
		_, observed := why.ObservedFrom[it.Anchor]
		switch {
		case !it.IsPayment():
		case why.Facts[it.Anchor]:
			added = append(added, it)
		case why.afresh || observed || !it.ListedByRequestAlone():
			updated = append(updated, it)
		}
	}
	if len(former) > 0 {
		if err := w.Exec(ctx, "unlist_payments", w.Scope, pg.Numbers(former)); err != nil {
			return err
		}
	}
	err := pg.CopyIn(ctx, w.Tx, "copy_payments", added, func(it **recon.Item) pg.Columns { return append(paymentColumns(it), int64(w.Scope)) })
	if err != nil || len(updated) == 0 {
		return err
	}
	return w.Exec(ctx, "relist_payments", append(pg.Transpose(pg.ArrayOf(updated, paymentColumns)), w.Scope)...)
}

func paymentColumns(payment **recon.Item) pg.Columns {
	it := *payment
	words, numbers := append(make([]byte, 0, 128), ' '), append(make([]byte, 0, 64), ' ')
	for _, term := range it.SearchTerms() {
		if words = append(append(words, Indexed(term)...), ' '); IsNumber(term) {
			numbers = append(append(numbers, term...), ' ')
		}
	}
	var likeness, outcome, rail any
	if it.Transfer == nil {
		outcome, rail = string(it.Status.Outcome), string(it.Rail())
	} else if hash := it.Transfer.Likeness(); hash != (recon.Likeness{}) {
		likeness = int64(binary.BigEndian.Uint64(hash[:]))
	}
	return append(make(pg.Columns, 0, 11),
		int64(it.Anchor), pg.OptionalTime(it.ListedAt()), int64(it.ListedAmount()), likeness, outcome, rail,
		it.IsInboundPayment(), it.Transfer != nil, string(words), string(numbers),
	)
}

// IsNumber reports a search term that is an account, or starts with a digit.
func IsNumber(term string) bool { return term[0] == '#' || '0' <= term[0] && term[0] <= '9' }

// indexedDigits are as many as the shortest start of a number that can be sought.
const indexedDigits = 4

// Indexed is as much of a search term as the index has.
func Indexed(term string) string {
	if !IsNumber(term) {
		return term
	}
	left := indexedDigits
	for at, r := range term {
		if left == 0 {
			return term[:at]
		} else if r != '#' {
			left--
		}
	}
	return term
}

// Payments loads those that are listed under some facts, in that order. It passes over an event that
// no longer stands for one.
func Payments(ctx context.Context, t *pg.Tx, anchors []recon.FactID) (payments []*recon.Item, err error) {
	d := NewSet()
	err = pg.InTurn(func() error { return t.PlanByIndex(ctx) }, func() error { return d.OpenAnchors(ctx, t, anchors) })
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
