package recon

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rickar/cal/v2"
	"github.com/rickar/cal/v2/us"
)

// Calendar knows the days on which the core posts.
type Calendar struct {
	// Holidays are the bank's own, beyond those of the Federal Reserve.
	Holidays []Date
}

// federalReserveHolidays differ from the federal government's: a Sunday holiday moves to
// Monday, but the Friday before a Saturday holiday stays open.
var federalReserveHolidays = sync.OnceValue(func() map[Date]bool {
	closed := map[Date]bool{}
	for year := firstYear; year <= lastYear+1; year++ {
		for _, holiday := range []*cal.Holiday{
			us.NewYear, us.MlkDay, us.PresidentsDay, us.MemorialDay, us.Juneteenth, us.IndependenceDay,
			us.LaborDay, us.ColumbusDay, us.VeteransDay, us.ThanksgivingDay, us.ChristmasDay,
		} {
			switch actual, _ := holiday.Calc(year); {
			case actual.IsZero():
			case actual.Weekday() == time.Sunday:
				closed[DateOf(actual)+1] = true
			default:
				closed[DateOf(actual)] = true
			}
		}
	}
	return closed
})

// IsBusinessDay reports whether the core posts on day.
func (c Calendar) IsBusinessDay(day Date) bool {
	weekday := day.utc().Weekday()
	return weekday != time.Saturday && weekday != time.Sunday &&
		!federalReserveHolidays()[day] && !slices.Contains(c.Holidays, day)
}

// due is the first business day on or after day, plus lag business days.
func (c Calendar) due(day Date, lag int) Date {
	for ; ; day++ {
		if c.IsBusinessDay(day) {
			if lag == 0 {
				return day
			}
			lag--
		}
	}
}

// Age counts the business days after day, up to and including asOf.
func (c Calendar) Age(day, asOf Date) int {
	age := 0
	for later := range (Range{day + 1, asOf}).Days() {
		if c.IsBusinessDay(later) {
			age++
		}
	}
	return age
}

// NextReportStart is where the nightly report begins after a complete one for reported. The
// days after its last business day come again, together with the ledger that posts them.
func (c Calendar) NextReportStart(reported Range) Date {
	start := reported.To + 1
	for start > reported.From && !c.IsBusinessDay(start-1) {
		start--
	}
	return start
}

// Days is a set of dates, such as those that the ledger covers.
type Days map[Date]bool

// Sorted lists the days in order.
func (d Days) Sorted() []Date { return slices.Sorted(maps.Keys(d)) }

// MarshalJSON writes the days as a list.
func (d Days) MarshalJSON() ([]byte, error) { return json.Marshal(append([]Date{}, d.Sorted()...)) }

// String names the days, with consecutive ones as a range. It is short however many they are.
func (d Days) String() string { return d.named(func(day Date) Date { return day - 1 }) }

// BusinessDaysInWords is [Days.String] with a count, and with ranges that run on over weekends and holidays.
func (c Calendar) BusinessDaysInWords(days Days) string {
	if len(days) < 2 {
		return days.String()
	}
	return Quantity(len(days), "business day") + ": " + days.named(c.BusinessDayBefore)
}

// A month's business days make up to mostRanges, which are all named. Of more, only the first fewRanges are.
const (
	mostRanges = 7
	fewRanges  = 3
)

// named puts each day in one range with the day before it.
func (d Days) named(before func(Date) Date) string {
	var ranges []Range
	rest := 0
	for _, day := range d.Sorted() {
		if last := len(ranges) - 1; last >= 0 && ranges[last].To >= before(day) {
			ranges[last].To = day
		} else {
			ranges = append(ranges, Range{day, day})
		}
		if len(ranges) > fewRanges {
			rest++
		}
	}
	ending := ""
	if len(ranges) > mostRanges {
		ending = " and " + Quantity(rest, "more day") + " up to " + ranges[len(ranges)-1].To.String()
		ranges = ranges[:fewRanges]
	}
	names := make([]string, len(ranges))
	for i, r := range ranges {
		names[i] = r.String()
	}
	return strings.Join(names, ", ") + ending
}

// Gaps are the business days that the ledger lacks, from the first that it covers through last.
func (c Calendar) Gaps(covered Days, last Date) Days {
	gaps := Days{}
	if len(covered) > 0 {
		for _, day := range c.Uncovered(Range{covered.Sorted()[0], last}, covered) {
			gaps[day] = true
		}
	}
	return gaps
}

// Uncovered lists the business days of span that the ledger lacks.
func (c Calendar) Uncovered(span Range, covered Days) []Date {
	var lacking []Date
	for day := range span.Days() {
		if !covered[day] && c.IsBusinessDay(day) {
			lacking = append(lacking, day)
		}
	}
	return lacking
}

// BusinessDayBefore is the last business day before day.
func (c Calendar) BusinessDayBefore(day Date) Date {
	day--
	for !c.IsBusinessDay(day) {
		day--
	}
	return day
}
