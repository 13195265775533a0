package pg

import (
	"cmp"
	"context"
	"database/sql/driver"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Many rows travel as one text. Through database/sql, each of their values would cost more than PostgreSQL takes to store it.

// CopyIn writes one row for each of values with a COPY. row may reuse what it returns.
func CopyIn[T any](ctx context.Context, t *Tx, name QueryName, values []T, row func(*T) Columns) (err error) {
	if len(values) == 0 {
		return nil
	}
	var text []byte
	for i := range values {
		for _, value := range row(&values[i]) {
			if text, err = copyForm.append(text, value); err != nil {
				return name.failed(err)
			}
			text = append(text, '\t')
		}
		if text[len(text)-1] = '\n'; i == sampledRows {
			text = append(make([]byte, 0, min(len(text)*len(values)/sampledRows, mostGuessed)), text...)
		}
	}
	return t.behind.do(func() error {
		_, err := t.tx.ExecContext(ctx, name.SQL(), copyRows(text[:len(text)-1]))
		return name.failed(err)
	})
}

// The room for all rows is guessed from the first few.
const (
	sampledRows = 16
	mostGuessed = 8 << 20
)

// Transpose turns rows into one array for each column, for a statement that unnests them.
func Transpose(rows []Columns) Columns {
	arrays := make(Columns, len(rows[0]))
	for i := range arrays {
		arrays[i] = column{rows, i}
	}
	return arrays
}

type column struct {
	rows []Columns
	at   int
}

func (c column) Value() (_ driver.Value, err error) {
	text := append(make([]byte, 0, 8*len(c.rows)), '{')
	for _, row := range c.rows {
		if text, err = arrayForm.append(text, row[c.at]); err != nil {
			return nil, err
		}
		text = append(text, ',')
	}
	text[len(text)-1] = '}'
	return string(text), nil
}

// textForm is how PostgreSQL reads values among others.
type textForm struct {
	null, quote string
	escaper     *strings.Replacer
}

var (
	copyForm  = textForm{`\N`, "", strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`)}
	arrayForm = textForm{"NULL", `"`, strings.NewReplacer(`\`, `\\`, `"`, `\"`)}
)

func (f *textForm) append(text []byte, value any) ([]byte, error) {
	switch value := value.(type) {
	case nil:
		return append(text, f.null...), nil
	case int64:
		return strconv.AppendInt(text, value, 10), nil
	case *int64:
		return strconv.AppendInt(text, *value, 10), nil
	case bool:
		return strconv.AppendBool(text, value), nil
	case string:
		return f.appendString(text, value), nil
	case *string:
		return f.appendString(text, *value), nil
	case time.Time:
		return value.UTC().AppendFormat(text, time.RFC3339Nano), nil
	case OptionalTime:
		if time.Time(value).IsZero() {
			return append(text, f.null...), nil
		}
		return time.Time(value).UTC().AppendFormat(text, time.RFC3339Nano), nil
	case []byte:
		return append(hex.AppendEncode(append(append(text, f.quote...), `\\x`...), value), f.quote...), nil
	}
	plain, err := driver.DefaultParameterConverter.ConvertValue(value)
	if _, isFloat := plain.(float64); err != nil || isFloat {
		return nil, cmp.Or(err, fmt.Errorf("a %T is never stored", value))
	}
	return f.append(text, plain)
}

func (f *textForm) appendString(text []byte, value string) []byte {
	return append(append(append(text, f.quote...), f.escaper.Replace(value)...), f.quote...)
}
