package reports

import (
	"context"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// mostUnmatched keeps a page or a scrape, which ask for the positions, to seconds.
const mostUnmatched = 50_000

// Positions estimates each rail's liquidity as it stands now.
func (s *Store) Positions(ctx context.Context) ([]recon.Position, error) {
	return pg.View(ctx, s.db, func(t *pg.Tx) ([]recon.Position, error) { return dossier.Positions(ctx, t, mostUnmatched) })
}
