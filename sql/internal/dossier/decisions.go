package dossier

import (
	"context"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// Decisions loads those of some dossiers, without their other facts.
func Decisions(ctx context.Context, t *pg.Tx, ids []ID) ([]recon.Decision, error) {
	var home ID
	return pg.Rows(ctx, t.DB, func(d *recon.Decision) pg.Columns {
		return append(pg.Columns{&home}, decisionColumns(d)...)
	}, "load_decisions", pg.Numbers(ids), LatestWrite)
}

// EvidenceColumns are for reading and for writing alike.
func EvidenceColumns(e *recon.Evidence) pg.Columns {
	return pg.Columns{(*int64)(&e.ID), &e.Name, &e.Size, &e.SHA256}
}
