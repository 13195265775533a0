package exporters

import (
	"fmt"
	"slices"

	"payrecon/recon"
)

// list is a section of the report as a sheet, or as several when one cannot hold it.
type list struct {
	name    string
	section recon.Section
	// printed are the columns that go on paper. The details follow them on screen.
	printed, details []column
	whenEmpty        string
}

// column is one value of each line.
type column struct {
	header cell
	// The column is fitted to its contents between these widths. Longer text wraps.
	least, most float64
	value       func(*recon.Line) cell
}

// sampleRows is how many rows are held back to fit the columns to, since a streamed sheet
// needs its widths first.
const sampleRows = 1000

// part is one of a list's sheets, with the number of lines on it.
type part struct {
	name  string
	lines int
}

// parts divides the list among sheets. There is always one.
func (l list) parts(b *workbook) []part {
	lines, perSheet := b.Lines[l.section], b.sheetRows-1
	parts := []part{{l.name, min(lines, perSheet)}}
	for rest := lines - perSheet; rest > 0; rest -= perSheet {
		parts = append(parts, part{fmt.Sprintf("%s %d", l.name, len(parts)+1), min(rest, perSheet)})
	}
	return parts
}

func (l list) addTo(b *workbook) error {
	w := listWriter{list: l, book: b, columns: slices.Concat(l.printed, l.details), parts: l.parts(b)}
	for _, c := range w.columns {
		w.header = append(w.header, c.header.as(filterHeader))
	}
	if err := b.each(l.section, w.add); err != nil {
		return err
	}
	if b.Lines[l.section] == 0 {
		w.held = block{w.emptyNotice()}
	}
	if err := w.flush(); err != nil {
		return err
	}
	return w.sheet.close()
}

// listWriter turns lines into rows, and moves on to the next sheet when one is full.
type listWriter struct {
	list
	book    *workbook
	columns []column
	header  row
	// parts are the sheets that are not yet open.
	parts  []part
	sheet  *sheet
	widths []float64
	// held are the rows that are not yet written.
	held block
}

func (w *listWriter) add(line *recon.Line) error {
	r := make(row, len(w.columns))
	for i, c := range w.columns {
		r[i] = c.value(line)
	}
	if w.held = append(w.held, r.as(body)); len(w.held) < sampleRows {
		return nil
	}
	return w.flush()
}

func (w *listWriter) flush() error {
	if w.widths == nil {
		w.fit()
	}
	for _, r := range w.held {
		if w.sheet == nil || w.sheet.written == w.sheet.rows && len(w.parts) > 0 {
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

func (w *listWriter) fit() {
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

func (w *listWriter) nextSheet() (err error) {
	if w.sheet != nil {
		if err := w.sheet.close(); err != nil {
			return err
		}
	}
	next := w.parts[0]
	w.parts = w.parts[1:]
	w.sheet, err = w.book.openSheet(layout{
		name: next.name, widths: w.widths, rows: 1 + max(next.lines, 1),
		headerRow: 1, filteredRows: next.lines, frozenColumns: min(next.lines, 1), printedColumns: len(w.printed),
	})
	if err != nil {
		return err
	}
	return w.sheet.add(w.header)
}

func (w *listWriter) emptyNotice() row {
	notice := w.whenEmpty
	if !w.book.Complete {
		notice += " This report is incomplete, so that may change: see the Summary."
	}
	return wide(text(notice).as(faint), len(w.printed))
}
