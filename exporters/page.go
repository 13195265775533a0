package exporters

import "slices"

// page is a sheet that is small enough to be put together in memory, from blocks.
type page struct {
	// The layout's widths are the least. Columns grow to fit their contents, up to maxPageColumn.
	layout
	content block
}

const maxPageColumn = 80

func (p page) addTo(b *workbook, _ source) error {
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
	return sheet.close()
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
