// Package sheet reads the tables that a bank hands over as files: delimited text or xlsx, bare or
// in a zip. It takes them as people save them, and refuses what it would have to guess at.
//
// A file is one or more parts (parts.go), and each part is a grid of cells. A [schema] finds the
// header in a grid and turns each record below it into a value, one of its [fields] at a time.
// A new kind of table needs only a new schema.
package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"payrecon/recon"
)

// Place is where a row starts.
type Place struct {
	// Member is the file inside a zip, or the sheet, when there are several.
	Member string
	Line   int
}

func (p Place) String() string {
	if p.Member == "" {
		return fmt.Sprintf("line %d", p.Line)
	}
	return fmt.Sprintf("line %d of %s", p.Line, p.Member)
}

// Row is one entry of a table. With faults, its value still holds whatever could be read.
type Row[T any] struct {
	Place  Place
	Value  T
	Faults []recon.Fault
	// ShowsSend is set for a row of history with any trace of a send, even an unreadable one.
	ShowsSend bool
	// Skipped is set for a row of history that skip_rows leaves out. Its id must still never be paid.
	Skipped bool
	// Opens is set for the first row under a header.
	Opens bool
}

// Table is a file that is read as rows of T.
type Table[T any] struct {
	file    *io.SectionReader
	options Options
	schema  schema
	read    func(*fields) T
	// named, if set, makes the value for a row of a refused file, of which only the key is read.
	named func(key string) T

	layout  Layout
	reached position
}

// position is how far a reading has got: the count of parts begun, and a line in the last of them.
type position struct{ parts, line int }

// errStopped unwinds the reading when the caller has had enough rows.
var errStopped = errors.New("stopped")

// Rows streams the table from its start. An error ends it and condemns the whole file, with the
// rows already yielded: a totals row, for one, is checked last. Errors do not name the file.
func (t *Table[T]) Rows() iter.Seq2[Row[T], error] {
	return func(yield func(Row[T], error) bool) {
		t.layout, t.reached = Layout{Needs: &Needs{Table: t.schema.section, Options: t.options}}, position{}
		err := t.readFile(yield)
		if err != nil && !errors.Is(err, errStopped) && (t.named == nil || t.salvage(yield)) {
			yield(Row[T]{}, err)
		}
	}
}

// Layout tells how the file was read, as far as [Table.Rows] has got.
func (t *Table[T]) Layout() Layout { return t.layout }

func (t *Table[T]) readFile(yield func(Row[T], error) bool) error {
	settable := t.schema.settable
	if settable == nil {
		settable = columnNames(t.schema.columns)
	}
	if err := t.options.Check(settable); err != nil {
		return fmt.Errorf("%s.%w", t.schema.section, err)
	}
	headers := newHeaderFinder(t.schema, t.options.Columns)
	var noHeader error
	opener := opener{options: t.options, section: t.schema.section, score: headers.score}
	opener.visit = func(p part) error {
		t.reached = position{parts: t.reached.parts + 1}
		h, err := headers.find(p.grid)
		var missing *noHeaderError
		switch {
		case errors.As(err, &missing) && !missing.holdsRows:
			t.layout.passedOver = append(t.layout.passedOver, p.name)
			noHeader = cmp.Or(noHeader, p.blame(err))
			return nil
		case err != nil:
			return err
		case p.hidden:
			return errors.New("the sheet is hidden but holds a table: show it to have it read, or delete it")
		}
		return t.readPart(p, h, headers, yield)
	}
	err := opener.open(io.NewSectionReader(t.file, 0, t.file.Size()))
	if err == nil && len(t.layout.parts) == 0 {
		err = cmp.Or(noHeader, errEmpty)
	}
	if missing, is := errors.AsType[*noHeaderError](err); is && missing.closest != nil {
		t.layout.Needs.Missing = missing.closest.missing
	}
	return err
}

func (t *Table[T]) readPart(p part, h *header, headers headerFinder, yield func(Row[T], error) bool) (err error) {
	layout := &partLayout{name: p.name, format: p.format, header: h}
	t.layout.parts = append(t.layout.parts, layout)
	f := newFields(h, p.delimiter, t.layout.Needs)
	witnesses := headers.witnesses(h.record)
	// A column in doubt is the likeliest cause of whatever else goes wrong.
	defer func() {
		if !errors.Is(err, errStopped) {
			err = cmp.Or(f.refuseUnread(), err)
		}
	}()
	for opens, doubted := true, 0; doubted < maxDoubtedRows; {
		if f.record, err = p.grid.next(); errors.Is(err, io.EOF) {
			return f.signs.check()
		} else if err != nil {
			return err
		}
		t.reached.line, f.faults, f.skipping = f.line, nil, f.isSkipped()
		if slices.Equal(h.cells, f.cells) { // the header again, as in files joined end to end
			layout.remarks, opens = layout.remarks+1, true
			continue
		}
		if isEntry, err := f.sortOut(layout); err != nil {
			return fmt.Errorf("line %d: %w", f.line, err)
		} else if !isEntry {
			continue
		}
		row := t.readRow(f)
		row.Place, row.Opens, row.ShowsSend = Place{p.name, f.line}, opens, t.named != nil && witnesses.attest(f.record)
		if f.skipping {
			t.layout.Skipped++
		} else if len(row.Faults) > 0 && headers.isHeader(f.record) {
			t.reached.line--
			return fmt.Errorf("line %d is a header unlike the one on line %d: give each table a file of its own", f.line, h.line)
		} else if f.watchValues(); slices.ContainsFunc(f.unread, (*UnreadColumn).isDoubted) {
			doubted++
		}
		if opens = opens && f.skipping; (!f.skipping || t.named != nil) && !yield(row, nil) {
			return errStopped
		}
	}
	return nil
}

// sortOut deals with a record that is no entry.
func (f *fields) sortOut(layout *partLayout) (isEntry bool, err error) {
	// Nearly every entry is spared the search for a "balance" or a "total".
	mayBeLabelled := f.key < 0 && slices.ContainsFunc(f.cells, func(c cell) bool { return isWorded(c.text) && c.mentions("al") }) && f.isUnnamed()
	if f.isRemark(mayBeLabelled) {
		layout.remarks++
		return false, nil
	}
	isTotals := f.isTotals()
	if !isTotals && !f.skipping && mayBeLabelled {
		isTotals, err = f.isKeyedTotals()
	}
	if !isTotals || f.skipping {
		return !isTotals, err
	}
	layout.totalsLine = f.line
	layout.totalsChecked, err = f.checkTotals()
	return false, err
}

func (t *Table[T]) readRow(f *fields) Row[T] {
	habits := f.signs
	f.requireDollars()
	value := t.read(f)
	switch {
	case f.skipping:
		f.signs, f.faults = habits, []recon.Fault{{Problem: "is left out by " + f.setting("skip_rows")}}
	case f.damage != "":
		// The cells may be out of place, so what seems wrong with them would only mislead.
		f.faults = []recon.Fault{{Problem: f.damage}}
	}
	return Row[T]{Value: value, Faults: f.faults, Skipped: f.skipping}
}
