package exporters

import (
	"fmt"
	"strconv"
)

// address is a cell's place. A1 is column 1, row 1.
type address struct{ column, row int }

func (a address) String() string { return columnName(a.column) + strconv.Itoa(a.row) }

func (a address) left(columns int) address { return address{a.column - columns, a.row} }

func (a address) up(rows int) address { return address{a.column, a.row - rows} }

func (a address) to(end address) string { return a.String() + ":" + end.String() }

func columnName(column int) string {
	if column == 0 {
		return ""
	}
	return columnName((column-1)/26) + string(rune('A'+(column-1)%26))
}

func (a address) onRow(row int) address { return address{a.column, row} }

// fixed is a formula that does not depend on where its cell is.
func fixed(formula string) func(address) string { return func(address) string { return formula } }

// sumAbove adds the rows that are directly above a cell.
func sumAbove(rows int) func(address) string {
	return func(at address) string { return toCents("SUM(%s)", at.up(rows).to(at.up(1))) }
}

// toCents formats a formula and rounds it. Spreadsheets add in binary, and without this a
// proof that balances could show as -0.00.
func toCents(format string, args ...any) string {
	return "ROUND(" + fmt.Sprintf(format, args...) + ",2)"
}
