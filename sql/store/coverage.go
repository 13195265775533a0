package store

import (
	"context"
	"slices"
	"time"

	"payrecon/recon"
)

// CommitLedger stores a ledger batch with the closed days that it covers. The same file again is only
// logged, unless it now covers more.
func (im *Import) CommitLedger(ctx context.Context, covers recon.Days) error {
	covered, err := im.w.coverage(ctx)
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
	return inTurn(
		im.refuseReread,
		func() error { return im.refuseDoubles(ctx) },
		func() error { return im.refuseLookAlikes(ctx, covered) },
		func() error { return im.refuseRepeats(ctx) },
		func() error { return im.keep(ctx) },
		func() error { return im.w.exec(ctx, "add_coverage", im.w.scope, im.w.batch, dates(days)) },
		func() error {
			// Anyone who can write to the inbox can change a day that was whole.
			revises := slices.ContainsFunc(im.addedOn.Sorted(), func(day recon.Date) bool { return covered[day] })
			return im.commit(ctx, im.broughtAndCovered(covers), im.source.Route == ByStage && !revises)
		},
	)
}

// Coverage lists the days of which the ledger is whole.
func (s *Store) Coverage(ctx context.Context) (recon.Days, error) {
	return view(ctx, s, func(t *tx) (recon.Days, error) { return t.coverage(ctx) })
}

func (t *tx) coverage(ctx context.Context) (recon.Days, error) {
	covered := recon.Days{}
	var c claim
	return covered, t.each(ctx, "day_claims", columns{t.scope}, c.columns(), func() {
		if c.stands(t.rules) {
			covered[c.day] = true
		}
	})
}

// claim is an import's word that it holds all of a day.
type claim struct {
	day      recon.Date
	closed   bool
	loadedAt time.Time
}

func (c *claim) columns() columns { return columns{(*date)(&c.day), &c.closed, &c.loadedAt} }

// stands is false for a claim that was stored unchecked, before its day was even over.
func (c claim) stands(rules recon.Rules) bool { return c.closed || c.day < rules.DateOf(c.loadedAt) }
