package store

import (
	"database/sql"
	"database/sql/driver"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/lib/pq"

	"payrecon/recon"
)

// date travels as text, so that the session's time zone cannot move it. Zero is NULL.
type date recon.Date

func (d date) Value() (driver.Value, error) {
	if d == 0 {
		return nil, nil
	}
	return recon.Date(d).String(), nil
}

func (d *date) Scan(src any) error {
	var t optionalTime
	if err := t.Scan(src); err != nil || src == nil {
		*d = 0
		return err
	}
	*d = date(recon.DateOf(time.Time(t)))
	return nil
}

// optionalTime is NULL when it is zero.
type optionalTime time.Time

func (t optionalTime) Value() (driver.Value, error) {
	return sql.NullTime{Time: time.Time(t), Valid: !time.Time(t).IsZero()}.Value()
}

func (t *optionalTime) Scan(src any) error {
	at, isTime := src.(time.Time)
	if !isTime && src != nil {
		return fmt.Errorf("%T is not a time", src)
	}
	*t = optionalTime(at)
	return nil
}

// digest is kept in a uuid column, which is PostgreSQL's leanest type of 16 bytes.
type digest recon.Digest

func (d digest) Value() (driver.Value, error) { return recon.Digest(d).String(), nil }
func (d *digest) Scan(src any) error          { return (*uuid.UUID)(d).Scan(src) }

// words is a short list kept as one text.
type words[T ~string] struct{ list *[]T }

func (w words[T]) Value() (driver.Value, error) { return strings.Join(texts(*w.list), ","), nil }

func (w words[T]) Scan(src any) error {
	text, isText := src.(string)
	if !isText {
		return fmt.Errorf("%T is not text", src)
	}
	*w.list = nil
	for word := range strings.SplitSeq(text, ",") {
		if word != "" {
			*w.list = append(*w.list, T(word))
		}
	}
	return nil
}

func texts[T ~string](values []T) pq.StringArray {
	return arrayOf(values, func(value *T) string { return string(*value) })
}

func numbers[T ~int64](values []T) pq.Int64Array {
	return arrayOf(values, func(value *T) int64 { return int64(*value) })
}

// arrayOf takes one column out of a list of rows. It is never nil, which would be NULL.
func arrayOf[T, Column any](values []T, column func(*T) Column) []Column {
	array := make([]Column, len(values))
	for i := range values {
		array[i] = column(&values[i])
	}
	return array
}

// storable makes text that came from outside fit a text column.
func storable(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "\uFFFD"), "\uFFFD")
}

func dates(days []recon.Date) pq.StringArray {
	return arrayOf(days, func(day *recon.Date) string { return day.String() })
}
