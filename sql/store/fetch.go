package store

import (
	"context"

	"github.com/lib/pq"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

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
