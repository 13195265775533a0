package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"

	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/wire/sheet"
	"payrecon/recon"
	"payrecon/sql/store"
)

// itemsImport is the loading of one table of a network's items.
type itemsImport struct {
	StatementImported
	// stated, when set, are the days of which the file holds every item.
	stated recon.Range
	ended  endedDays
	// listed are the days on which it has a row, and outside those of them that are not stated.
	listed, outside recon.RailDays
}

func (j Jobs) importItems(ctx context.Context, in *Input, options ImportOptions, stated recon.Range) (StatementImported, error) {
	items := itemsImport{stated: stated, ended: j.endedDays(in), listed: recon.RailDays{}, outside: recon.RailDays{}}
	err := j.withImport(ctx, store.StatementFile, in, options, func(im *store.Import) error {
		if err := items.read(ctx, j, im, in, options); err != nil {
			return err
		}
		if len(items.listed) == 0 {
			// A file without rows may be kept, for a person to name quiet days with.
			items.ended = j.endedBy(j.Now())
		}
		covers, err := items.covers(j.StatementFiles.Rail)
		if err != nil {
			return &RefusedError{file: in.name, cause: err}
		}
		var claims []recon.RecordClaim
		for _, day := range covers.Sorted() {
			if items.ended.has(day) {
				claims = append(claims, recon.RecordClaim{RailDate: day, Page: 1, LastPage: true})
			}
		}
		items.ended.note(&items.StatementImported)
		if len(items.outside) > 0 {
			items.notef("Left out: %s, which is outside %s.", items.outside, stated)
		}
		if len(covers) == 0 {
			items.notef("For days that had no items, name them with --from and --to.")
		}
		return items.record(ctx, im, claims)
	})
	return items.StatementImported, err
}

// covers takes the stated days only for the rails that the file speaks of: it is no proof that another was quiet.
func (items *itemsImport) covers(otherwise recon.Rail) (recon.RailDays, error) {
	if items.stated == (recon.Range{}) {
		return items.listed, nil
	}
	rails := slices.Collect(maps.Keys(items.listed))
	switch {
	case len(rails) == 0 && otherwise == "":
		return nil, errors.New("it has no rows to say which rail was quiet: give --rail, or set statement.default_rail")
	case len(rails) == 0:
		rails = append(rails, otherwise)
	case len(items.listed.Sorted()) == len(items.outside.Sorted()):
		return nil, fmt.Errorf("it has no item in %s, only of %s: correct --from and --to, or leave them out", items.stated, items.listed)
	}
	covers := recon.RailDays{}
	for _, rail := range rails {
		for day := range items.stated.Days() {
			covers.Add(recon.RailDate{Date: day, Rail: rail})
		}
	}
	return covers, nil
}

func (items *itemsImport) read(ctx context.Context, j Jobs, im *store.Import, in *Input, options ImportOptions) error {
	table := sheet.Items(in.reader(), j.StatementFiles)
	if options.fromInbox() {
		table = table.Arriving()
	}
	var faults job.Faults
	var entries []recon.Entry
	today, exports := j.Today(), newItemExports()
	unreadable, err := inChunks(j, table.Rows(), func(rows []sheet.Row[recon.Entry]) error {
		defer options.tell(in.progress())
		entries = entries[:0]
		for i := range rows {
			row := &rows[i]
			if row.Faults = append(row.Faults, recon.CheckNotFuture("date", row.Value.Date, today)...); len(row.Faults) > 0 {
				faults.Add(row.Place.String(), row.Faults...)
				items.cutOff = faults.Rows == 1 && row.CutOff()
			} else if exports.note(row); items.takes(recon.RailDate{Date: row.Value.Date, Rail: row.Value.Rail}) {
				entries = append(entries, row.Value)
			}
		}
		if faults.Rows > 0 {
			return ctx.Err()
		}
		return im.Entries(ctx, 0, entries)
	})
	exports.close()
	if items.Layout = table.Layout(); err == nil && (unreadable != nil || faults.Rows > 0 || exports.doubled != nil) {
		err = &RefusedError{file: in.name, cause: cmp.Or(unreadable, exports.doubled), faults: faults}
	}
	return err
}

func (items *itemsImport) takes(day recon.RailDate) bool {
	items.listed.Add(day)
	if items.stated != (recon.Range{}) && !items.stated.Has(day.Date) {
		items.outside.Add(day)
		return false
	}
	return items.ended.has(day)
}

// itemExports finds a day's items that one file holds twice: in two sheets or zip members, or under two headers.
type itemExports struct {
	seed maphash.Seed
	// start is where the rows under the current header begin. Their sums are the same in any order.
	start sheet.Place
	sums  map[recon.RailDate]uint64
	// earlier has the start of each earlier header's rows, by their sum for a day.
	earlier map[uint64]sheet.Place
	doubled error
}

func newItemExports() *itemExports {
	return &itemExports{seed: maphash.MakeSeed(), sums: map[recon.RailDate]uint64{}, earlier: map[uint64]sheet.Place{}}
}

func (e *itemExports) note(row *sheet.Row[recon.Entry]) {
	if row.Opens {
		e.close()
		e.start = row.Place
	}
	e.sums[recon.RailDate{Date: row.Value.Date, Rail: row.Value.Rail}] += maphash.Comparable(e.seed, row.Value)
}

// close ends the rows under a header.
func (e *itemExports) close() {
	for _, day := range slices.SortedFunc(maps.Keys(e.sums), recon.RailDate.Compare) {
		if first, again := e.earlier[e.sums[day]]; again && e.doubled == nil {
			e.doubled = fmt.Errorf("the %s items of %s from %s on repeat those from %s on, so they would count twice: "+
				"remove the copy or, if these are further items, put them under one header", day.Rail, day.Date, e.start, first)
		}
		e.earlier[e.sums[day]] = e.start
	}
	clear(e.sums)
}
