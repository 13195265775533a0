package sheet

import (
	"cmp"
	"errors"
	"strconv"
	"strings"
	"time"

	"payrecon/recon"
)

var (
	errNotADate    = errors.New("is not a date such as 2026-05-22, 05/22/2026 or 20260522")
	errNoSuchDay   = errors.New("is not a day of the calendar")
	errCentury     = errors.New("is not in this century")
	errOtherOrder  = errors.New("has its day and month the other way round")
	errEitherOrder = errors.New("could have its day or its month first")
	errNotATime    = errors.New("does not end in a time such as 14:30:00, 2:30 PM or 14:30:00-04:00")
	errSkippedTime = errors.New("is in the hour that daylight saving skips: add its offset, such as -05:00")
)

// parseDate reads the day as it is written. A time after it must be valid, but moves nothing.
func parseDate(text string, order DateOrder) (recon.Date, error) {
	t, err := parseTime(text, order, time.UTC)
	return recon.DateOf(t), err
}

// parseTime reads a date with an optional time of day and offset.
func parseTime(text string, order DateOrder, zone *time.Location) (time.Time, error) {
	day, rest, err := cutDay(text, order)
	if err != nil {
		return time.Time{}, err
	}
	var c clock
	if rest != "" {
		var ok bool
		if c, ok = parseClock(rest); !ok {
			return time.Time{}, errNotATime
		}
	}
	year, month, dayOfMonth := day.Date()
	t := time.Date(year, month, dayOfMonth, c.hour, c.minute, c.second, c.nanosecond, cmp.Or(c.zone, zone))
	if t.Hour() != c.hour {
		return time.Time{}, errSkippedTime
	}
	return t, nil
}

// cutDay reads the date at the start of text, as midnight UTC.
func cutDay(text string, order DateOrder) (day time.Time, rest string, err error) {
	first, rest := cutDatePart(text)
	if len(first) == len("20260522") && allDigits(first) {
		day, err = calendarDay(first[:4], first[4:6], first[6:])
		return day, rest, err
	}
	dotted := strings.HasPrefix(rest, ".")
	second, rest := cutDatePart(strings.TrimLeft(rest, "-/., "))
	third, rest := cutWhile(strings.TrimLeft(rest, "-/., "), isDigit)
	switch {
	case first == "" || second == "" || third == "" || strings.HasPrefix(rest, ":"):
		err = errNotADate
	case isLetter(first[0]):
		day, err = calendarDay(third, first, second)
	case len(first) == len("2026"):
		day, err = calendarDay(first, second, third)
	case isLetter(second[0]):
		day, err = calendarDay(third, second, first)
	default:
		day, err = orderedDay(first, second, third, order, dotted)
	}
	return day, rest, err
}

func cutDatePart(text string) (part, rest string) {
	if part, rest = cutWhile(text, isDigit); part == "" {
		return cutWhile(text, isLetter)
	}
	return part, rest
}

// orderedDay reads a date that ends in its year. Dots are not an American habit, so they do not
// get the American order by default.
func orderedDay(first, second, year string, order DateOrder, dotted bool) (time.Time, error) {
	if order == DayFirst {
		first, second = second, first
	}
	day, err := calendarDay(year, first, second)
	swapped, swappedErr := calendarDay(year, second, first)
	switch {
	case swappedErr != nil:
		return day, err
	case err != nil:
		return time.Time{}, errOtherOrder
	case order == "" && dotted && !day.Equal(swapped):
		return time.Time{}, errEitherOrder
	}
	return day, nil
}

func calendarDay(yearText, monthText, dayText string) (time.Time, error) {
	month, isMonth := parseMonth(monthText)
	day, isDay := smallNumber(dayText)
	year, err := strconv.Atoi(yearText)
	if err != nil || !isMonth || !isDay || len(yearText) != 2 && len(yearText) != 4 {
		return time.Time{}, errNotADate
	}
	if len(yearText) == 2 {
		year += 2000
	}
	switch t := time.Date(year, month, day, 0, 0, 0, 0, time.UTC); {
	case t.Month() != month || t.Day() != day:
		return time.Time{}, errNoSuchDay
	case !recon.Plausible(t):
		return time.Time{}, errCentury
	default:
		return t, nil
	}
}

func parseMonth(text string) (time.Month, bool) {
	if n, ok := smallNumber(text); ok {
		return time.Month(n), true
	}
	for month := time.January; month <= time.December && len(text) >= 3; month++ {
		if name := month.String(); len(text) <= len(name) && strings.EqualFold(text, name[:len(text)]) {
			return month, true
		}
	}
	return 0, false
}

// smallNumber reads one or two digits.
func smallNumber(text string) (int, bool) {
	if len(text) > 2 || !allDigits(text) {
		return 0, false
	}
	n, err := strconv.Atoi(text)
	return n, err == nil
}

// clock is a time of day. Its zone is nil when none was written.
type clock struct {
	hour, minute, second, nanosecond int
	zone                             *time.Location
}

func parseClock(text string) (c clock, ok bool) {
	if !strings.ContainsAny(text[:1], "Tt ,") {
		return c, false
	}
	digits, rest := cutWhile(strings.TrimLeft(text[1:], " "), func(b byte) bool { return isDigit(b) || b == ':' || b == '.' })
	layout := "15:04:05"
	if strings.Count(digits, ":") == 1 {
		layout = "15:04"
	}
	t, err := time.Parse(layout, digits)
	if err != nil {
		return c, false
	}
	c = clock{hour: t.Hour(), minute: t.Minute(), second: t.Second(), nanosecond: t.Nanosecond()}
	if half, after := cutWhile(trim(rest), isLetter); isAnyOf(half, "am", "pm") {
		if c.hour < 1 || c.hour > 12 {
			return c, false
		}
		if c.hour, rest = c.hour%12, after; isAnyOf(half, "pm") {
			c.hour += 12
		}
	}
	if rest = trim(rest); rest == "" {
		return c, true
	}
	c.zone, ok = parseZone(rest)
	return c, ok
}

// namedZones has the hours from UTC of the names that an American system writes.
var namedZones = map[string]int{
	"Z": 0, "UTC": 0, "GMT": 0,
	"EDT": -4, "EST": -5, "CDT": -5, "CST": -6, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8,
}

func parseZone(text string) (*time.Location, bool) {
	for _, layout := range [...]string{"Z07:00", "-0700", "-07"} {
		if t, err := time.Parse(layout, text); err == nil {
			_, offset := t.Zone()
			return time.FixedZone("", offset), true
		}
	}
	hours, known := namedZones[strings.ToUpper(text)]
	return time.FixedZone("", hours*60*60), known
}
