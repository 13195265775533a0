package ingest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"payrecon/jobs/internal/wire/sheet"
	"payrecon/recon"
	"payrecon/sql/store"
)

// StatementImported is what a file of a network's record, or of the books' balances, brought.
type StatementImported struct {
	// Layout says how the file was read.
	Layout sheet.Layout
	// brought and notes are sentences.
	brought string
	notes   []string
	// added counts the rails' days that were not known, or that correct what was.
	added int
	// cutOff is set when the file was refused because it may not be whole.
	cutOff bool
}

func (r StatementImported) String() string {
	return strings.Join(append([]string{r.brought}, r.notes...), " ") + LeftOutNote(r.Layout)
}

func (r *StatementImported) notef(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}

// RecordLoader is [Jobs.ImportStatement] or [Jobs.ImportBalances].
type RecordLoader func(context.Context, *Input, ImportOptions) (StatementImported, error)

// ImportStatement loads a network's own record, in whichever form it is, whole or not at all.
func (j Jobs) ImportStatement(ctx context.Context, in *Input, options ImportOptions) (StatementImported, error) {
	return j.ImportStatementOf(ctx, in, options, recon.Range{})
}

// ImportStatementOf is [Jobs.ImportStatement] for a person who says of which days a table of items holds them all.
func (j Jobs) ImportStatementOf(ctx context.Context, in *Input, options ImportOptions, days recon.Range) (result StatementImported, err error) {
	switch {
	case in.isBankFile():
		result, err = j.importBankFile(ctx, in, options)
	case sheet.HoldsItems(in.reader(), j.StatementFiles):
		return j.importItems(ctx, in, options, days)
	default:
		result, err = j.importTotals(ctx, in, options)
	}
	if days != (recon.Range{}) {
		result.notef("It names its own days: the dates given apply only to a table of items.")
	}
	return result, err
}

func (j Jobs) importTotals(ctx context.Context, in *Input, options ImportOptions) (result StatementImported, err error) {
	keyOf := func(line recon.StatementLine) recon.RailDate { return recon.RailDate{Date: line.Date, Rail: line.Rail} }
	lines, err := readDaily(j, in, sheet.Statement(in.reader(), j.StatementFiles), options, keyOf, &result)
	if err != nil {
		return result, err
	}
	ended, days := j.endedDays(in), recon.Days{}
	lines = slices.DeleteFunc(lines, func(line recon.StatementLine) bool { return !ended.has(keyOf(line)) })
	for _, line := range lines {
		days[line.Date] = true
	}
	ended.note(&result)
	err = j.withImport(ctx, store.StatementFile, in, options, func(im *store.Import) (err error) {
		if result.added, err = im.Statement(ctx, lines); err != nil {
			return err
		}
		return im.Commit(ctx)
	})
	result.countRows("row", len(lines), days)
	return result, err
}

// ImportBalances loads the books' closing balances, whole or not at all. What they showed for a day
// that the core had not ended is no closing balance.
func (j Jobs) ImportBalances(ctx context.Context, in *Input, options ImportOptions) (result StatementImported, err error) {
	keyOf := func(b recon.BookBalance) recon.RailDate { return recon.RailDate{Date: b.Date, Rail: b.Rail} }
	balances, err := readDaily(j, in, sheet.Balances(in.reader(), j.BalanceFiles), options, keyOf, &result)
	if err != nil {
		return result, err
	}
	days, unended := recon.Days{}, recon.Days{}
	closing, written := j.closing(), in.writtenBy(j.Now())
	for _, b := range balances {
		if closing.MayBeWhole(b.Date, written, true) {
			days[b.Date] = true
		} else {
			unended[b.Date] = true
		}
	}
	if balances = slices.DeleteFunc(balances, func(b recon.BookBalance) bool { return unended[b.Date] }); len(unended) > 0 {
		result.noteUnended(unended)
	}
	err = j.withImport(ctx, store.BalancesFile, in, options, func(im *store.Import) (err error) {
		if result.added, err = im.Balances(ctx, balances); err != nil {
			return err
		}
		return im.Commit(ctx)
	})
	result.countRows("balance", len(balances), days)
	return result, err
}

func (r *StatementImported) countRows(noun string, rows int, days recon.Days) {
	r.brought = fmt.Sprintf("%s for %s, %d new or corrected.", recon.Plural(rows, noun), cmp.Or(days.String(), "no day"), r.added)
}

