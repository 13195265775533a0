package sheet

import (
	"strconv"
	"strings"
	"unicode"
)

// grid is the cells of one text file or one sheet.
type grid interface {
	// next returns the next record that is not blank, or io.EOF. Its cells last until the next call.
	next() (record, error)
	// expect tells how many cells the header has.
	expect(width int)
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
	kind cellKind
}

// cellKind is how a workbook stores a cell. In delimited text, every cell is text.
type cellKind uint8

const (
	textCell   cellKind = iota
	numberCell          // a binary float, in Go's syntax
	dateCell            // a number shown as a date, rewritten as ISO 8601
	errorCell           // #REF! and the like, or a formula whose value was not saved
)

// at returns the cell at index, or an empty one when there is none.
func (r record) at(index int) cell {
	if index < 0 || index >= len(r.cells) {
		return cell{}
	}
	return r.cells[index]
}

// filled counts the cells that hold something.
func (r record) filled() int {
	count := 0
	for _, c := range r.cells {
		if c.text != "" {
			count++
		}
	}
	return count
}

// trim removes space, and the invisible marks that pasting and joining files leave behind.
func trim(text string) string {
	if text == "" || isGraphicASCII(text[0]) && isGraphicASCII(text[len(text)-1]) {
		return text
	}
	return strings.TrimFunc(text, func(r rune) bool {
		const dosEndOfFile = 0x1a
		return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || r == dosEndOfFile
	})
}

func isGraphicASCII(b byte) bool { return ' ' < b && b <= '~' }

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isLetter(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' }

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

func allDigits(text string) bool {
	digits, rest := cutWhile(text, isDigit)
	return digits != "" && rest == ""
}

// cutWhile splits text after its leading run of matching bytes.
func cutWhile(text string, matches func(byte) bool) (run, rest string) {
	end := 0
	for end < len(text) && matches(text[end]) {
		end++
	}
	return text[:end], text[end:]
}

// isAnyOf reports whether text is one of the ASCII words, in any case.
func isAnyOf(text string, words ...string) bool {
	for _, word := range words {
		if len(text) == len(word) && strings.EqualFold(text, word) {
			return true
		}
	}
	return false
}

// quote gives a value for a message. With columns mixed up, any cell could hold an account number,
// so the digits are masked in whatever looks like one.
func quote(text string) string {
	const longest = 40
	if runes := []rune(text); len(runes) > longest {
		text = string(runes[:longest]) + "…"
	}
	if mayHoldAccount(text) {
		text = strings.Map(func(r rune) rune {
			if unicode.IsDigit(r) {
				return '#'
			}
			return r
		}, text)
	}
	return strconv.Quote(text)
}

func mayHoldAccount(text string) bool {
	digits, run, longestRun := 0, 0, 0
	for i := range len(text) {
		if isDigit(text[i]) {
			digits, run = digits+1, run+1
			longestRun = max(longestRun, run)
		} else {
			run = 0
		}
	}
	isISODate := len(text) == 10 && strings.HasPrefix(text, "20") && text[4] == '-' && text[7] == '-'
	return longestRun >= 6 || digits >= 4 && !isISODate && !strings.ContainsAny(text, ".,/:$")
}
