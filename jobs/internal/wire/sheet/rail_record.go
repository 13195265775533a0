package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"payrecon/recon"
)

// The network's totals, its items and the books' balances all begin with these columns.
const (
	colDate columnID = iota
	colRail
	colRouting
	railDayColumns
)

func withRailDay(columns []column) []column {
	columns[colDate] = column{name: "date", need: required, role: anchor,
		aliases: []string{"day", "businessdate", "businessday", "cycledate", "settlementdate", "statementdate"}}
	columns[colRail] = column{name: "rail", need: required, role: anchor, aliases: []string{"network", "paymentrail", "railtype", "pmtrailtype"}}
	columns[colRouting] = column{name: "routing_number", need: incidental}
	return columns
}

// railTable lets a file do without the column rail, if the options give one.
func railTable[T any](t Table[T]) *Table[T] {
	const otherForm = ". Totals and items each need a file of their own, and the books' balances go to `balances import`"
	t.schema.lacking = map[string]string{
		"rail":       fmt.Sprintf(". If the file is all one rail's, give --rail, or set %s.default_rail", t.schema.section),
		"sent_count": otherForm, "amount": otherForm,
	}
	t.schema.columns = slices.Clone(t.schema.columns)
	if t.options.Rail != "" {
		t.schema.columns[colRail].need = incidental
	}
	return &t
}

func readRailDay(f *fields) (recon.Date, recon.Rail) {
	f.require(colDate)
	date, rail := f.date(colDate), f.options.Rail
	if f.header.has(colRail) {
		f.require(colRail)
		if rail = railNamed(f.word(colRail)); rail == "" {
			f.fault(colRail, quote(f.value(colRail).text)+" is not RTP, TCH or FedNow")
		}
	}
	refuseOtherBank(f)
	return date, rail
}

func railNamed(word string) recon.Rail {
	switch word {
	case "rtp", "tch", "tchrtp":
		return recon.RTP
	case "fednow":
		return recon.FedNow
	}
	return ""
}

// word spells a cell as [headerKey] does, after the settings have put ours for the bank's.
func (f *fields) word(id columnID) string {
	text := f.value(id).text
	word, known := f.words[text]
	if !known {
		word = headerKey(text)
		for _, theirs := range slices.Sorted(maps.Keys(f.options.Values)) {
			if sameHeader(theirs, text) {
				word = headerKey(f.options.Values[theirs])
			}
		}
		if len(f.words) < mostDates {
			f.words[strings.Clone(text)] = word
		}
	}
	return word
}

// Arriving has the table read as a file that nobody has vouched for, whose transfer may have stalled.
func (t *Table[T]) Arriving() *Table[T] {
	return t.refusingCutOff(func(id columnID, text string, isShorter bool) bool {
		if id < 0 {
			return false
		}
		switch role := t.schema.columns[id].role; {
		case text == "":
			return isShorter
		case role.isMoney(), role == unsummedRole:
			return figureLacksCents(text)
		default:
			return isShorter && (role == idRole || role.isCount())
		}
	})
}

// fit counts the columns that the file's header feeds, and is at its highest when it lacks none.
func (t *Table[T]) fit() int {
	for _, err := range t.Rows() {
		if missing, is := errors.AsType[*noHeaderError](err); is && len(t.layout.parts) == 0 {
			return cmp.Or(missing.closest, &header{}).found
		}
		break
	}
	return maxColumns
}

const routingWord = `\b(?:routing|rtn|aba|r[/ ]t\b|inst ?rt ?id)`

var (
	headsRouting  = regexp.MustCompile(routingWord)
	headsParty    = regexp.MustCompile(`\b(counter|send|receiv|debtor|creditor|dbtr|cdtr|orig|benef|pay(er|ee)|instruct|dest|other\b|from\b|to\b)`)
	titledRouting = regexp.MustCompile(`(?i)` + routingWord + `\D{0,20}(\d{3,4}-?\d{4}-?\d)\b`)
)

// routings are the places in which a part names a bank.
type routings struct {
	// own and parties are positions. A party's column has the other bank's number in some rows or in all.
	own, parties []int
	titled       []string
}

func findRoutings(f *fields) *routings {
	var r routings
	for at, title := range f.header.cells {
		switch words := headerWords(title.text); {
		case f.unreadAt(at) == nil || !headsRouting.MatchString(words):
		case f.header.schema.listsPayments && headsParty.MatchString(words):
			r.parties = append(r.parties, at)
		default:
			r.own = append(r.own, at)
		}
	}
	for _, title := range f.header.above {
		for _, match := range titledRouting.FindAllStringSubmatch(title.text(), -1) {
			r.titled = append(r.titled, strings.ReplaceAll(match[1], "-", ""))
		}
	}
	return &r
}

func (f *fields) routingsAt(positions []int) (named []string) {
	for _, at := range positions {
		if number := strings.ReplaceAll(unguard(f.at(at).text), "-", ""); len(number) >= len("11000015") && allDigits(number) {
			named = append(named, number)
		}
	}
	return named
}

// refuseOtherBank goes by the row's routing numbers, or else by those in the titles. One of several may be a correspondent's.
func refuseOtherBank(f *fields) {
	if f.routings == nil {
		f.routings = findRoutings(f)
	}
	named := f.routingsAt(f.routings.own)
	if number := f.value(colRouting).text; number != "" {
		named = slices.Insert(named, 0, strings.ReplaceAll(number, "-", ""))
	}
	if named == nil {
		named = f.routings.titled
	}
	if named == nil {
		if parties := f.routingsAt(f.routings.parties); len(parties) > 1 {
			named = parties
		}
	}
	// A number cell has lost its leading zero.
	isOurs := func(number string) bool {
		return strings.TrimLeft(number, "0") == strings.TrimLeft(string(f.options.Routing), "0")
	}
	if len(named) == 0 || slices.ContainsFunc(named, isOurs) {
		return
	}
	problem := fmt.Sprintf("is %.9q, but institution.routing_number is %s: this is another bank's %s", named[0], f.options.Routing, f.header.schema.section)
	if f.header.schema.listsPayments && f.header.has(colRouting) {
		problem += `. If the column names the other party, set routing_number = "" in ` + f.setting("columns")
	}
	f.fault(colRouting, problem)
}
