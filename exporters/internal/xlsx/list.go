package xlsx

import (
	"fmt"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// List is a table with a row for each T, on a sheet of its own, or on several when one cannot hold it.
type List[T any] struct {
	Name string
	// Printed are the columns that go on paper. The Details follow them on screen.
	Printed, Details []Field[T]
	WhenEmpty        string
}

// Field is one column of a list.
type Field[T any] struct {
	Header Cell
	// The column is fitted to its contents between these widths. Longer text wraps.
	least, most float64
	value       func(*T) Cell
}

// NewField makes a column.
func NewField[T any](header Cell, least, most float64, value func(*T) Cell) Field[T] {
	return Field[T]{header, least, most, value}
}

// Visitor calls visit with each T in turn, and stops at the first error.
type Visitor[T any] func(visit func(*T) error) error

const (
	// SampleRows is how many rows are held back to fit the columns to, since a streamed sheet
	// needs its widths first.
	SampleRows = 1000
	// Uncounted is the length of a list that is known only at its end.
	Uncounted = -1
)

// SheetName names the list's sheets, from 0.
func (l List[T]) SheetName(part int) string {
	if part == 0 {
		return l.Name
	}
	name, number := l.Name, fmt.Sprint(" ", part+1)
	if len(name+number) > excelize.MaxSheetNameLength {
		name, _, _ = strings.Cut(name, " ")
	}
	return name + number
}

// Sum is the formula that adds up a printed column over so many rows after the first few, on whichever sheets they are.
func (l List[T]) Sum(header string, after, rows, sheetRows int) func(Address) string {
	column := 1 + slices.IndexFunc(l.Printed, func(f Field[T]) bool { return f.Header.Text == header })
	var sums []string
	for each, end := sheetRows-1, after+max(rows, 1); after < end; after += each - after%each {
		first := At(column, 2+after%each)
		last := first.OnRow(min(first.Row+end-after-1, sheetRows))
		sums = append(sums, fmt.Sprintf("SUM('%s'!%s)", l.SheetName(after/each), first.To(last)))
	}
	return Fixed(ToCents("%s", strings.Join(sums, "+")))
}

// Write adds its sheets to a workbook. length counts the rows, or is Uncounted.
func (l List[T]) Write(b *Workbook, length int, each Visitor[T]) error {
	w := listWriter[T]{List: l, book: b, columns: slices.Concat(l.Printed, l.Details), left: length}
	for _, c := range w.columns {
		w.header = append(w.header, c.Header.As(FilterHeader))
	}
	if err := each(w.add); err != nil {
		return err
	}
	empty := w.sheet == nil && len(w.held) == 0
	if empty {
		w.held, w.left = Block{Wide(Text(l.WhenEmpty).As(Faint), len(l.Printed))}, 0
	}
	if err := w.flush(); err != nil {
		return err
	}
	w.sheet.hidden = empty && b.sheets > 1
	return w.sheet.close()
}

// listWriter turns values into rows, and moves on to the next sheet when one is full.
type listWriter[T any] struct {
	List[T]
	book    *Workbook
	columns []Field[T]
	header  Row
	// left counts the rows that no open sheet has room for, and opened the sheets so far.
	left, opened int
	sheet        *sheet
	widths       []float64
	// held are the rows that are not yet written.
	held Block
}

func (w *listWriter[T]) add(value *T) error {
	r := make(Row, len(w.columns))
	for i, c := range w.columns {
		r[i] = c.value(value)
	}
	if w.held = append(w.held, r.As(Body)); len(w.held) < SampleRows {
		return nil
	}
	return w.flush()
}

func (w *listWriter[T]) flush() error {
	if w.widths == nil {
		w.fit()
	}
	for _, r := range w.held {
		if w.sheet == nil || w.sheet.written == w.book.SheetRows {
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
		sampled := slices.ContainsFunc(w.held, func(r Row) bool { return i < len(r) && r[i].kind != nothing })
		if !sampled && len(w.held) == SampleRows && c.Header.kind != numberLabel {
			width = c.most // later rows may hold anything
		}
		w.widths, limits = append(w.widths, width), append(limits, c.most)
	}
	for _, r := range append(Block{w.header}, w.held...) {
		fitColumns(w.widths, limits, r)
	}
}

func (w *listWriter[T]) nextSheet() (err error) {
	if w.sheet != nil {
		if err := w.sheet.close(); err != nil {
			return err
		}
	}
	l := Layout{Name: w.SheetName(w.opened), Widths: w.widths, Table: true, printedColumns: len(w.Printed)}
	if w.left != 0 {
		l.frozenColumns = 1 // but not through the notice of an empty list
	}
	if w.left != Uncounted {
		lines := min(w.left, w.book.SheetRows-1)
		l.rows, w.left = 1+max(lines, 1), w.left-lines
	}
	w.opened++
	if w.sheet, err = w.book.openSheet(l); err != nil {
		return err
	}
	return w.sheet.add(w.header)
}
