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
	columns := func(row *InboundTotal) pg.Columns { return pg.Columns{&row.Outcome, &row.Count, &row.Amount} }
	return pg.Rows(ctx, s.db, columns, "inbound_totals", s.db.Scope)
}
