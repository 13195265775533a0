package store

import (
	"context"
	"slices"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// InboundID stands for an inbound payment. It is no [recon.FactID], so that nothing which acts on transfers can take one.
type InboundID int64

// SelectInbound lists the inbound payments of some days that have an outcome, oldest first. Either may be zero, for any.
func (s *Store) SelectInbound(ctx context.Context, outcome recon.Outcome, days recon.Range) ([]InboundID, error) {
	return pg.View(ctx, s.db, func(t *pg.Tx) (ids []InboundID, err error) {
		var id int64
		from, until := s.db.Bounds(days)
		err = t.Each(ctx, "select_inbound", pg.Columns{s.db.Scope, outcome, from, until}, pg.Columns{&id}, func() { ids = append(ids, InboundID(id)) })
		return ids, err
	})
}

// EachInbound calls visit with the item of each of any number of inbound payments.
func (s *Store) EachInbound(ctx context.Context, ids []InboundID, visit func(*recon.Item)) error {
	for chunk := range slices.Chunk(ids, pg.ChunkSize) {
		events := pg.ArrayOf(chunk, func(id *InboundID) recon.FactID { return recon.FactID(*id) })
		items, err := pg.View(ctx, s.db, func(t *pg.Tx) ([]*recon.Item, error) { return dossier.Inbound(ctx, t, events) })
		if err != nil {
			return err
		}
		for _, it := range items {
			visit(it)
		}
	}
	return nil
}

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

// ReadUnderOtherRules reports that what is derived from the stored facts dates from another release or other settings.
func (s *Store) ReadUnderOtherRules(ctx context.Context) (bool, error) {
	return pg.View(ctx, s.db, func(t *pg.Tx) (bool, error) {
		version, err := t.Setpoint(ctx, readingVersion)
		return version != "" && version != t.Rules.ReadingVersion(), err
	})
}
