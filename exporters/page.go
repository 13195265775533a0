package exporters

import (
	"math"
	"slices"
)

// page is a sheet that is small enough to be put together in memory, from blocks.
type page struct {
	// The layout's widths are the least. Columns grow to fit their contents, up to maxPageColumn.
	layout
	content block
	chart   *chart
}

// headingRows is the height of the heading that a page begins with.
const headingRows = 2

const maxPageColumn = 72

// A printed page is this many points inside its margins.
const paperWidth, paperHeight, pointsPerDigit = 734, 505, 5.4

func (p page) write(b *workbook) error {
	p.rows, p.widths = len(p.content), slices.Clone(p.widths)
	limits := slices.Repeat([]float64{maxPageColumn}, len(p.widths))
	for _, r := range p.content {
		fitColumns(p.widths, limits, r)
	}
	sheet, err := b.openSheet(p.layout)
	if err != nil {
		return err
	}
	for _, r := range p.content {
		if err := sheet.add(r); err != nil {
			return err
		}
	}
	for _, row := range p.breaks() {
		if err := sheet.stream.InsertPageBreak(address{1, row}.String()); err != nil {
			return err
		}
	}
	if p.chart != nil {
		if err := p.chart.addTo(sheet); err != nil {
			return err
		}
	}
	return sheet.close()
}

// breaks are the rows that begin a printed page, so that a table which fits on one is not split.
func (p page) breaks() (rows []int) {
	var width, used, table float64
	for _, digits := range p.widths {
		width += digits * pointsPerDigit
	}
	room, begins := paperHeight*max(1, width/paperWidth), 0
	for i, r := range p.content {
		table += r.height(p.widths)
		if next := p.content[i+1:]; len(next) > 0 && (len(next[0]) == 0 || next[0][0].look != subtitle) {
			continue
		}
		// The first table stays with the heading, however long it is.
		if used+table > room && begins > headingRows+1 {
			rows, used = append(rows, begins+1), 0
		}
		used, table, begins = math.Mod(used+table, room), 0, i+1
	}
	return rows
}

// block is some rows that belong together, such as a table or a banner.
type block []row

// stack puts blocks under each other with a gap between them, and leaves out empty ones.
func stack(blocks ...block) block {
	var stacked block
	for _, b := range blocks {
		if len(stacked) > 0 && len(b) > 0 {
			stacked = append(stacked, nil)
		}
		stacked = append(stacked, b...)
	}
	return stacked
}

// beside puts right next to left, after so many columns.
func beside(left, right block, columns int) block {
	joined := make(block, max(len(left), len(right)))
	for i := range joined {
		joined[i] = make(row, columns)
		if i < len(left) {
			copy(joined[i], left[i])
		}
		if i < len(right) {
			joined[i] = append(joined[i], right[i]...)
		}
	}
	return joined
}

// wide is a row of one cell that spans so many columns.
func wide(c cell, columns int) row {
	r := make(row, columns)
	r[0] = c.across(columns)
	return r.as(c.look)
}

// overNumbers is the header of a column of numbers.
func overNumbers(label string) cell { return cell{style: style{kind: numberLabel}, text: label} }
