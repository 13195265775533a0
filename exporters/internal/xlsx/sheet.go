package xlsx

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// Layout is what must be known about a sheet before its first row is streamed.
type Layout struct {
	Name   string
	Widths []float64
	// rows is zero if it is not known.
	rows int
	// A table's first row is frozen, repeated on each printed page, and filters the rest.
	Table         bool
	frozenColumns int
	// printedColumns, if set, keeps the later columns off paper, so that the rest stay legible.
	printedColumns    int
	OnePage, Portrait bool
}

// sheet takes a worksheet's rows, from the top.
type sheet struct {
	Layout
	book    *Workbook
	stream  *excelize.StreamWriter
	written int
	// hidden keeps it off paper, while formulas and programs still find it.
	hidden bool
	// cells and values are reused for every row.
	cells  []excelize.Cell
	values []any
}

func (b *Workbook) openSheet(l Layout) (*sheet, error) {
	var err error
	if b.sheets++; b.sheets == 1 {
		err = b.file.SetSheetName(b.file.GetSheetName(0), l.Name)
	} else {
		_, err = b.file.NewSheet(l.Name)
	}
	if err != nil {
		return nil, err
	}
	// A stream begins by writing these.
	if err := errors.Join(b.pinHeader(l), b.setUpScreen(l), b.setUpPrinting(l)); err != nil {
		return nil, err
	}
	stream, err := b.file.NewStreamWriter(l.Name)
	if err != nil {
		return nil, err
	}
	// Excelize puts each width before the others, and a file should have them from left to right.
	for i, width := range slices.Backward(l.Widths) {
		if err := stream.SetColWidth(i+1, i+1, width); err != nil {
			return nil, err
		}
	}
	columns := len(l.Widths)
	return &sheet{Layout: l, book: b, stream: stream, cells: make([]excelize.Cell, columns), values: make([]any, columns)}, nil
}

func (b *Workbook) pinHeader(l Layout) error {
	if !l.Table {
		return nil
	}
	pane, corner := "bottomLeft", Address{l.frozenColumns + 1, 2}.String()
	if l.frozenColumns > 0 {
		pane = "bottomRight"
	}
	return errors.Join(
		b.file.SetPanes(l.Name, &excelize.Panes{
			Freeze: true, XSplit: l.frozenColumns, YSplit: 1, TopLeftCell: corner, ActivePane: pane,
			Selection: []excelize.Selection{{Pane: pane, ActiveCell: corner, SQRef: corner}},
		}),
		b.defineName(l, "_xlnm.Print_Titles", "$1:$1"),
	)
}

func (b *Workbook) setUpScreen(l Layout) error {
	used := "" // which leaves it to the reader to find out
	if l.rows > 0 {
		used = Address{1, 1}.To(Address{len(l.Widths), l.rows})
	}
	return errors.Join(
		b.file.SetSheetDimension(l.Name, used),
		b.file.SetSheetView(l.Name, 0, &excelize.ViewOptions{ShowGridLines: new(false)}),
	)
}

func (b *Workbook) setUpPrinting(l Layout) error {
	const usLetter, asManyAsNeeded = 1, 0
	pagesTall := asManyAsNeeded
	if l.OnePage {
		pagesTall = 1
	}
	orientation := "landscape"
	if l.Portrait {
		orientation = "portrait"
	}
	// The font ends the size, which would otherwise take in any digits that the footer begins with.
	footer := `&L&8&"Calibri,Regular"` + marginText(b.Footer) + "&R&8Page &P of &N" + b.Warning
	margins := excelize.HeaderFooterOptions{OddFooter: footer, ScaleWithDoc: new(false)}
	if l.Table {
		margins.OddHeader = "&L&12&B&A" // the sheet's name, since it has no title of its own
	}
	return errors.Join(
		b.file.SetSheetProps(l.Name, &excelize.SheetPropsOptions{FitToPage: new(true)}),
		b.file.SetPageLayout(l.Name, &excelize.PageLayoutOptions{
			Size: new(usLetter), Orientation: &orientation, FitToWidth: new(1), FitToHeight: &pagesTall,
		}),
		b.file.SetPageMargins(l.Name, &excelize.PageLayoutMarginsOptions{
			Left: new(0.4), Right: new(0.4), Top: new(0.65), Bottom: new(0.7), Header: new(0.3), Footer: new(0.3),
			Horizontally: new(true),
		}),
		b.file.SetHeaderFooter(l.Name, &margins),
	)
}

// marginText fits s into a page's margin, where 255 characters are the most and & begins a code.
func marginText(s string) string {
	const most = 90 // each may take two
	if runes := []rune(s); len(runes) > most {
		s = string(runes[:most]) + "…"
	}
	return strings.ReplaceAll(s, "&", "&&")
}

func (b *Workbook) defineName(l Layout, name, cells string) error {
	return b.file.SetDefinedName(&excelize.DefinedName{Name: name, Scope: l.Name, RefersTo: "'" + l.Name + "'!" + cells})
}

// rowsWithAName is the most rows that are written before a sheet's new file loses its name.
const rowsWithAName = 64

// add writes the next row. One with no cells is a thin gap.
func (s *sheet) add(r Row) error {
	// Excelize moves a sheet to a file once it is large, and does not say when.
	if s.written++; s.written%rowsWithAName == 0 {
		if err := s.book.scratch.unname(); err != nil {
			return err
		}
	}
	for i, c := range r {
		at := Address{i + 1, s.written}
		id, err := s.book.styleID(c.style)
		if err != nil {
			return err
		}
		out := &s.cells[i]
		*out, s.values[i] = excelize.Cell{StyleID: id}, out
		if c.kind.numeric() {
			out.Value = c.Number
		} else if c.Text != "" {
			out.Value = c.Text
		}
		if c.formula != nil {
			out.Formula = c.formula(at)
		}
		if c.merges > 0 {
			if err := s.stream.MergeCell(at.String(), Address{at.column + c.merges, at.Row}.String()); err != nil {
				return err
			}
		}
	}
	return s.stream.SetRow(Address{1, s.written}.String(), s.values[:len(r)], excelize.RowOpts{Height: r.height(s.Widths)})
}

// close sets what depends on the number of rows, which a stream writes after them.
func (s *sheet) close() error {
	file, used := s.book.file, Address{1, 1}.To(Address{len(s.Widths), s.written})
	if s.Table {
		if err := file.AutoFilter(s.Name, used, nil); err != nil {
			return err
		}
	}
	if s.hidden {
		// Excelize's own call would read every streamed sheet back into memory. With a print area, it would still print.
		file.WorkBook.Sheets.Sheet[s.book.sheets-1].State = "hidden"
		return s.stream.Flush()
	}
	printed := fmt.Sprintf("$A$1:$%s$%d", ColumnName(cmp.Or(s.printedColumns, len(s.Widths))), s.written)
	return errors.Join(
		// Identifiers are text on purpose, and Excel would flag each one that is all digits.
		file.AddIgnoredErrors(s.Name, used, excelize.IgnoredErrorsNumberStoredAsText),
		s.book.defineName(s.Layout, "_xlnm.Print_Area", printed),
		s.stream.Flush(),
	)
}
