package store

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/lib/pq"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// CommitLedger stores a ledger batch with the closed days that it covers. The same file again is only
// logged, unless it now covers more.
func (im *Import) CommitLedger(ctx context.Context, covers recon.Days) error {
	covered, err := dossier.Coverage(ctx, im.w.DB)
	if err != nil {
		return err
	}
	days := covers.Sorted()
	if im.repeat && im.added == 0 && !slices.ContainsFunc(days, func(day recon.Date) bool { return !covered[day] }) {
		// The batch is not kept, so neither are its notes of the postings that it holds.
		undo := func() error { return im.w.Undo(ctx) }
		return pg.InTurn(undo, func() error { return im.commit(ctx, im.broughtAndCovered(covers), true) })
	}
	for _, day := range days {
		im.dates = im.dates.Including(day)
	}
	return pg.InTurn(
		func() error {
			return im.refuseDoubles(ctx, recon.DoubleCheck{Today: im.w.Rules.DateOf(im.now), Covered: covered})
		},
		func() error { return im.keep(ctx) },
		func() error { return im.w.Exec(ctx, "add_coverage", im.w.Scope, im.w.Batch, pg.Dates(days)) },
		func() error {
			// Anyone who can write to the inbox can change a day that was whole.
			revises := slices.ContainsFunc(im.addedDays(), func(day recon.Date) bool { return covered[day] })
			return im.commit(ctx, im.broughtAndCovered(covers), im.source.Route == ByStage && !revises)
		},
	)
}

// Coverage lists the days of which the ledger is whole.
func (s *Store) Coverage(ctx context.Context) (recon.Days, error) {
	return dossier.Coverage(ctx, s.db)
}

func (im *Import) addedDays() []recon.Date { return slices.Sorted(maps.Keys(im.addedOn)) }

// DoubledDayError refuses a file or a fetch that gives a day's postings again, under other identities.
type DoubledDayError struct{ recon.DoubledDay }

// refuseDoubles shows check the postings that this import may repeat.
func (im *Import) refuseDoubles(ctx context.Context, check recon.DoubleCheck) error {
	if im.added == 0 {
		return nil
	}
	if im.repeat && !check.Fetch {
		return DoubledDayError{recon.DoubledDay{Day: im.addedDays()[0], How: recon.Reread}}
	}
	var p recon.Alike
	check.Added = im.addedOn
	into := append(dossier.PostingColumns(&p.Posting), &p.Added, &p.StartsGroup, &p.Fetched, &p.DayFetched)
	err := im.w.Each(ctx, "postings_alike", pg.Columns{im.w.Scope, im.w.Batch, pg.Dates(im.addedDays())}, into, func() { check.See(&p) })
	if err != nil || check.Found.How == 0 {
		return err
	}
	check.Found.Earlier, err = im.earlierImports(ctx, check.Found)
	return cmp.Or[error](err, DoubledDayError{check.Found})
}

// earlierImports are those that hold the repeated posting, or else cover the day, or else reach it.
func (im *Import) earlierImports(ctx context.Context, doubled recon.DoubledDay) (recon.Imports, error) {
	if doubled.How == recon.OtherText {
		holders, err := im.holding(ctx, doubled.Repeats)
		return slices.Compact(holders), err
	}
	claims, err := dossier.Claims(ctx, im.w.DB, doubled.Day)
	if claimants := recon.Claimants(claims); err != nil || len(claimants) > 0 {
		return claimants, err
	}
	return pg.List[recon.ImportNumber](ctx, im.w.DB, "imports_reaching", im.w.Scope, pg.Date(doubled.Day))
}

// CoveredBy says which kinds of standing import claim a day.
type CoveredBy struct {
	File, Fetched bool
}

// CoveredBy is asked before day is fetched. It gives a [MixedSidesError] if the fetch would be refused.
func (s *Store) CoveredBy(ctx context.Context, day recon.Date, side LedgerSide) (CoveredBy, error) {
	return pg.View(ctx, s.db, func(t *pg.Tx) (by CoveredBy, err error) {
		if err = refuseOtherSide(ctx, t, side); err == nil {
			by, err = claimsOn(ctx, t, day)
		}
		return by, err
	})
}

func claimsOn(ctx context.Context, t *pg.Tx, day recon.Date) (by CoveredBy, err error) {
	claims, err := dossier.Claims(ctx, t.DB, day)
	for _, c := range claims {
		if t.Rules.Stands(c) {
			by.File, by.Fetched = by.File || !c.Fetched, by.Fetched || c.Fetched
		}
	}
	return by, err
}

// CommitFetch stores a ledger batch that holds one day of these accounts, or of the general ledger.
// A whole one covers the day, and any other adds to one that does. Nothing is stored if a file has
// come to cover the day in the meantime.
func (im *Import) CommitFetch(ctx context.Context, day recon.Date, whole bool, searched []AccountSearch) (stored bool, err error) {
	w := im.w
	if by, err := claimsOn(ctx, w.Tx, day); err != nil || by.File {
		return false, err
	}
	var accounts, types pq.StringArray
	for _, search := range searched {
		for _, kind := range search.Types {
			accounts, types = append(accounts, string(search.Account)), append(types, string(kind))
		}
	}
	var covers []recon.Date
	if whole {
		covers = append(covers, day)
	}
	im.dates = im.dates.Including(day)
	err = pg.InTurn(
		func() error { return im.keep(ctx) },
		func() error { return w.Exec(ctx, "add_fetch", w.Scope, w.Batch, pg.Date(day)) },
		func() error { return im.refuseDoubles(ctx, recon.DoubleCheck{Fetch: true}) },
		func() error { return w.Exec(ctx, "hold_account_days", w.Scope, w.Batch, pg.Date(day), accounts, types) },
		func() error { return w.Exec(ctx, "add_coverage", w.Scope, w.Batch, pg.Dates(covers)) },
		func() error { return im.commit(ctx, im.brought(), true) },
	)
	return err == nil, err
}
