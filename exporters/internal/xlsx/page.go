package xlsx

import (
	"math"
	"slices"
)

// Page is a sheet that is small enough to be put together in memory, from blocks.
type Page struct {
	// The layout's widths are the least. Columns grow to fit their contents, up to maxPageColumn.
	Layout
	Content Block
	Chart   *Chart
}

// HeadingRows is the height of the heading that a page begins with.
const HeadingRows = 2

const maxPageColumn = 72

// A printed page is this many points inside its margins.
const (
	PaperWidth, paperHeight       = 734, 505
	portraitWidth, portraitHeight = 554, 694
	PointsPerDigit                = 5.4
)

// Write adds the page to a workbook.
func (p Page) Write(b *Workbook) error {
	p.rows, p.Widths = len(p.Content), slices.Clone(p.Widths)
	limits := slices.Repeat([]float64{maxPageColumn}, len(p.Widths))
	for _, r := range p.Content {
		fitColumns(p.Widths, limits, r)
	}
	sheet, err := b.openSheet(p.Layout)
	if err != nil {
		return err
	}
	for _, r := range p.Content {
		if err := sheet.add(r); err != nil {
			return err
		}
	}
	for _, row := range p.breaks() {
		if err := sheet.stream.InsertPageBreak(Address{1, row}.String()); err != nil {
			return err
		}
	}
	if p.Chart != nil {
		if err := p.Chart.addTo(sheet); err != nil {
			return err
		}
	}
	return sheet.close()
}

// breaks are the rows that begin a printed page, so that a table which fits on one is not split.
func (p Page) breaks() (rows []int) {
	if p.OnePage {
		return nil
	}
	var width, used, table float64
	for _, digits := range p.Widths {
		width += digits * PointsPerDigit
	}
	room, begins := paperHeight*max(1, width/PaperWidth), 0
	if p.Portrait {
		room = portraitHeight * max(1, width/portraitWidth)
	}
	for i, r := range p.Content {
		table += r.height(p.Widths)
		if next := p.Content[i+1:]; len(next) > 0 && (len(next[0]) == 0 || next[0][0].look != Subtitle) {
			continue
		}
		// The first table stays with the heading, however long it is.
		if used+table > room && begins > HeadingRows+1 {
			rows, used = append(rows, begins+1), 0
		}
		used, table, begins = math.Mod(used+table, room), 0, i+1
	}
	return rows
}

// Block is some rows that belong together, such as a table or a banner.
type Block []Row

// Stack puts blocks under each other with a gap between them, and leaves out empty ones.
func Stack(blocks ...Block) Block {
	var stacked Block
	for _, b := range blocks {
		if len(stacked) > 0 && len(b) > 0 {
			stacked = append(stacked, nil)
		}
		stacked = append(stacked, b...)
	}
	return stacked
}

// Beside puts right next to left, after so many columns.
func Beside(left, right Block, columns int) Block {
	joined := make(Block, max(len(left), len(right)))
	for i := range joined {
		joined[i] = make(Row, columns)
		if i < len(left) {
			copy(joined[i], left[i])
		}
		if i < len(right) {
			joined[i] = append(joined[i], right[i]...)
		}
	}
	return joined
}

// Wide is a row of one cell that spans so many columns.
func Wide(c Cell, columns int) Row {
	r := make(Row, columns)
	r[0] = c.across(columns)
	return r.As(c.look)
}

// OverNumbers is the header of a column of numbers.
func OverNumbers(label string) Cell { return Cell{style: style{kind: numberLabel}, Text: label} }
