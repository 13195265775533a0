package sheet

import (
	"strings"
	"unicode"

	"payrecon/jobs/internal/wire/xlsx"
)

// grid is the cells of one text file or one sheet.
type grid interface {
	// next returns the next record that is not blank, or io.EOF. Its cells last until the next call.
	next() (record, error)
	// expect gives the header's cells.
	expect(header []cell)
}

// record is one row of cells, not yet understood.
type record struct {
	line  int
	cells []cell
	// damage says why the cells cannot be trusted.
	damage string
	// openEnded is set when the file stops in the last cell, with nothing to show that it is whole.
	openEnded bool
	// hidden is set for a sheet's row that is hidden or filtered out.
	hidden bool
}

// cell is one value, without the space around it.
type cell struct {
	text string
	// kind is always text in delimited text.
	kind xlsx.Kind
	// merged is set when the value is that of the cell above.
	merged bool
}

func (c cell) isFilled() bool { return c.text != "" }

// at returns the cell at index, or an empty one when there is none.
func (r *record) at(index int) cell {
	if index < 0 || index >= len(r.cells) {
		return cell{}
	}
	return r.cells[index]
}

// filled counts the cells that hold something.
func (r *record) filled() int {
	count := 0
	for _, c := range r.cells {
		if c.text != "" {
			count++
		}
	}
	return count
}

func (r *record) text() string {
	var text strings.Builder
	for _, c := range r.cells {
		text.WriteString(c.text + " ")
	}
	return text.String()
}

// wording is the record's letters alone, so that a title is the same whatever its page or date.
func (r *record) wording() string { return only(r.text(), unicode.IsLetter) }
