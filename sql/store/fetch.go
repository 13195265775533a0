package store

import (
	"context"

	"github.com/lib/pq"

	"payrecon/recon"
)

// CoveredBy says which kinds of standing import claim a day.
type CoveredBy struct {
	File, Fetched bool
}

// CoveredBy is asked before day is fetched. It gives a [MixedSidesError] if the fetch would be refused.
func (s *Store) CoveredBy(ctx context.Context, day recon.Date, side LedgerSide) (CoveredBy, error) {
	return view(ctx, s, func(t *tx) (by CoveredBy, err error) {
		if err = t.refuseOtherSide(ctx, side); err == nil {
			by, err = t.coveredBy(ctx, day)
		}
		return by, err
	})
}

func (t *tx) coveredBy(ctx context.Context, day recon.Date) (by CoveredBy, err error) {
	var c claim
	var fetched bool
	err = t.each(ctx, "claims_of_day", columns{t.scope, date(day)}, append(c.columns(), &fetched), func() {
		if c.stands(t.rules) {
			by.File, by.Fetched = by.File || !fetched, by.Fetched || fetched
		}
	})
	return by, err
}

// CommitFetch stores a ledger batch that holds one day of these accounts, or of the general ledger.
// A whole one covers the day, and any other adds to one that does. Nothing is stored if a file has
// come to cover the day in the meantime.
func (im *Import) CommitFetch(ctx context.Context, day recon.Date, whole bool, searched []AccountSearch) (stored bool, err error) {
	w := im.w
	if by, err := w.coveredBy(ctx, day); err != nil || by.File {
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
	err = inTurn(
		func() error { return im.keep(ctx) },
		func() error { return w.exec(ctx, "add_fetch", w.scope, w.batch, date(day)) },
		func() error { return im.refuseDoubles(ctx) },
		func() error { return w.exec(ctx, "hold_account_days", w.scope, w.batch, date(day), accounts, types) },
		func() error { return w.exec(ctx, "add_coverage", w.scope, w.batch, dates(covers)) },
		func() error { return im.commit(ctx, im.brought(), true) },
	)
	return err == nil, err
}
