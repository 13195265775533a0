package ingest

import (
	"cmp"
	"context"
	"fmt"

	"payrecon/jobs/internal/wire/sheet"
	"payrecon/recon"
	"payrecon/sql/store"
)

// StatementImported is what a file of the network's totals brought.
type StatementImported struct {
	// Layout says how the file was read.
	Layout sheet.Layout
	// added counts the rows that were not known, or that correct what was.
	rows, added int
	days        recon.Days
}

func (r StatementImported) String() string {
	return fmt.Sprintf("%s for %s, %d new or corrected.%s", recon.Plural(r.rows, "row"), cmp.Or(r.days.String(), "no day"), r.added, LeftOutNote(r.Layout))
}

// ImportStatement loads the network's own daily totals, whole or not at all.
func (j Jobs) ImportStatement(ctx context.Context, in *Input, options ImportOptions) (StatementImported, error) {
	result := StatementImported{days: recon.Days{}}
	refusal := &RefusedError{file: in.name}
	type railDay struct {
		date recon.Date
		rail recon.Rail
	}
	// There is one row for each day and rail, so they are few.
	places := map[railDay]sheet.Place{}
	var lines []recon.StatementLine
	table := sheet.Statement(in.reader(), j.StatementFiles)
	for row, err := range table.Rows() {
		row.Faults = append(row.Faults, recon.CheckNotFuture("date", row.Value.Date, j.Today())...)
		key := railDay{row.Value.Date, row.Value.Rail}
		first, again := places[key]
		switch refusal.cause = err; {
		case err != nil:
		case len(row.Faults) > 0:
			refusal.faults.Add(row.Place.String(), row.Faults...)
		case again:
			refusal.faults.Add(row.Place.String(), recon.Fault{Column: "date", Problem: fmt.Sprintf("is given for %s on %s too: give one row for each day and rail", key.rail, first)})
		default:
			places[key] = row.Place
			lines, result.days[row.Value.Date] = append(lines, row.Value), true
		}
	}
	if result.Layout, result.rows = table.Layout(), len(lines); refusal.cause != nil || refusal.faults.Rows > 0 {
		return result, refusal
	}
	err := j.withImport(ctx, store.StatementFile, in, options, func(im *store.Import) (err error) {
		if result.added, err = im.Statement(ctx, lines); err != nil {
			return err
		}
		return im.Commit(ctx)
	})
	return result, err
}
