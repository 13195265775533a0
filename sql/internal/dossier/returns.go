package dossier

import (
	"context"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// noteStrayCredits spares a report from searching for them.
func (w *Writer) noteStrayCredits(ctx context.Context, items []*recon.Item) error {
	var ids []recon.FactID
	for _, it := range items {
		for _, credit := range it.StrayCredits() {
			ids = append(ids, credit.ID)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	return w.Exec(ctx, "add_stray_credits", w.Scope, pg.Numbers(ids))
}
