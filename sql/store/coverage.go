package store

import (
	"context"
	"slices"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// CommitLedger stores a ledger batch with the closed days that it covers. The same file again is only
// logged, unless it now covers more.
func (im *Import) CommitLedger(ctx context.Context, covers recon.Days) error {
	covered, err := dossier.Coverage(ctx, im.w.Tx)
	if err != nil {
		return err
	}
	days := covers.Sorted()
	if im.repeat && im.added == 0 && !slices.ContainsFunc(days, func(day recon.Date) bool { return !covered[day] }) {
		return im.commit(ctx, im.broughtAndCovered(covers), true)
	}
	for _, day := range days {
		im.dates = im.dates.Including(day)
	}
	return pg.InTurn(
		im.refuseReread,
		func() error { return im.refuseDoubles(ctx) },
		func() error { return im.refuseLookAlikes(ctx, covered) },
		func() error { return im.refuseRepeats(ctx) },
		func() error { return im.keep(ctx) },
		func() error { return im.w.Exec(ctx, "add_coverage", im.w.Scope, im.w.Batch, pg.Dates(days)) },
		func() error {
			// Anyone who can write to the inbox can change a day that was whole.
			revises := slices.ContainsFunc(im.addedOn.Sorted(), func(day recon.Date) bool { return covered[day] })
			return im.commit(ctx, im.broughtAndCovered(covers), im.source.Route == ByStage && !revises)
		},
	)
}

// Coverage lists the days of which the ledger is whole.
func (s *Store) Coverage(ctx context.Context) (recon.Days, error) {
	return pg.View(ctx, s.db, func(t *pg.Tx) (recon.Days, error) { return dossier.Coverage(ctx, t) })
}
