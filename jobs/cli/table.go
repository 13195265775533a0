package cli

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/spf13/cobra"

	"payrecon/jobs/cli/internal/app"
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

// rowsPerBlock is how many rows are lined up together, so that a long list needs little memory.
const rowsPerBlock = 5000

// listing streams a list as a table or as a JSON array.
type listing struct {
	asJSON bool
	out    *bufio.Writer
	table  table
	rows   int
	err    error
}

func (p *program) listing(asJSON bool, headings ...any) *listing {
	l := &listing{asJSON: asJSON, out: bufio.NewWriter(p.Stdout)}
	if l.table = newTable(l.out); !asJSON {
		l.table.row(headings...)
	}
	return l
}

// listCommand makes a command that prints what fill adds, under these headings or as JSON.
func (p *program) listCommand(use, short string, headings []any, fill func(context.Context, *app.App, *listing) error) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{Use: use, Short: short, Args: noArgument, RunE: p.inApp(func(ctx context.Context, a *app.App, _ []string) error {
		out := p.listing(asJSON, headings...)
		return out.end(fill(ctx, a, out))
	})}
	addJSON(cmd, &asJSON)
	return cmd
}

// add takes one entry in both its forms.
func (l *listing) add(value any, cells ...any) {
	if l.rows++; l.err != nil {
		return
	}
	if !l.asJSON {
		if l.table.row(cells...); l.rows%rowsPerBlock == 0 {
			l.err = l.table.Flush()
		}
		return
	}
	lead := ",\n  "
	if l.rows == 1 {
		lead = "[\n  "
	}
	row := bytes.NewBufferString(lead)
	if l.err = newJSONEncoder(row).Encode(value); l.err == nil {
		_, l.err = l.out.Write(bytes.TrimSuffix(row.Bytes(), []byte("\n")))
	}
}

// end finishes the list, unless err cut it short: half an array must not read as a whole one.
func (l *listing) end(err error) error {
	if err = errors.Join(err, l.err); err != nil {
		return err
	}
	switch {
	case !l.asJSON:
		err = l.table.Flush()
	case l.rows == 0:
		_, err = l.out.WriteString("[]\n")
	default:
		_, err = l.out.WriteString("\n]\n")
	}
	return errors.Join(err, l.out.Flush())
}