// readDaily reads a table that has one row for each day and rail, so that they are few.
func readDaily[T any](j Jobs, in *Input, table *sheet.Table[T], options ImportOptions, keyOf func(T) recon.RailDate, result *StatementImported) (values []T, err error) {
	if options.fromInbox() {
		table = table.Arriving()
	}
	refusal, places, today := &RefusedError{file: in.name}, map[recon.RailDate]sheet.Place{}, j.Today()
	for row, err := range table.Rows() {
		key := keyOf(row.Value)
		row.Faults = append(row.Faults, recon.CheckNotFuture("date", key.Date, today)...)
		first, again := places[key]
		switch refusal.cause = err; {
		case err != nil:
		case len(row.Faults) > 0:
			refusal.faults.Add(row.Place.String(), row.Faults...)
			result.cutOff = refusal.faults.Rows == 1 && row.CutOff()
		case again:
			refusal.faults.Add(row.Place.String(), recon.Fault{Column: "date", Problem: fmt.Sprintf("is given for %s on %s too: give one row for each day and rail", key.Rail, first)})
		default:
			places[key], values = row.Place, append(values, row.Value)
		}
	}
	if result.Layout = table.Layout(); refusal.cause != nil || refusal.faults.Rows > 0 {
		return nil, refusal
	}
	return values, nil
}

// endedDays knows which of a rail's days were over when a file was written. Of any other it can hold only a part.
type endedDays struct {
	today   map[recon.Rail]recon.Date
	unended recon.RailDays
}

func (j Jobs) endedDays(in *Input) endedDays { return j.endedBy(in.writtenBy(j.Now())) }

func (j Jobs) endedBy(at time.Time) endedDays {
	e := endedDays{map[recon.Rail]recon.Date{}, recon.RailDays{}}
	for _, rail := range recon.Rails() {
		e.today[rail] = j.Rules().RailToday(rail, at)
	}
	return e
}

// has remembers the days that it denies, for note.
func (e endedDays) has(day recon.RailDate) bool {
	if day.Date >= e.today[day.Rail] {
		e.unended.Add(day)
		return false
	}
	return true
}

func (e endedDays) note(result *StatementImported) {
	if len(e.unended) > 0 {
		result.noteUnended(e.unended)
	}
}

func (r *StatementImported) noteUnended(days fmt.Stringer) {
	r.notef("Left out: %s, which had not ended when the file was written. A part of a day never stands for it, so load one made after that.", days)
}

// record stores what a file claims, after its entries, and commits.
func (r *StatementImported) record(ctx context.Context, im *store.Import, claims []recon.RecordClaim) error {
	stored, err := im.Record(ctx, claims)
	if err != nil {
		return err
	}
	r.added, r.brought = stored.Fresh, describeClaims(claims, stored)
	r.notes = append(r.notes, stored.Waiting.Sentences()...)
	return im.Commit(ctx)
}

func describeClaims(claims []recon.RecordClaim, stored store.Recorded) string {
	if len(claims) == 0 {
		return "It stands for no day."
	}
	totals, items, deleted := recon.RailDays{}, recon.RailDays{}, recon.RailDays{}
	for _, c := range claims {
		if c.Totals != nil {
			totals.Add(c.RailDate)
		}
		if c.Page > 0 {
			items.Add(c.RailDate)
		}
		if c.Deletes {
			deleted.Add(c.RailDate)
		}
	}
	var parts []string
	total := func(t recon.Total, how string) string {
		return fmt.Sprintf("%d %s for %s", t.Count, how, t.Amount.Dollars())
	}
	if len(items) > 0 {
		sums, what := stored.Sums, "Items"
		if slices.Equal(totals.Sorted(), items.Sorted()) {
			what, totals = "Totals and items", nil
		}
		listed := total(sums.Sent, "sent") + ", " + total(sums.Received, "received")
		if moved := sums.Funding.Plus(sums.Drawdown); moved.Count > 0 {
			listed += ", " + total(moved, "of funding")
		}
		parts = append(parts, fmt.Sprintf("%s of %s: %s.", what, items, listed))
	}
	if len(totals) > 0 {
		parts = append(parts, fmt.Sprintf("Totals of %s.", totals))
	}
	if len(deleted) > 0 {
		parts = append(parts, fmt.Sprintf("It deletes the record of %s.", deleted))
	}
	return fmt.Sprintf("%s %s new or corrected.", strings.Join(parts, " "), recon.Plural(stored.Fresh, "record"))
}
