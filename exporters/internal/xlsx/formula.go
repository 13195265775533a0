package xlsx

import (
	"fmt"
	"strconv"
)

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
