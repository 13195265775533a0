package jobs

import (
	"cmp"
	"context"
	"fmt"

	"payrecon/jobs/internal/sheet"
	"payrecon/recon"
	"payrecon/sql/store"
)

// LedgerOptions say how to import a ledger file.
type LedgerOptions struct {
	ImportOptions
	// Covers, when set, are the days of which the file holds every posting. Otherwise those are
	// the past days on which it has one.
	Covers recon.Range
	// namedDay is the date in the name of a file from the inbox. If the file is empty it covers that day.
	namedDay recon.Date
}

// LedgerImported is what a ledger file brought.
type LedgerImported struct {
	// Layout says how the file was read.
	Layout string
	// Debits and Credits are unsigned, and count all the rows. New counts those not known before.
	Debits, Credits recon.Total
	New             int
	Covers          recon.Days
	// NotOver are the days that it speaks of but cannot cover yet.
	NotOver recon.Days
}

func (r LedgerImported) String() string {
	text := fmt.Sprintf("%s of %s and %s of %s, %d new. It covers %s.", recon.Plural(r.Debits.Count, "debit"), r.Debits.Amount.Dollars(),
		recon.Plural(r.Credits.Count, "credit"), r.Credits.Amount.Dollars(), r.New, cmp.Or(r.Covers.String(), "no day"))
	if len(r.NotOver) > 0 {
		text += fmt.Sprintf(" It does not cover %s: only a day that is over can be whole.", r.NotOver)
	}
	return text
}

// ImportLedger loads core postings, whole or not at all.
func (j Jobs) ImportLedger(ctx context.Context, in *Input, options LedgerOptions) (LedgerImported, error) {
	var result LedgerImported
	im, err := j.beginImport(ctx, store.LedgerFile, in)
	if err != nil {
		return result, err
	}
	defer im.Close()

	var faults Faults
	posted := recon.Days{}
	table := sheet.Postings(in.file(), j.Ledger.Files)
	unreadable, err := inChunks(j, table.Rows(), func(rows []sheet.Row[recon.Posting]) error {
		defer options.tell(table.Progress())
		postings := make([]recon.Posting, len(rows))
		for i, row := range rows {
			if postings[i], posted[row.Value.Date] = row.Value, true; len(row.Faults) > 0 {
				faults.add(row.Place.String(), row.Faults...)
			}
		}
		if faults.Rows > 0 {
			return ctx.Err()
		}
		results, err := im.Postings(ctx, postings)
		for i, stored := range results {
			if result.count(postings[i], stored); stored == store.ChangedPosting {
				faults.add(rows[i].Place.String(), recon.Fault{Column: "posting_id", Problem: "was loaded before, for this day and account, with another amount"})
			}
		}
		return err
	})
	result.Layout = table.Layout().String()
	if err != nil {
		return result, err
	}
	if unreadable != nil || faults.Rows > 0 {
		return result, &RefusedError{File: in.name, Cause: unreadable, Faults: faults}
	}
	if result.Covers, result.NotOver = options.coverage(posted, j.Today()); options.DryRun {
		return result, nil
	}
	return result, im.CommitLedger(ctx, result.Covers)
}

func (r *LedgerImported) count(p recon.Posting, stored store.PostingResult) {
	if p.Amount < 0 {
		r.Debits.Add(-p.Amount)
	} else {
		r.Credits.Add(p.Amount)
	}
	if stored == store.NewPosting {
		r.New++
	}
}

func (o LedgerOptions) coverage(posted recon.Days, today recon.Date) (covers, notOver recon.Days) {
	covers, notOver = recon.Days{}, recon.Days{}
	if o.Covers != (recon.Range{}) {
		for day := range o.Covers.Days() {
			covers[day] = true
		}
		return covers, notOver
	}
	if len(posted) == 0 && o.namedDay != 0 {
		posted = recon.Days{o.namedDay: true}
	}
	for day := range posted {
		if day < today {
			covers[day] = true
		} else {
			notOver[day] = true
		}
	}
	return covers, notOver
}
