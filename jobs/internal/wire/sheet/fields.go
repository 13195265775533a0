package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"payrecon/jobs/internal/wire/xlsx"
	"payrecon/recon"
)

// fields reads the current record of one part, column by column. A value that cannot be read
// gives zero and adds a fault.
type fields struct {
	record
	faults []recon.Fault

	header *header
	// anchors, ids and key are positions among the cells. key is -1 when there is none.
	anchors, ids []int
	key          int
	// unread and skips, the values that leave a row out, are by position.
	unread []*UnreadColumn
	skips  map[int][]string
	// skipping is set while a row that is left out is read for the totals alone.
	skipping bool
	// lacksSides is set for a ledger in which only the amount's sign gives the side.
	lacksSides bool
	needs      *Needs
	options    Options
	totals     totals
	// semicolons is set for the delimiter that spreadsheets use where the decimal mark is a comma.
	semicolons bool
	// seenMark is the decimal mark of the amounts so far, or 0.
	seenMark byte
	signs    signHabits
	// longestLast is the length of the longest last cell so far.
	longestLast int
	// days has what dates were read as, since a file has few. lastDayText is the latest of them.
	days        map[string]recon.Date
	lastDayText string
	// words has what [fields.word] gave, since a file has few.
	words    map[string]string
	routings *routings
}

func newFields(h *header, delimiter byte, needs *Needs) *fields {
	f := &fields{header: h, key: -1, skips: map[int][]string{}, days: map[string]recon.Date{}, words: map[string]string{}, options: needs.Options, semicolons: delimiter == ';', needs: needs}
	for id, at := range h.index {
		switch role := h.schema.columns[id].role; {
		case at < 0:
		case role == anchor:
			f.anchors = append(f.anchors, at)
		case role == idRole:
			f.ids = append(f.ids, at)
		case role == keyRole:
			f.key = at
		}
	}
	f.watchColumns()
	return f
}

func (f *fields) cell(id columnID) cell { return f.at(f.header.index[id]) }

// fault notes a problem, unless the column already has one.
func (f *fields) fault(id columnID, problem string) {
	c := f.header.schema.columns[id]
	f.totals.incomplete = f.totals.incomplete || c.role >= sideRole && !f.skipping
	if !slices.ContainsFunc(f.faults, func(fault recon.Fault) bool { return fault.Column == c.name }) {
		f.faults = append(f.faults, recon.Fault{Column: c.name, Problem: problem})
	}
}

func (f *fields) setting(key string) string { return f.header.schema.section + "." + key }

// value returns a cell that is not free text. A database's way of writing nothing is nothing.
func (f *fields) value(id columnID) cell {
	c := f.cell(id)
	switch {
	case c.text == "" || isDigit(c.text[0]) || isLetter(c.text[0]) && len(c.text) > len("null"):
		return c
	case c.kind == xlsx.Error || isAnyOf(c.text, "#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"):
		f.fault(id, errorCellProblem)
		return cell{}
	case isNull(c.text):
		return cell{}
	}
	c.text = unguard(c.text)
	return c
}

func isNull(text string) bool { return isAnyOf(text, "null", `\N`, "n/a", "nan", "none", "-") }

// unguard undoes ="00123" and '00123, by which exports keep a spreadsheet from reading digits as a number.
func unguard(text string) string {
	if digits, guarded := strings.CutPrefix(text, "'"); guarded && allDigits(digits) {
		return digits
	}
	return unwrap(text)
}

func unwrap(text string) string {
	if inner, wrapped := strings.CutPrefix(text, `="`); wrapped && strings.HasSuffix(inner, `"`) {
		return trim(inner[:len(inner)-1])
	}
	return text
}

const errorCellProblem = "holds a formula's error or a formula with no saved value: mend it, and save the file from a spreadsheet"

// require faults a column that is empty.
func (f *fields) require(id columnID) {
	switch written := f.cell(id).text; {
	case written != "" && isDigit(written[0]):
	case written == "" && f.header.schema.columns[id].role == anchor && f.filled() == 1:
		f.fault(id, `is empty: if this row is a total, label it "Total"`)
	case written == "":
		f.fault(id, "is empty")
	case f.value(id).text == "":
		f.fault(id, "has no value, only "+quote(written))
	}
}

// text reads free text. What a database cannot store is left out.
func (f *fields) text(id columnID) string {
	switch c := f.cell(id); c.kind {
	case xlsx.Error:
		f.fault(id, errorCellProblem)
		return ""
	case xlsx.Number:
		return f.digits(id, c)
	default:
		return f.storable(id, c.text)
	}
}

