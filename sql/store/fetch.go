package store

import (
	"context"
	"fmt"
	"slices"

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
		mixed := MixedSidesError{side: side}
		if err = t.get(ctx, &mixed.other, "import_of_other_side", s.scope, side); mixed.other != 0 {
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

// DoubledDayError refuses a file or a fetch that gives a day's postings again, under other identities.
type DoubledDayError struct {
	day recon.Date
	// earlier are the imports that cover the day, when both it and this one are files.
	earlier Imports
}

func (e DoubledDayError) Error() string {
	if len(e.earlier) > 0 {
		return fmt.Sprintf("most of its new postings of %s have the account and amount of ones in %s, but differ in another column, so they would count twice: "+
			"export the same columns as before, or retract the earlier import. If they are further postings, give the whole day in one file", e.day, e.earlier)
	}
	return fmt.Sprintf("a file and jXchange both give postings of %s, with no posting_id in common, so they would count twice: "+
		"keep to the day's earlier import, or retract it (`payrecon ledger list` shows it)", e.day)
}

func (im *Import) refuseDoubles(ctx context.Context) error {
	if im.added == 0 {
		return nil
	}
	var day date
	if err := im.w.get(ctx, &day, "doubled_day", im.w.scope, im.w.batch, date(im.dates.From), date(im.dates.To)); err != nil || day == 0 {
		return err
	}
	return DoubledDayError{day: recon.Date(day)}
}

// fewestLookAlikes lets a later file bring a debit or two that the core really did post twice.
const fewestLookAlikes = 3

// refuseLookAlikes catches a covered day that is exported again with other columns.
func (im *Import) refuseLookAlikes(ctx context.Context, covered recon.Days) error {
	days := slices.DeleteFunc(im.addedOn.Sorted(), func(day recon.Date) bool { return !covered[day] })
	if len(days) == 0 {
		return nil
	}
	var day recon.Date
	var earlier pq.Int64Array
	args := columns{im.w.scope, im.w.batch, dates(days), fewestLookAlikes}
	if err := im.w.each(ctx, "day_doubled_by_file", args, columns{(*date)(&day), &earlier}, func() {}); err != nil || day == 0 {
		return err
	}
	return DoubledDayError{day, arrayOf(earlier, func(id *int64) recon.FactID { return recon.FactID(*id) })}
}
