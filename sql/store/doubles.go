package store

import (
	"context"
	"fmt"
	"slices"

	"github.com/lib/pq"

	"payrecon/recon"
)

// DoubledDayError refuses a file or a fetch that gives a day's postings again, under other identities.
type DoubledDayError struct {
	day recon.Date
	// earlier are the imports that have the day, when both it and this one are files.
	earlier Imports
	// reread is set when these very bytes were loaded before.
	reread bool
}

func (e DoubledDayError) Error() string {
	if e.reread {
		return fmt.Sprintf("it was loaded before under other settings, so its postings of %s would count twice: "+
			"first retract that import (`payrecon ledger list` shows it)", e.day)
	}
	if len(e.earlier) > 0 {
		return fmt.Sprintf("most of its new postings of %s have the account and amount of ones in %s, but differ in another column, so they would count twice: "+
			"export the same columns as before, or retract the earlier import. If they are further postings, give the whole day in one file", e.day, e.earlier)
	}
	return fmt.Sprintf("a file and jXchange both give postings of %s, with no posting_id in common, so they would count twice: "+
		"keep to the day's earlier import, or retract it (`payrecon ledger list` shows it)", e.day)
}

// refuseReread catches a file that gives new postings the second time that it is read.
func (im *Import) refuseReread() error {
	if im.repeat && im.added > 0 {
		return DoubledDayError{day: im.addedOn.Sorted()[0], reread: true}
	}
	return nil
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

// refuseLookAlikes catches a day that is exported again with other columns. One that is still going
// on may come in parts.
func (im *Import) refuseLookAlikes(ctx context.Context, covered recon.Days) error {
	today := im.w.rules.DateOf(im.now)
	days := slices.DeleteFunc(im.addedOn.Sorted(), func(day recon.Date) bool { return day >= today && !covered[day] })
	if len(days) == 0 {
		return nil
	}
	var day recon.Date
	var earlier pq.Int64Array
	args := columns{im.w.scope, im.w.batch, dates(days), fewestLookAlikes}
	if err := im.w.each(ctx, "day_doubled_by_file", args, columns{(*date)(&day), &earlier}, func() {}); err != nil || day == 0 {
		return err
	}
	return DoubledDayError{day: day, earlier: arrayOf(earlier, func(id *int64) recon.FactID { return recon.FactID(*id) })}
}