func (f *fields) storable(id columnID, text string) string {
	if f.damage != "" {
		text = strings.ToValidUTF8(text, string(utf8.RuneError))
	}
	if strings.IndexByte(text, 0) >= 0 {
		f.fault(id, "holds a NUL character: remove it")
		return strings.ReplaceAll(text, "\x00", "")
	}
	return text
}

// digits gives a numeric cell as a spreadsheet shows it, if the spreadsheet kept all of it.
func (f *fields) digits(id columnID, c cell) string {
	value, err := strconv.ParseFloat(c.text, 64)
	if err != nil || math.Abs(value) >= math.Pow10(spreadsheetDigits) {
		f.fault(id, "is a number cell of over 15 digits, so its last digits are lost: format the column as text and enter it again")
		return ""
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// identifier reads text that must be exactly what its issuer wrote.
func (f *fields) identifier(id columnID) string {
	const fix = ": export the file again, with the column as text"
	c := f.value(id)
	switch lead := leadingDigits(c.text); {
	case c.kind == xlsx.Date:
		f.fault(id, "was turned into a date by a spreadsheet"+fix)
	case c.kind == xlsx.Number:
		return f.digits(id, c)
	case lead == len(c.text):
		return c.text
	case c.text[lead] != '.' && c.text[lead] != ',' && c.text[lead]|0x20 != 'e':
		return f.storable(id, c.text) // It cannot be a number in another form.
	case recon.IsScientific(c.text):
		f.fault(id, "was turned into scientific notation by a spreadsheet, which lost its digits"+fix)
	case quantity.MatchString(c.text):
		f.fault(id, "was formatted as a quantity"+fix)
	default:
		return f.storable(id, c.text)
	}
	return ""
}

// quantity matches 1001.0 and 1,001. As a business id, either would be a second payment of 1001.
var quantity = regexp.MustCompile(`^(\d+\.00?|[1-9]\d{0,2}(,\d{3})+(\.\d+)?)$`)

// paddedIdentifier reads an identifier whose leading zeros matter. A number cell's digits come with
// a fault, since a row of history that is refused must still name its transfer.
func (f *fields) paddedIdentifier(id columnID) string {
	if f.cell(id).kind == xlsx.Number {
		f.fault(id, "is a number cell, which may have lost leading zeros: format the column as text and enter it again")
	}
	return f.identifier(id)
}

// limit faults text of too many characters.
func (f *fields) limit(id columnID, text string, most int) string {
	if len(text) > most {
		if length := utf8.RuneCountInString(text); length > most {
			f.fault(id, fmt.Sprintf("has %d characters: the limit is %d", length, most))
			return ""
		}
	}
	return text
}

// date reads the day as it is written. A time after it must be valid, but moves nothing.
func (f *fields) date(id columnID) recon.Date {
	f.lastDayText = f.value(id).text
	if day, known := f.days[f.lastDayText]; known {
		return day
	}
	t := f.time(id, time.UTC)
	if t.IsZero() {
		return 0
	}
	if len(f.days) < mostDates {
		f.days[strings.Clone(f.lastDayText)] = recon.DateOf(t)
	}
	return recon.DateOf(t)
}

func (f *fields) time(id columnID, zone *time.Location) time.Time {
	c := f.value(id)
	if c.text == "" {
		return time.Time{}
	}
	t, err := f.options.parseTime(c.text, cmp.Or(zone, time.UTC))
	if err != nil {
		f.fault(id, f.describeDate(c.text, err))
	}
	return t
}

// describeDate shows the digits of what is surely a date, and no account number.
func (f *fields) describeDate(text string, err error) string {
	const firstDayNumber, lastDayNumber = "36526", "73050"
	date, _, _ := cutClock(text)
	fix := "set " + f.setting("date_format")
	switch formats := FormatsOf(date); {
	case errors.Is(err, errNotATime), errors.Is(err, errSkippedTime):
		return fmt.Sprintf("%.40q %s", text, err)
	case allDigits(text) && len(text) == len(firstDayNumber) && firstDayNumber <= text && text <= lastDayNumber:
		return fmt.Sprintf("%q %s: if it is a spreadsheet's day number, format the column as a date", text, errNotADate)
	case len(formats) == 0 && errors.Is(err, errNoSuchDay) && strings.HasPrefix(text, "20"):
		return fmt.Sprintf("%.40q %s", text, err)
	case len(formats) == 0 && errors.Is(err, errNotADate):
		return fmt.Sprintf("%s %s: correct it, or %s", quote(text), err, fix)
	case len(formats) == 0:
		return quote(text) + " " + err.Error()
	case allDigits(date):
		err = errNotADate
	case !slices.Contains(formats, "YY/MM/DD"):
		fix += " or " + f.setting("date_order")
	}
	keep(&f.needs.OddDates, date, mostDates)
	return fmt.Sprintf("%q %s: %s. It fits %q", text, err, fix, FormatsOf(date))
}
