package xlsx

import (
	"fmt"
	"strconv"
	"time"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"payrecon/recon"
)

// Cell is a value and how it is shown. The zero cell is empty.
type Cell struct {
	style
	Text   string
	Number float64
	// formula, if set, is written with number as its cached value. It is told where the cell
	// ended up, so that a block of cells can be placed anywhere.
	formula func(at Address) string
	// merges counts the cells to the right that this one covers.
	merges int
}

// Row is cells from the left.
type Row []Cell

const (
	// unixEpochSerial is the number that a spreadsheet gives to 1970-01-01.
	unixEpochSerial = 25569
	secondsPerDay   = 24 * 60 * 60
	// maxShortText is the most that older versions of Excel show in the Text format, before ####.
	maxShortText = 255
)

// Text is never taken for a number or a formula.
func Text[T ~string](s T) Cell {
	switch {
	case s == "":
		return Cell{}
	case len(s) <= maxShortText:
		return Cell{style: style{kind: shortText}, Text: string(s)}
	default:
		return Cell{style: style{kind: longText}, Text: withinCellLimit(string(s))}
	}
}

// Textf formats a text.
func Textf(format string, args ...any) Cell { return Text(fmt.Sprintf(format, args...)) }

// Money is an amount in dollars.
func Money(amount recon.Cents) Cell {
	return Cell{style: style{kind: dollars}, Number: float64(amount) / 100}
}

// Count is a whole number.
func Count(n int) Cell { return Cell{style: style{kind: wholeNumber}, Number: float64(n)} }

// Date is empty for no date.
func Date(day recon.Date) Cell {
	if day == 0 {
		return Cell{}
	}
	return Cell{style: style{kind: calendarDay}, Number: float64(day + unixEpochSerial)}
}

// Clock shows t as a clock in its own zone would.
func Clock(t time.Time) Cell {
	if t.IsZero() {
		return Cell{}
	}
	_, offset := t.Zone()
	// A binary fraction of a day can fall just short of 05:30, which then shows as 05:29.
	const nudge = 0.001
	seconds := float64(t.Unix()+int64(offset)) + nudge
	return Cell{style: style{kind: dayAndTime}, Number: seconds/secondsPerDay + unixEpochSerial}
}

// As gives the cell a look.
func (c Cell) As(l Look) Cell {
	c.look = l
	return c
}

func (c Cell) across(columns int) Cell {
	c.merges = columns - 1
	return c
}

// From gives the cell a formula.
func (c Cell) From(formula func(at Address) string) Cell {
	c.formula = formula
	return c
}

// As gives its look to each cell that has none of its own.
func (r Row) As(l Look) Row {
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

// Address is a cell's place. A1 is column 1, row 1.
type Address struct{ column, Row int }

// At is the address of a column and a row.
func At(column, row int) Address { return Address{column, row} }

func (a Address) String() string { return ColumnName(a.column) + strconv.Itoa(a.Row) }

// Left is so many columns before.
func (a Address) Left(columns int) Address { return Address{a.column - columns, a.Row} }

// Up is so many rows above.
func (a Address) Up(rows int) Address { return Address{a.column, a.Row - rows} }

// To names the cells from a to end.
func (a Address) To(end Address) string { return a.String() + ":" + end.String() }

// ColumnName gives the letters of a column.
func ColumnName(column int) string {
	if column == 0 {
		return ""
	}
	return ColumnName((column-1)/26) + string(rune('A'+(column-1)%26))
}

// OnRow is in the same column.
func (a Address) OnRow(row int) Address { return Address{a.column, row} }

// Fixed is a formula that does not depend on where its cell is.
func Fixed(formula string) func(Address) string { return func(Address) string { return formula } }

// SumAbove adds the rows that are directly above a cell.
func SumAbove(rows int) func(Address) string {
	return func(at Address) string { return ToCents("SUM(%s)", at.Up(rows).To(at.Up(1))) }
}

// ToCents formats a formula and rounds it. Spreadsheets add in binary, and without this a
// proof that balances could show as -0.00.
func ToCents(format string, args ...any) string {
	return "ROUND(" + fmt.Sprintf(format, args...) + ",2)"
}
