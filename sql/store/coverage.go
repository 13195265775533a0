package store

import (
	"context"
	"slices"

	"payrecon/recon"
)

// CommitLedger stores a ledger batch with the days that it covers. The same file again leaves no
// record, unless it now covers more.
func (im *Import) CommitLedger(ctx context.Context, covers recon.Days) error {
	covered, err := im.w.coverage(ctx)
	if err != nil {
		return err
	}
	days := covers.Sorted()
	if im.repeat && im.added == 0 && !slices.ContainsFunc(days, func(day recon.Date) bool { return !covered[day] }) {
		im.Close()
		return nil
	}
	for _, day := range days {
		im.dates = im.dates.Including(day)
	}
	return inTurn(
		im.refuseReread,
		func() error { return im.refuseDoubles(ctx) },
		func() error { return im.refuseLookAlikes(ctx, covered) },
		func() error { return im.keep(ctx) },
		func() error { return im.w.exec(ctx, "add_coverage", im.w.scope, im.w.batch, dates(days)) },
		im.w.commit,
	)
}

// Coverage lists the days of which the ledger is whole.
func (s *Store) Coverage(ctx context.Context) (recon.Days, error) {
	return view(ctx, s, func(t *tx) (recon.Days, error) { return t.coverage(ctx) })
}

func (t *tx) coverage(ctx context.Context) (recon.Days, error) {
	covered := recon.Days{}
	var day recon.Date
	return covered, t.each(ctx, "whole_days", columns{t.scope}, columns{(*date)(&day)}, func() { covered[day] = true })
}
