package cli

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"

	"payrecon/recon"
)

// table lines up its rows.
type table struct {
	out     io.Writer
	lined   *strings.Builder
	columns *tabwriter.Writer
}

func newTable(out io.Writer) table {
	lined := new(strings.Builder)
	return table{out, lined, tabwriter.NewWriter(lined, 0, 0, 2, ' ', 0)}
}

// Flush prints the rows. Empty cells keep their columns in line, and so are trimmed only now.
func (t table) Flush() error {
	defer t.lined.Reset()
	if err := t.columns.Flush(); err != nil {
		return err
	}
	for line := range strings.Lines(t.lined.String()) {
		if _, err := fmt.Fprintln(t.out, strings.TrimRight(line, " \n")); err != nil {
			return err
		}
	}
	return nil
}

// row keeps other people's text from moving the cursor or starting a line.
func (t table) row(cells ...any) {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		texts[i] = strings.Map(func(r rune) rune {
			if unicode.IsControl(r) {
				return ' '
			}
			return r
		}, fmt.Sprint(cell))
	}
	fmt.Fprintln(t.columns, strings.Join(texts, "\t"))
}

// fields adds a row for each name that has a value.
func (t table) fields(fields [][2]string) {
	for _, field := range fields {
		if field[1] != "" {
			t.row(field[0], field[1])
		}
	}
}

// moments adds a timeline, after a blank row.
func (t table) moments(moments []recon.Moment) {
	for i, moment := range moments {
		if i == 0 {
			t.row()
		}
		if moment.Actor != "" {
			moment.Text = strings.TrimPrefix(moment.Text+", by "+string(moment.Actor), ", ")
		}
		t.row(clock(moment.At, moment.At.Location()), moment.Kind, moment.Text)
	}
}
