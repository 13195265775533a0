package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/lib/pq"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// DoubledDayError refuses a file or a fetch that gives a day's postings again, under other identities.
type DoubledDayError struct {
	day recon.Date
	// earlier are the imports that have the day, when both it and this one are files.
	earlier Imports
	// posting is set when one is known that may repeat theirs.
	posting *recon.Posting
	// reread is set when these very bytes were loaded before.
	reread bool
}

func (e DoubledDayError) Error() string {
	if e.reread {
		return fmt.Sprintf("it was loaded before under other settings, so its postings of %s would count twice: "+
			"first retract that import (`payrecon ledger list` shows it)", e.day)
	}
	if p := e.posting; p != nil {
		return fmt.Sprintf("its posting of %s on %s may repeat one in %s, which differs in no id, so they would count twice: "+
			"export it as it was before, or retract the earlier import. If it is a further posting, give the whole day in one file", p.Amount.Abs().Dollars(), e.day, e.earlier)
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
	var day pg.Date
	if err := im.w.Get(ctx, &day, "doubled_day", im.w.Scope, im.w.Batch, pg.Date(im.dates.From), pg.Date(im.dates.To)); err != nil || day == 0 {
		return err
	}
	return DoubledDayError{day: recon.Date(day)}
}

// refuseRepeats catches a posting that comes again with other text, in a file that lacks its earlier form.
func (im *Import) refuseRepeats(ctx context.Context) error {
	if im.added == 0 {
		return nil
	}
	var passedOver recon.PostingIndex[recon.Digest]
	var p, repeat recon.Posting
	var repeated []recon.Digest
	var added, startsGroup bool
	into := pg.Columns{(*pg.Date)(&p.Date), (*string)(&p.Account), (*int64)(&p.Amount), (*string)(&p.ReceiptID),
		&p.Reference, &p.Description, &p.PostingID, (*pg.Digest)(&p.Digest), &added, &startsGroup}
	err := im.w.Each(ctx, "postings_alike", pg.Columns{im.w.Scope, im.w.Batch, pg.Dates(im.addedOn.Sorted())}, into, func() {
		if startsGroup {
			passedOver = recon.PostingIndex[recon.Digest]{}
		}
		if !added {
			passedOver.Add(&p, p.Digest)
		} else if len(repeated) == 0 {
			repeat, repeated = p, passedOver.Repeated(&p)
		}
	})
	if err != nil || len(repeated) == 0 {
		return err
	}
	holders, err := pg.List[recon.FactID](ctx, im.w.Tx, "imports_holding", im.w.Scope, im.w.Batch, repeated[0].String())
	return cmp.Or[error](err, DoubledDayError{day: repeat.Date, earlier: slices.Compact(holders), posting: &repeat})
}

// fewestLookAlikes lets a later file bring a debit or two that have ids of their own.
const fewestLookAlikes = 3

// refuseLookAlikes catches a day that is exported again with other columns. One that is still going
// on may come in parts.
func (im *Import) refuseLookAlikes(ctx context.Context, covered recon.Days) error {
	today := im.w.Rules.DateOf(im.now)
	days := slices.DeleteFunc(im.addedOn.Sorted(), func(day recon.Date) bool { return day >= today && !covered[day] })
	if len(days) == 0 {
		return nil
	}
	var day recon.Date
	var earlier pq.Int64Array
	args := pg.Columns{im.w.Scope, im.w.Batch, pg.Dates(days), fewestLookAlikes}
	if err := im.w.Each(ctx, "day_doubled_by_file", args, pg.Columns{(*pg.Date)(&day), &earlier}, func() {}); err != nil || day == 0 {
		return err
	}
	return DoubledDayError{day: day, earlier: pg.ArrayOf(earlier, func(id *int64) recon.FactID { return recon.FactID(*id) })}
}
