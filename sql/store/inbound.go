package store

import (
	"context"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// InboundTotal is the inbound payments with one outcome.
type InboundTotal struct {
	Outcome recon.Outcome `json:"outcome"`
	recon.Total
}

// InboundTotals counts every inbound payment, by its outcome.
func (s *Store) InboundTotals(ctx context.Context) ([]InboundTotal, error) {
	return pg.View(ctx, s.db, func(t *pg.Tx) ([]InboundTotal, error) {
		totals := []InboundTotal{}
		var row InboundTotal
		err := t.Each(ctx, "inbound_totals", pg.Columns{s.db.Scope}, pg.Columns{&row.Outcome, &row.Count, &row.Amount}, func() { totals = append(totals, row) })
		return totals, err
	})
}
