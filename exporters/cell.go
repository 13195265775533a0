package exporters

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"payrecon/recon"
)

// cell is a value and how it is shown. The zero cell is empty.
type cell struct {
	style
	text   string
	number float64
	// formula, if set, is written with number as its cached value. It is told where the cell
	// ended up, so that a block of cells can be placed anywhere.
	formula func(at address) string
	// merges counts the cells to the right that this one covers.
	merges int
}

type row []cell

const (
	// unixEpochSerial is the number that a spreadsheet gives to 1970-01-01.
	unixEpochSerial = 25569
	secondsPerDay   = 24 * 60 * 60
	// maxShortText is the most that older versions of Excel show in the Text format, before ####.
	maxShortText = 255
)

func text[T ~string](s T) cell {
	switch {
	case s == "":
		return cell{}
	case len(s) <= maxShortText:
		return cell{style: style{kind: shortText}, text: string(s)}
	default:
		return cell{style: style{kind: longText}, text: withinCellLimit(string(s))}
	}
}

func textf(format string, args ...any) cell { return text(fmt.Sprintf(format, args...)) }

// capitalized shows one of recon's codes as a word: before_start becomes "Before start".
func capitalized[T ~string](code T) cell {
	if code == "" {
		return cell{}
	}
	return text(strings.ToUpper(string(code[:1])) + inWords(code[1:]))
}

func inWords[T ~string](code T) string { return strings.ReplaceAll(string(code), "_", " ") }

func yesOrNo(yes bool) cell {
	if yes {
		return text("Yes")
	}
	return text("No")
}

func money(amount recon.Cents) cell {
	return cell{style: style{kind: dollars}, number: float64(amount) / 100}
}

func count(n int) cell { return cell{style: style{kind: wholeNumber}, number: float64(n)} }

func date(day recon.Date) cell {
	if day == 0 {
		return cell{}
	}
	return cell{style: style{kind: calendarDay}, number: float64(day + unixEpochSerial)}
}

// clock shows t as a clock in its own zone would.
func clock(t time.Time) cell {
	if t.IsZero() {
		return cell{}
	}
	_, offset := t.Zone()
	// A binary fraction of a day can fall just short of 05:30, which then shows as 05:29.
	const nudge = 0.001
	seconds := float64(t.Unix()+int64(offset)) + nudge
	return cell{style: style{kind: dayAndTime}, number: seconds/secondsPerDay + unixEpochSerial}
}

func (c cell) as(l look) cell {
	c.look = l
	return c
}

func (c cell) across(columns int) cell {
	c.merges = columns - 1
	return c
}

func (c cell) from(formula func(at address) string) cell {
	c.formula = formula
	return c
}

// as gives its look to each cell that has none of its own.
func (r row) as(l look) row {
	for i := range r {
		if r[i].look == plain {
			r[i].look = l
		}
	}
	return r
}

// withinCellLimit ends a text that no cell can hold with a notice. Excelize would cut it silently.
func withinCellLimit(s string) string {
	const notice = " [Too long for a cell. The JSON report has the whole text.]"
	if len(s) <= excelize.TotalCellChars {
		return s
	}
	units := utf16.Encode([]rune(s))
	if len(units) <= excelize.TotalCellChars {
		return s
	}
	return string(utf16.Decode(units[:excelize.TotalCellChars-len(notice)])) + notice
}
