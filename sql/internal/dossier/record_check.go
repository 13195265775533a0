package dossier

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"payrecon/recon"
	"payrecon/recon/crosscheck"
	"payrecon/sql/pg"
)

// checkedThrough is the last mark whose facts the records have been set beside.
const checkedThrough pg.Setpoint = "records_checked_through"

// daysAtOnce bounds what is held in memory when a long history is checked.
const daysAtOnce = 31

// mostRounds bounds the checks that follow when another kind of id has tied. Each settles at least one kind.
const mostRounds = 6

// CheckRecords brings the crosschecks up to date with the networks' records and our own facts.
// It does only the days that something new may bear on, and takes the lock on writes only if any record was ever loaded.
func CheckRecords(ctx context.Context, db *pg.DB) error {
	var loaded bool
	if err := db.Row(ctx, "has_records", pg.Columns{db.Scope}, pg.Columns{&loaded}); err != nil || !loaded {
		return err
	}
	return Write(ctx, db, func(w *Writer) error {
		c := recordCheck{Writer: w, stamps: map[recon.RailDate]stamp{}}
		if err := c.load(ctx); err != nil {
			return err
		}
		stale := c.changedDays()
		if err := c.addMarkedDays(ctx, stale); err != nil {
			return err
		}
		for round := 0; len(stale) > 0 && round < mostRounds; round, stale = round+1, c.changedDays() {
			for _, days := range within(stale, crosscheck.Reach) {
				if err := c.check(ctx, days); err != nil {
					return err
				}
			}
		}
		var newest recon.FactID
		if err := w.Get(ctx, &newest, "newest_mark", w.Scope); err != nil {
			return err
		}
		return w.SetSetpoint(ctx, checkedThrough, fmt.Sprint(newest))
	})
}

// RecordsChecked is false if t sees a record that came after the last check.
func RecordsChecked(ctx context.Context, t *pg.Tx) (bool, error) {
	c := recordCheck{Writer: &Writer{Tx: t}, stamps: map[recon.RailDate]stamp{}}
	err := c.load(ctx)
	return len(c.changedDays()) == 0, err
}

type recordCheck struct {
	*Writer
	records []recon.RecordDay
	stamps  map[recon.RailDate]stamp
}

// stamp says under what a record was last checked, and which ids tied in it.
type stamp struct {
	basis  string
	proven crosscheck.Proven
}

func (c *recordCheck) load(ctx context.Context) (err error) {
	if c.records, err = RecordDays(ctx, c.Tx, recon.Range{}); err != nil {
		return err
	}
	var day recon.RailDate
	var s stamp
	return c.Each(ctx, "record_stamps", pg.Columns{c.Scope}, pg.Columns{(*pg.Date)(&day.Date), &day.Rail, &s.basis, &s.proven}, func() { c.stamps[day] = s })
}

// proven gathers what has tied on each rail, on any day but those.
func (c *recordCheck) proven(except recon.Range) (all [2]crosscheck.Proven) {
	rails := recon.Rails()
	for day, s := range c.stamps {
		if !except.Has(day.Date) {
			all[slices.Index(rails[:], day.Rail)] |= s.proven
		}
	}
	return all
}

// basis changes with anything but our own facts that a record's check rests on.
func (c *recordCheck) basis() func(recon.RecordDay) string {
	rules := fmt.Sprint(c.Rules.MatchVersion(), c.proven(recon.Range{}))
	return func(day recon.RecordDay) string {
		return recon.DigestOf(rules, fmt.Sprint(day.TotalsImport, day.ItemImports)).String()
	}
}

// changedDays are those whose record has come, gone or changed, or was checked under other rules.
func (c *recordCheck) changedDays() recon.Days {
	days, standing, basis := recon.Days{}, map[recon.RailDate]bool{}, c.basis()
	for _, record := range c.records {
		day := recon.RailDate{Date: record.Date, Rail: record.Rail}
		if standing[day] = true; c.stamps[day].basis != basis(record) {
			days[day.Date] = true
		}
	}
	for day := range c.stamps {
		if !standing[day] {
			days[day.Date] = true
		}
	}
	return days
}

// addMarkedDays adds the days of the items that have new facts, where a record is within reach.
func (c *recordCheck) addMarkedDays(ctx context.Context, stale recon.Days) error {
	fresh := recon.Days{}
	for _, record := range c.records {
		for day := range (recon.Range{From: record.Date - crosscheck.Reach, To: record.Date + crosscheck.Reach}).Days() {
			fresh[day] = !stale[day]
		}
	}
	note := func(days ...recon.Date) {
		for _, day := range days {
			if fresh[day] {
				stale[day], fresh[day] = true, false
			}
		}
	}
	through, err := c.Setpoint(ctx, checkedThrough)
	if err != nil || through == "" {
		return err // every record is new
	}
	var unknown []ID
	err = newestMarks(ctx, c.Tx, c.Rules, Bitmap{}, "marks_since", pg.Columns{c.Scope, through}, func(row *markRow) {
		switch {
		case row.routine != recon.Routine{}:
			note(row.routine.Date, row.routine.Settled, row.routine.Posted)
		case row.span.To-row.span.From <= crosscheck.Reach:
			note(slices.Collect(row.span.Days())...)
		default:
			// Most of a long span is only the time for which something was open.
			unknown = row.appendTo(unknown)
		}
	})
	if err != nil {
		return err
	}
	return eachSet(ctx, c.Tx, unknown, func(d *Set) {
		for _, it := range c.Rules.Group(d.Facts) {
			note(c.Rules.CrosscheckDays(it)...)
		}
		for _, check := range d.Crosschecks {
			note(check.Day)
		}
	})
}

