package exporters

import (
	"fmt"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// list is a table with a row for each T, on a sheet of its own, or on several when one cannot hold it.
type list[T any] struct {
	name string
	// printed are the columns that go on paper. The details follow them on screen.
	printed, details []field[T]
	whenEmpty        string
}

// field is one column of a list.
type field[T any] struct {
	header cell
	// The column is fitted to its contents between these widths. Longer text wraps.
	least, most float64
	value       func(*T) cell
}

// visitor calls visit with each T in turn, and stops at the first error.
type visitor[T any] func(visit func(*T) error) error

const (
	// sampleRows is how many rows are held back to fit the columns to, since a streamed sheet
	// needs its widths first.
	sampleRows = 1000
	// uncounted is the length of a list that is known only at its end.
	uncounted = -1
)

// sheetName names the list's sheets, from 0.
func (l list[T]) sheetName(part int) string {
	if part == 0 {
		return l.name
	}
	name, number := l.name, fmt.Sprint(" ", part+1)
	if len(name+number) > excelize.MaxSheetNameLength {
		name, _, _ = strings.Cut(name, " ")
	}
	return name + number
}

func (l list[T]) write(b *workbook, length int, each visitor[T]) error {
	w := listWriter[T]{list: l, book: b, columns: slices.Concat(l.printed, l.details), left: length}
	for _, c := range w.columns {
		w.header = append(w.header, c.header.as(filterHeader))
	}
	if err := each(w.add); err != nil {
		return err
	}
	if w.sheet == nil && len(w.held) == 0 {
		w.held, w.left = block{wide(text(l.whenEmpty).as(faint), len(l.printed))}, 0
	}
	if err := w.flush(); err != nil {
		return err
	}
	return w.sheet.close()
}

// listWriter turns values into rows, and moves on to the next sheet when one is full.
type listWriter[T any] struct {
	list[T]
	book    *workbook
	columns []field[T]
	header  row
	// left counts the rows that no open sheet has room for, and opened the sheets so far.
	left, opened int
	sheet        *sheet
	widths       []float64
	// held are the rows that are not yet written.
	held block
}

func (w *listWriter[T]) add(value *T) error {
	r := make(row, len(w.columns))
	for i, c := range w.columns {
		r[i] = c.value(value)
	}
	if w.held = append(w.held, r.as(body)); len(w.held) < sampleRows {
		return nil
	}
	return w.flush()
}

func (w *listWriter[T]) flush() error {
	if w.widths == nil {
		w.fit()
	}
	for _, r := range w.held {
		if w.sheet == nil || w.sheet.written == w.book.sheetRows {
			if err := w.nextSheet(); err != nil {
				return err
			}
		}
		if err := w.sheet.add(r); err != nil {
			return err
		}
	}
	w.held = w.held[:0]
	return nil
}

func (w *listWriter[T]) fit() {
	var limits []float64
	for i, c := range w.columns {
		width := c.least
		sampled := slices.ContainsFunc(w.held, func(r row) bool { return i < len(r) && r[i].kind != nothing })
		if !sampled && len(w.held) == sampleRows && c.header.kind != numberLabel {
			width = c.most // later rows may hold anything
		}
		w.widths, limits = append(w.widths, width), append(limits, c.most)
	}
	for _, r := range append(block{w.header}, w.held...) {
		fitColumns(w.widths, limits, r)
	}
}

func (w *listWriter[T]) nextSheet() (err error) {
	if w.sheet != nil {
		if err := w.sheet.close(); err != nil {
			return err
		}
	}
	l := layout{name: w.sheetName(w.opened), widths: w.widths, table: true, printedColumns: len(w.printed)}
	if w.left != 0 {
		l.frozenColumns = 1 // but not through the notice of an empty list
	}
	if w.left != uncounted {
		lines := min(w.left, w.book.sheetRows-1)
		l.rows, w.left = 1+max(lines, 1), w.left-lines
	}
	w.opened++
	if w.sheet, err = w.book.openSheet(l); err != nil {
		return err
	}
	return w.sheet.add(w.header)
}
