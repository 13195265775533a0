package recon

import (
	"fmt"
	"iter"
	"time"
)

// Date is a calendar day, counted from 1970-01-01. The zero value means no date.
type Date int32

const secondsPerDay = 24 * 60 * 60

// A year outside these is a typing mistake, and the calendar has no holidays for it.
const (
	firstYear = 2000
	lastYear  = 2099
)

// DateOf returns the day that t falls on in its own location.
func DateOf(t time.Time) Date {
	_, offset := t.Zone()
	return Date((t.Unix() + int64(offset)) / secondsPerDay)
}

// ParseDate reads YYYY-MM-DD.
func ParseDate(text string) (Date, error) {
	t, err := time.Parse(time.DateOnly, text)
	if err != nil || !Plausible(t) {
		return 0, fmt.Errorf("%q is not a date such as 2026-05-22, from %d to %d", text, firstYear, lastYear)
	}
	return DateOf(t), nil
}

// Plausible reports whether t is in the years that payrecon accepts.
func Plausible(t time.Time) bool { return firstYear <= t.Year() && t.Year() <= lastYear }

// Start returns the midnight at which the day begins in zone.
func (d Date) Start(zone *time.Location) time.Time {
	year, month, day := d.utc().Date()
	return time.Date(year, month, day, 0, 0, 0, 0, zone)
}

// Month is the first day of the date's calendar month.
func (d Date) Month() Date { return d - Date(d.utc().Day()-1) }

func (d Date) utc() time.Time { return time.Unix(int64(d)*secondsPerDay, 0).UTC() }

// String gives YYYY-MM-DD, or nothing for the zero value.
func (d Date) String() string {
	if d == 0 {
		return ""
	}
	return d.utc().Format(time.DateOnly)
}

// MarshalText writes the date as [Date.String] does.
func (d Date) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads what MarshalText wrote.
func (d *Date) UnmarshalText(text []byte) (err error) {
	if len(text) == 0 {
		*d = 0
		return nil
	}
	*d, err = ParseDate(string(text))
	return err
}

// Range is a run of days that includes both ends.
type Range struct {
	From Date `json:"from"`
	To   Date `json:"to"`
}

// Has reports whether day is in the range.
func (r Range) Has(day Date) bool { return r.From <= day && day <= r.To }

// Days yields each day in order.
func (r Range) Days() iter.Seq[Date] {
	return func(yield func(Date) bool) {
		for day := r.From; day <= r.To; day++ {
			if !yield(day) {
				return
			}
		}
	}
}

// Including returns the range widened to hold day. The zero range holds nothing yet.
func (r Range) Including(day Date) Range {
	if r.From == 0 {
		return Range{day, day}
	}
	return Range{min(r.From, day), max(r.To, day)}
}

func (r Range) String() string {
	if r.From == r.To {
		return r.From.String()
	}
	return r.From.String() + " to " + r.To.String()
}
