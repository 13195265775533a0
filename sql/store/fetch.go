package store

import (
	"context"
	"fmt"

	"github.com/lib/pq"

	"payrecon/recon"
)

// CoveredBy says which kinds of standing import claim a day.
type CoveredBy struct {
	File    bool `db:"file"`
	Fetched bool `db:"fetched"`
}

// CoveredBy is asked before day is fetched. It gives a [MixedSidesError] if the fetch would be refused.
func (s *Store) CoveredBy(ctx context.Context, day recon.Date, side LedgerSide) (CoveredBy, error) {
	return view(ctx, s, func(t *tx) (by CoveredBy, err error) {
		mixed := MixedSidesError{Side: side}
		if err = t.get(ctx, &mixed.Other, "import_of_other_side", s.scope, side); mixed.Other != 0 {
			err = mixed
		}
		if err == nil {
			err = t.get(ctx, &by, "day_covered_by", s.scope, date(day))
		}
		return by, err
	})
}

// CommitFetch stores a ledger batch that holds one day of these accounts, or of the general ledger.
// A whole one covers the day, and any other adds to one that does. Nothing is stored if a file has
// come to cover the day in the meantime.
func (im *Import) CommitFetch(ctx context.Context, day recon.Date, whole bool, searched []AccountSearch) (stored bool, err error) {
	w := im.w
	var by CoveredBy
	if err := w.get(ctx, &by, "day_covered_by", w.scope, date(day)); err != nil || by.File {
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
		w.commit,
	)
	return err == nil, err
}

// DoubledDayError refuses a file for a day that was fetched, or the reverse, when the two give
// like postings under different identities.
type DoubledDayError struct{ Day recon.Date }

func (e DoubledDayError) Error() string {
	return fmt.Sprintf("a file and jXchange both give postings of %s, with no posting_id in common, so they would count twice: "+
		"keep to the day's earlier import, or retract it (`payrecon ledger list` shows it)", e.Day)
}

func (im *Import) refuseDoubles(ctx context.Context) error {
	if im.added == 0 {
		return nil
	}
	var day date
	if err := im.w.get(ctx, &day, "doubled_day", im.w.scope, im.w.batch, date(im.dates.From), date(im.dates.To)); err != nil || day == 0 {
		return err
	}
	return DoubledDayError{recon.Date(day)}
}
