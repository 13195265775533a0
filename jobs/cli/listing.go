package cli

import (
	"bufio"
	"bytes"
	"errors"
)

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
