package sheet

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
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

// DateFormat spells a date in a banker's letters, as in CYYMMDD or YY/MM/DD. Any separator fits any other.
type DateFormat string

const isoFormat DateFormat = "YYYY-MM-DD"

var (
	// plainFormats cannot be taken for each other, so they need no setting.
	plainFormats = []DateFormat{isoFormat, "YYYYMMDD", "MON-DD-YYYY", "MON-DD-YY", "YYYY-MON-DD", "DD-MON-YYYY", "DD-MON-YY"}
	// rareFormats are suggested, and never assumed.
	rareFormats = []DateFormat{"CYYMMDD", "YYYYDDD", "YYDDD", "CYYDDD", "MMDDYYYY", "DDMMYYYY", "MMDDYY", "YYMMDD",
		"YY/MM/DD", "MM/DD/YY", "DD/MM/YY", "MM/DD/YYYY", "DD/MM/YYYY"}

	packedLayout    = strings.NewReplacer("YYYY", "2006", "YY", "06", "DDD", "002", "MM", "01", "DD", "02")
	separatedLayout = strings.NewReplacer("YYYY", "2006", "YY", "06", "DDD", "002", "MM", "1", "DD", "2", "M", "1", "D", "2")
	monthLetters    = strings.NewReplacer("MON", "-Jan-", "MMM", "-Jan-")
	monthName       = regexp.MustCompile(`(?i)([a-z]{3})(?:r?uary|ch|il|ust|t?ember|ober|[ety])?`)
	// timeOfDay is 14:30:00 or Db2's 14.30.00, with any half of the day and zone.
	timeOfDay = regexp.MustCompile(`(?i)(?:[T ,] *(\d\d?:[\d:.]+)|[- ](\d\d\.\d\d\.\d\d[.\d]*)) *([AP]M)? *(\S*)$`)
)

func evenlySeparated(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("-/., ", r) }), "/")
}

// layout is the format for [time.Parse], less the century digit of IBM i.
func (f DateFormat) layout() (layout string, hasCentury bool) {
	letters, hasCentury := strings.CutPrefix(strings.ToUpper(string(f)), "C")
	if letters = evenlySeparated(monthLetters.Replace(letters)); strings.Contains(letters, "/") {
		return separatedLayout.Replace(letters), hasCentury
	}
	return packedLayout.Replace(letters), hasCentury
}

// isWhole reports whether the format tells every day from every other.
func (f DateFormat) isWhole() bool {
	layout, _ := f.layout()
	sample := time.Date(2026, time.November, 23, 0, 0, 0, 0, time.UTC)
	read, err := time.Parse(layout, sample.Format(layout))
	return err == nil && read.Equal(sample) && !strings.ContainsFunc(strings.Replace(layout, "Jan", "", 1), func(r rune) bool { return r > '9' })
}

// Parse reads a day, as midnight UTC.
func (f DateFormat) Parse(text string) (time.Time, error) {
	layout, hasCentury := f.layout()
	isThisCentury := true
	if hasCentury {
		text, isThisCentury = strings.CutPrefix(text, "1")
	}
	// A number column drops the zero before a month.
	if len(text) == len(layout)-1 && allDigits(text) && (strings.HasPrefix(layout, "01") || strings.HasPrefix(layout, "02")) {
		text = "0" + text
	}
	day, err := time.Parse(layout, evenlySeparated(monthName.ReplaceAllString(text, "-$1-")))
	switch {
	case !isThisCentury, err != nil && !strings.HasSuffix(err.Error(), "out of range"), allDigits(text) && len(text) != len(layout):
		return day, errNotADate
	case err != nil:
		return day, errNoSuchDay
	case !recon.Plausible(day):
		return day, errCentury
	}
	return day, nil
}

// FormatsOf lists the formats that every one of the dates fits.
func FormatsOf(dates ...string) []DateFormat {
	return slices.DeleteFunc(slices.Clone(rareFormats), func(format DateFormat) bool {
		return slices.ContainsFunc(dates, func(date string) bool { _, err := format.Parse(date); return err != nil })
	})
}

// firstFit reads text in the first format that it fits, or says what is wrong with it under the nearest.
func firstFit(text string, formats ...DateFormat) (time.Time, error) {
	nearest := errNotADate
	for _, format := range formats {
		day, err := format.Parse(text)
		if err == nil {
			return day, nil
		} else if errors.Is(nearest, errNotADate) {
			nearest = err
		}
	}
	return time.Time{}, nearest
}

// parseDay reads a date without a time. Dots are not an American habit, so they get no order by default.
func (o Options) parseDay(text string) (time.Time, error) {
	if o.DateFormat != "" {
		return firstFit(text, o.DateFormat, isoFormat)
	}
	ours, other := []DateFormat{"MM/DD/YYYY", "MM/DD/YY"}, []DateFormat{"DD/MM/YYYY", "DD/MM/YY"}
	if o.DateOrder == DayFirst {
		ours, other = other, ours
	}
	if lead := leadingDigits(text); lead == 0 || lead > 2 || monthName.MatchString(text) {
		return firstFit(text, plainFormats...)
	}
	day, err := firstFit(text, ours...)
	switch swapped, swappedErr := firstFit(text, other...); {
	case swappedErr != nil:
	case err != nil:
		err = errOtherOrder
	case o.DateOrder == "" && strings.Contains(text, ".") && !day.Equal(swapped):
		err = errEitherOrder
	}
	return day, err
}

// parseTime reads a date with an optional time of day and offset.
func (o Options) parseTime(text string, zone *time.Location) (time.Time, error) {
	if t, err := time.Parse(time.RFC3339, text); err == nil && recon.Plausible(t) {
		return t, nil
	}
	date, clock, offset := cutClock(text)
	day, err := o.parseDay(date)
	if err != nil {
		return time.Time{}, err
	}
	c, isClock := parseAny(clock, "15:04:05", "15:04", "3:04:05PM", "3:04PM")
	if hours, named := namedZones[offset]; named {
		zone = time.FixedZone("", hours*60*60)
	} else if t, isOffset := parseAny(offset, "Z07:00", "-0700", "-07"); isOffset {
		_, seconds := t.Zone()
		zone = time.FixedZone("", seconds)
	} else if offset != "" {
		isClock = false
	}
	switch t := time.Date(day.Year(), day.Month(), day.Day(), c.Hour(), c.Minute(), c.Second(), c.Nanosecond(), zone); {
	case !isClock:
		return time.Time{}, errNotATime
	case t.Hour() != c.Hour():
		return time.Time{}, errSkippedTime
	default:
		return t, nil
	}
}

func cutClock(text string) (date, clock, offset string) {
	parts := timeOfDay.FindStringSubmatch(strings.ToUpper(text))
	if parts == nil || len(parts[0]) > len(text) {
		return text, "00:00", ""
	}
	return text[:len(text)-len(parts[0])], cmp.Or(parts[1], strings.Replace(parts[2], ".", ":", 2)) + parts[3], parts[4]
}

func parseAny(text string, layouts ...string) (time.Time, bool) {
	for _, layout := range layouts {
		if t, err := time.Parse(layout, text); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

// namedZones has the hours from UTC of the names that an American system writes.
var namedZones = map[string]int{"UTC": 0, "GMT": 0, "EDT": -4, "EST": -5, "CDT": -5, "CST": -6, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8}
