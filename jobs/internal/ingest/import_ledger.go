package ingest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/wire/sheet"
	"payrecon/recon"
	"payrecon/sql/store"
)

// LedgerOptions say how to import a ledger file.
type LedgerOptions struct {
	ImportOptions
	// Covers, when set, are the days of which the file holds every posting. Otherwise those are
	// the days on which it has one. Either way, it covers only those that the core has closed.
	Covers recon.Range
	// namedDay is the date in the name of a file from the inbox. If the file is empty it covers that day.
	namedDay recon.Date
}

// LedgerImported is what a ledger file brought.
type LedgerImported struct {
	// Layout says how the file was read.
	Layout sheet.Layout
	// debits and credits are unsigned, and count all the rows. Added counts those not known before.
	debits, credits recon.Total
	Added           int
	fileCoverage

	// cutOff is set when the file was refused because it may not be whole.
	cutOff bool
}

func (r LedgerImported) String() string {
	text := fmt.Sprintf("%s of %s and %s of %s, %d new. It covers %s.", recon.Plural(r.debits.Count, "debit"), r.debits.Amount.Dollars(),
		recon.Plural(r.credits.Count, "credit"), r.credits.Amount.Dollars(), r.Added, cmp.Or(r.Covers.String(), "no day"))
	if len(r.notClosed) > 0 {
		text += fmt.Sprintf(" It does not cover %s yet: only a day that the core has closed can be whole. Load it again from ledger.closed_at on the next morning.", r.notClosed)
	}
	if len(r.unfinished) > 0 {
		text += fmt.Sprintf(" It does not cover %s: it was written before that day was over. Load an export made after the core has closed it.", r.unfinished)
	}
	if len(r.Covers)+len(r.notClosed)+len(r.unfinished) == 0 {
		text += " For days that had no postings, name them with --from and --to."
	}
	return text + LeftOutNote(r.Layout)
}

// ImportLedger loads core postings, whole or not at all.
func (j Jobs) ImportLedger(ctx context.Context, in *Input, options LedgerOptions) (result LedgerImported, err error) {
	var outdated recon.Imports
	err = j.withImport(ctx, store.LedgerFile, in, options.ImportOptions, func(im *store.Import) (err error) {
		posted := recon.Days{}
		if in.size > 0 || options.namedDay == 0 {
			if posted, err = j.readLedger(ctx, im, in, options, &result); err != nil {
				return err
			}
		}
		if stated := options.Covers; stated != (recon.Range{}) && len(posted) > 0 && !slices.ContainsFunc(posted.Sorted(), stated.Has) {
			return &RefusedError{file: in.name, cause: fmt.Errorf(
				"it has no posting in %s, only in %s: correct --from and --to, or leave them out", stated, posted)}
		}
		result.fileCoverage = j.coverageOf(in, options, posted)
		if options.fromInbox() {
			// A name without a date may serve for each day's export in turn, so only the same days compare.
			if options.namedDay != 0 {
				posted = nil
			}
			if outdated, err = im.Outdated(ctx, posted); err != nil {
				return err
			}
		}
		return im.CommitLedger(ctx, result.Covers)
	})
	if err != nil || !options.fromInbox() {
		return result, err
	}
	return result, j.Store.NoteOutdated(ctx, in.name, in.sha256, outdated)
}

// readLedger gives a file's postings to an import, and returns the days on which it has any.
func (j Jobs) readLedger(ctx context.Context, im *store.Import, in *Input, options LedgerOptions, result *LedgerImported) (recon.Days, error) {
	var faults job.Faults
	posted, today, exports := recon.Days{}, j.Today(), newExportsInFile()
	read := sheet.Postings
	if options.fromInbox() {
		read = sheet.ArrivingPostings
	}
	table := read(in.reader(), j.Ledger.Files)
	unreadable, err := inChunks(j, table.Rows(), func(rows []sheet.Row[recon.Posting]) error {
		defer options.tell(in.progress())
		postings := make([]recon.Posting, len(rows))
		for i, row := range rows {
			row.Faults = append(row.Faults, recon.CheckNotFuture("post_date", row.Value.Date, today)...)
			if len(row.Faults) == 0 {
				row.Faults = exports.note(row)
			}
			if postings[i], posted[row.Value.Date] = row.Value, true; len(row.Faults) > 0 {
				faults.Add(row.Place.String(), row.Faults...)
				result.cutOff = faults.Rows == 1 && row.CutOff()
			}
		}
		if faults.Rows > 0 {
			return ctx.Err()
		}
		results, err := im.Postings(ctx, postings)
		for i, stored := range results {
			if result.count(postings[i], stored); !clashes(stored) {
				continue
			}
			fault := recon.Fault{Column: "posting_id"}
			if err == nil && faults.Rows < job.MaxFaultsListed {
				fault.Problem, err = describeClash(ctx, im, postings[i], stored)
			}
			faults.Add(rows[i].Place.String(), fault)
		}
		return err
	})
	result.Layout = table.Layout()
	if err == nil && unreadable == nil && faults.Rows == 0 {
		err = exports.compareMembers(ctx, table, &faults)
	}
	if err == nil && (unreadable != nil || faults.Rows > 0) {
		err = &RefusedError{file: in.name, cause: unreadable, faults: faults}
	}
	return posted, err
}

func clashes(stored store.PostingResult) bool {
	return stored != store.NewPosting && stored != store.KnownPosting
}

// describeClash says what is wrong with a posting's id.
func describeClash(ctx context.Context, im *store.Import, p recon.Posting, stored store.PostingResult) (string, error) {
	if stored == store.ReusedPostingID {
		return "is also that of an earlier row for this day and account, with other content: each posting needs an id of its own", nil
	}
	difference := "with another amount"
	if stored == store.ChangedReceipt {
		difference = "without this receipt id"
	}
	holders, err := im.Holding(ctx, p)
	return fmt.Sprintf("was loaded before, for this day and account, %s: if this one is right, first retract %s", difference, holders), err
}

func (r *LedgerImported) count(p recon.Posting, stored store.PostingResult) {
	if p.Amount < 0 {
		r.debits.Add(-p.Amount)
	} else {
		r.credits.Add(p.Amount)
	}
	if stored == store.NewPosting {
		r.Added++
	}
}

// fileCoverage sorts the days that a file speaks of.
type fileCoverage struct {
	Covers recon.Days
	// notClosed are those that it can cover once the core has closed them, and unfinished those that it was written too early for.
	notClosed, unfinished recon.Days
}

func (j Jobs) coverageOf(in *Input, options LedgerOptions, posted recon.Days) fileCoverage {
	days, stated := maps.Keys(posted), options.Covers != recon.Range{}
	if stated {
		days = options.Covers.Days()
	} else if len(posted) == 0 && options.namedDay != 0 {
		days = slices.Values([]recon.Date{options.namedDay})
	}
	written := j.Now()
	// A file without postings may be kept, for a person to name quiet days with.
	if len(posted) > 0 || !stated {
		written = in.writtenBy(written)
	}
	c, lastClosed, named := fileCoverage{recon.Days{}, recon.Days{}, recon.Days{}}, j.lastClosedDay(), dateInName(in.name)
	for day := range days {
		switch {
		case !j.closing().MayBeWhole(day, written, stated || day == named):
			c.unfinished[day] = true
		case day > lastClosed:
			c.notClosed[day] = true
		default:
			c.Covers[day] = true
		}
	}
	return c
}
