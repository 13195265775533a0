package xlsx

import (
	"math"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// A spreadsheet does not fit columns to their contents on opening, nor rows that have merged
// cells, so both are estimated here. Widths are in digits, and err on the wide side.
const (
	unitPoints  = 10.5 // the digits are those of an 11-point font
	cellPadding = 2.5
	boldFactor  = 1.06
	lineSpacing = 1.3
	rowPadding  = 5 // points
)

// fitColumns widens each column to hold its cells on one line, but not past its limit.
func fitColumns(widths, limits []float64, r Row) {
	for i, c := range r {
		if c.merges == 0 && c.kind != nothing {
			widths[i] = max(widths[i], min(c.width(), limits[i]))
		}
	}
}

// width is what the cell needs to be on one line or, as a header, to break only between words.
func (c Cell) width() float64 {
	var digits float64
	switch {
	case c.kind == calendarDay || c.kind == dayAndTime:
		digits = textWidth(strings.ReplaceAll(numberFormats[c.kind], "m", "0"))
	case c.kind.numeric():
		whole := len(strconv.FormatFloat(c.Number, 'f', 0, 64))
		digits = float64(whole) + float64(whole/3)/2
		if c.kind == dollars {
			digits += textWidth(".00")
		}
	case c.look == FilterHeader || c.kind == numberLabel:
		for word := range strings.FieldsSeq(c.Text) {
			digits = max(digits, textWidth(word))
		}
	default:
		for line := range strings.SplitSeq(c.Text, "\n") {
			digits = max(digits, textWidth(line))
		}
	}
	return math.Ceil(digits*c.look.scale() + cellPadding)
}

func (l Look) scale() float64 {
	if appearances[l].bold {
		return boldFactor * l.points() / unitPoints
	}
	return l.points() / unitPoints
}

// height is what the row needs to show every line of its text, in points.
func (r Row) height(widths []float64) float64 {
	const gap = 3 // for a row with no cells
	tallest := float64(gap)
	for i, c := range r {
		lines := 1
		if c.Text != "" {
			room := -cellPadding
			for _, width := range widths[i : i+c.merges+1] {
				room += width
			}
			lines = wrappedLines(c.Text, room/c.look.scale())
		}
		tallest = max(tallest, float64(lines+appearances[c.look].spareLines)*c.look.points()*lineSpacing)
	}
	return min(math.Ceil(tallest)+rowPadding, excelize.MaxRowHeight)
}

// wrappedLines counts the lines that s takes when it is wrapped between words.
func wrappedLines(s string, room float64) int {
	lines := 0
	for paragraph := range strings.SplitSeq(s, "\n") {
		lines++
		used := 0.0
		for word := range strings.SplitSeq(paragraph, " ") {
			width := textWidth(word)
			if used > 0 && used+width > room {
				lines, used = lines+1, 0
			}
			for used += width; used > room; used -= room {
				lines++
			}
			used += runeWidth(' ')
		}
	}
	return lines
}

func textWidth(s string) (width float64) {
	for _, r := range s {
		width += runeWidth(r)
	}
	return width
}

// runeWidth follows Calibri, roughly.
func runeWidth(r rune) float64 {
	const firstEastAsian = 0x2E80
	switch r {
	case ' ', '.', ',', ':', ';', '\'', 'i', 'j', 'l', 'I':
		return 0.5
	case '-', '(', ')', 'f', 'r', 't':
		return 0.75
	case 'm', 'w', 'M', 'W', '@', '%':
		return 1.75
	}
	switch {
	case r >= firstEastAsian:
		return 2
	case 'A' <= r && r <= 'Z', r > '~':
		return 1.25
	default:
		return 1
	}
}
