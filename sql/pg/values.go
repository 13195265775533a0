package pg

import (
	"bytes"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/lib/pq"

	"payrecon/recon"
)

// Date travels as text, so that the session's time zone cannot move it. Zero is NULL.
type Date recon.Date

// Value implements [driver.Valuer].
func (d Date) Value() (driver.Value, error) {
	if d == 0 {
		return nil, nil
	}
	return recon.Date(d).String(), nil
}

// Scan implements [sql.Scanner].
func (d *Date) Scan(src any) error {
	var t OptionalTime
	if err := t.Scan(src); err != nil || src == nil {
		*d = 0
		return err
	}
	*d = Date(recon.DateOf(time.Time(t)))
	return nil
}

// OptionalTime is NULL when it is zero.
type OptionalTime time.Time

// Value implements [driver.Valuer].
func (t OptionalTime) Value() (driver.Value, error) {
	return sql.NullTime{Time: time.Time(t), Valid: !time.Time(t).IsZero()}.Value()
}

// Scan implements [sql.Scanner].
func (t *OptionalTime) Scan(src any) error {
	var at sql.NullTime
	err := at.Scan(src)
	*t = OptionalTime(at.Time)
	return err
}

// Digest is kept in a uuid column, which is PostgreSQL's leanest type of 16 bytes.
type Digest recon.Digest

// Value implements [driver.Valuer].
func (d Digest) Value() (driver.Value, error) { return recon.Digest(d).String(), nil }

// Scan implements [sql.Scanner].
func (d *Digest) Scan(src any) error { return (*uuid.UUID)(d).Scan(src) }

type wordList[T ~string] struct{ list *[]T }

// Words keeps a short list as one text. It is for reading and for writing alike.
func Words[T ~string](list *[]T) sql.Scanner { return wordList[T]{list} }

func (w wordList[T]) Value() (driver.Value, error) { return strings.Join(Texts(*w.list), ","), nil }

func (w wordList[T]) Scan(src any) error {
	text, isText := src.(string)
	if !isText {
		return fmt.Errorf("%T is not text", src)
	}
	*w.list = nil
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' }) {
		*w.list = append(*w.list, T(word))
	}
	return nil
}

type jsonValue[T any] struct{ value *T }

// JSON reads a column of JSON afresh into value.
func JSON[T any](value *T) sql.Scanner { return jsonValue[T]{value} }

func (j jsonValue[T]) Scan(src any) error {
	*j.value = *new(T)
	if text, isText := src.(string); isText {
		return json.Unmarshal([]byte(text), j.value)
	}
	raw, _ := src.([]byte)
	return json.Unmarshal(raw, j.value)
}

// Texts is a text[].
func Texts[T ~string](values []T) pq.StringArray {
	return ArrayOf(values, func(value *T) string { return string(*value) })
}

// Numbers is a bigint[].
func Numbers[T ~int64](values []T) pq.Int64Array {
	return ArrayOf(values, func(value *T) int64 { return int64(*value) })
}

// Blobs is a bytea[].
func Blobs(values [][]byte) pq.ByteaArray { return append(pq.ByteaArray{}, values...) }

// ArrayOf takes one column out of a list of rows. It is never nil, which would be NULL.
func ArrayOf[T, Column any](values []T, column func(*T) Column) []Column {
	array := make([]Column, len(values))
	for i := range values {
		array[i] = column(&values[i])
	}
	return array
}

// Storable makes text that came from outside fit a text column.
func Storable(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "\uFFFD"), "\uFFFD")
}

// Dates is a date[].
func Dates(days []recon.Date) pq.StringArray {
	return ArrayOf(days, func(day *recon.Date) string { return day.String() })
}

// NullIf is SQL's.
func NullIf[T comparable](value, other T) any {
	if value == other {
		return nil
	}
	return value
}

// ManyNumbers scans a bigint[] into the room that it has. A report reads millions of these, for which
// [pq.Int64Array] is too slow.
type ManyNumbers []int64

// Scan takes a flat array with no NULL.
func (n *ManyNumbers) Scan(column any) error {
	text, ok := column.([]byte)
	if !ok {
		return fmt.Errorf("a %T is no array of numbers", column)
	}
	*n = (*n)[:0]
	if text = bytes.Trim(text, "{}"); len(text) == 0 {
		return nil
	}
	for digits := range strings.SplitSeq(string(text), ",") {
		number, err := strconv.ParseInt(digits, 10, 64)
		if err != nil {
			return err
		}
		*n = append(*n, number)
	}
	return nil
}