// within widens some days by reach on either side, and cuts them into runs that can be checked at once.
func within(days recon.Days, reach recon.Date) (runs []recon.Range) {
	for _, day := range days.Sorted() {
		from, last := day-reach, len(runs)-1
		switch {
		case last < 0 || from > runs[last].To+2*reach:
			runs = append(runs, recon.Range{From: from, To: day + reach})
		case day-runs[last].From > daysAtOnce+reach:
			runs = append(runs, recon.Range{From: runs[last].To + 1, To: day + reach})
		default:
			runs[last].To = day + reach
		}
	}
	return runs
}

func (c *recordCheck) check(ctx context.Context, days recon.Range) error {
	window := crosscheck.NewWindow(c.Rules, days)
	entries := func(day recon.RecordDay, visit func(*recon.Entry) error) error {
		return EachEntry(ctx, c.Tx, day, visit)
	}
	near := slices.DeleteFunc(slices.Clone(c.records), func(day recon.RecordDay) bool { return !window.Needs().Has(day.Date) })
	for _, day := range near {
		if err := window.AddRecord(day, entries); err != nil {
			return err
		}
	}
	if len(near) > 0 {
		if err := c.addPayments(ctx, window); err != nil {
			return err
		}
	}
	result, err := window.Compare(c.proven(days), entries)
	if err != nil {
		return err
	}
	return pg.InTurn(func() error { return c.file(ctx, days, result.Findings) }, func() error { return c.stamp(ctx, days, result.Days) })
}

// addPayments takes routine payments from their marks, and loads the rest.
func (c *recordCheck) addPayments(ctx context.Context, window *crosscheck.Window) error {
	var others []ID
	var ids []byte
	// A routine mark may have been replaced by one whose rail's date is a day away.
	args := pg.Columns{c.Scope, pg.Date(window.Needs().From - 1), pg.Date(window.Needs().To + 1)}
	err := newestMarks(ctx, c.Tx, c.Rules, Bitmap{}, "marks_with_ids", args, func(row *markRow) {
		rest, passed := ids, 0
		for i, id := range row.dossiers {
			if row.routine == (recon.Routine{}) {
				others = append(others, ID(id))
				continue
			}
			var own recon.IDHashes
			for ; passed <= row.places[i]; passed++ {
				own, rest = cutIDs(rest)
			}
			window.AddRoutine(crosscheck.Owner(id), row.routine.Expected(recon.Cents(row.amounts[i]), own))
		}
	}, &ids)
	if err != nil {
		return err
	}
	return eachSet(ctx, c.Tx, others, func(d *Set) {
		for _, it := range c.Rules.Group(d.Facts) {
			window.AddItem(crosscheck.Owner(d.Home(it.Anchor)), it)
		}
	})
}

// file stores what was found of days. A finding of another day counts only if it replaces one of theirs.
func (c *recordCheck) file(ctx context.Context, days recon.Range, findings []crosscheck.Finding) error {
	standing, err := Crosschecks(ctx, c.Tx, days, crosscheck.Kinds()...)
	if err != nil {
		return err
	}
	replaced := make(map[recon.CrosscheckSubject]bool, len(standing))
	for _, f := range standing {
		replaced[f.Subject()] = true
	}
	var wanted []Filed
	routine := map[ID]recon.Crosscheck{}
	var unnamed []ID
	for _, f := range findings {
		switch {
		case !days.Has(f.Day) && !replaced[f.Subject()]:
		case f.Item == "":
			routine[ID(f.Owner)], unnamed = f.Crosscheck, append(unnamed, ID(f.Owner))
		default:
			wanted = append(wanted, Filed{f.Crosscheck, ID(f.Owner)})
		}
	}
	err = eachSet(ctx, c.Tx, unnamed, func(d *Set) {
		for _, it := range c.Rules.Group(d.Facts) {
			f := Filed{routine[d.Home(it.Anchor)], d.Home(it.Anchor)}
			f.Item = it.Key
			wanted = append(wanted, f)
		}
	})
	if err != nil {
		return err
	}
	return c.ReplaceCrosschecks(ctx, standing, wanted)
}

func (c *recordCheck) stamp(ctx context.Context, days recon.Range, checked []crosscheck.Day) error {
	for day := range c.stamps {
		if days.Has(day.Date) {
			delete(c.stamps, day)
		}
	}
	for _, day := range checked {
		c.stamps[recon.RailDate{Date: day.Date, Rail: day.Rail}] = stamp{proven: day.Proven}
	}
	basis := c.basis()
	for _, record := range c.records {
		if day := (recon.RailDate{Date: record.Date, Rail: record.Rail}); days.Has(day.Date) {
			c.stamps[day] = stamp{basis(record), c.stamps[day].proven}
		}
	}
	if err := c.Exec(ctx, "forget_checked_days", c.Scope, pg.Date(days.From), pg.Date(days.To)); err != nil {
		return err
	}
	return pg.CopyIn(ctx, c.Tx, "copy_checked_days", checked, func(day *crosscheck.Day) pg.Columns {
		result, _ := json.Marshal(day.CheckedDay) // it holds nothing that can fail to encode
		s := c.stamps[recon.RailDate{Date: day.Date, Rail: day.Rail}]
		return pg.Columns{int64(c.Scope), pg.Date(day.Date), string(day.Rail), s.basis, int64(s.proven), string(result)}
	})
}
