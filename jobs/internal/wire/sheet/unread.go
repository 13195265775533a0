package sheet

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"payrecon/recon"
)

// wariness is how far a kind of table trusts a column that it does not read.
type wariness uint8

const (
	trustsAll wariness = iota
	// doubtsMeaning refuses one that may change a row's side, status or currency.
	doubtsMeaning
	// doubtsAll is for payments to make, in which any column may say not to pay, or not yet.
	doubtsAll
)

var (
	// These match headers, as [headerWords] spells them. Stems that no other word has match anywhere, as in TRANSTATUS.
	headsMeaning = regexp.MustCompile(`stat(us|\b)|void|delet|revers|cancel|currency|\b(dlt|del|pending|rvsl|curr?|ccy)\b|` +
		`\b(del|dlt|rev) ?(fla?g|ind)|\bmemo ?post|^(is )?posted( flag| ind)?$`)
	headsSide    = regexp.MustCompile(`\b(sign|side|dir|direction|type|ind|indicator|flag|(is)?(debit|credit))\b`)
	headsOther   = regexp.MustCompile(`^(acct|account|product|customer|branch|gl)\b`)
	headsBalance = regexp.MustCompile(`\bbal(ance)?( ind| sign)?$`)
)

// isStopWord knows the values of a row that moves no money.
func isStopWord(text string) bool {
	return isAnyOf(text, "void", "voided", "pending", "deleted", "cancelled", "canceled", "rejected", "failed", "declined", "unposted",
		"memo post", "hold", "on hold")
}

// isWarning knows those of which only a person can say what they do to a row.
func isWarning(text string) bool {
	return isAnyOf(text, "reversed", "reversal", "returned", "MXN", "CAD", "EUR", "GBP", "JPY", "CHF", "AUD", "CNY")
}

// UnreadColumn is one that feeds none of ours, and that ignore_columns does not list.
type UnreadColumn struct {
	// Doubt says why it refuses the file, if it does.
	Title, Doubt string
	// Values are the first few that it holds, and Stops those that may take a row out.
	Values, Stops []string
	// GivesSides is set when it could serve as a ledger's type.
	GivesSides, namesDebits bool
}

// Sample gives the values as a message may show them.
func (c *UnreadColumn) Sample() string { return quoteAll(c.Values) }

func (c *UnreadColumn) isDoubted() bool { return c != nil && c.Doubt != "" }

// watchColumns applies skip_rows to the header, and lists by position the columns to keep an eye on.
func (f *fields) watchColumns() {
	h, o := f.header, f.options
	_, typeDecided := o.Columns["type"]
	f.lacksSides = slices.ContainsFunc(h.schema.columns, func(c column) bool { return c.name == "type" }) &&
		!typeDecided && !h.has(colType) && !h.has(colDebit) && !h.has(colCredit)
	for at, c := range h.cells {
		column, words := f.unreadAt(at), headerWords(c.text)
		for _, rules := range []map[string][]string{o.SkipRows, h.schema.deletionMarks} {
			for title, values := range rules {
				if sameHeader(title, c.text) {
					f.skips[at] = append(f.skips[at], values...)
				}
			}
		}
		switch {
		case column == nil, f.skips[at] != nil, c.text == "":
		case h.schema.wariness == doubtsMeaning && headsBalance.MatchString(words):
		case headsMeaning.MatchString(words), f.lacksSides && headsSide.MatchString(words) && !headsOther.MatchString(words):
			column.Doubt = "may change a row's side, status or currency"
		case h.schema.wariness == doubtsAll:
			column.Doubt = NotRead
		}
	}
}

// NotRead is the doubt about a column of payments to make, of which nothing else is known.
const NotRead = "is not read, so a payment would leave whatever it says"

// unreadAt is nil for a column that is read or declared. Cells past the header's end are columns too.
func (f *fields) unreadAt(position int) *UnreadColumn {
	h := f.header
	for at := len(f.unread); at <= position; at++ {
		title := h.at(at).text
		isTitle := func(declared string) bool { return sameHeader(declared, title) }
		switchedOff := func(c column) bool {
			mapped, has := h.mapping[c.name]
			return has && mapped == "" && c.name != currency.name && c.isHeaded(headerKey(title))
		}
		column := &UnreadColumn{Title: title}
		if h.schema.wariness == trustsAll || slices.Contains(h.index, at) ||
			slices.ContainsFunc(f.options.IgnoreColumns, isTitle) || slices.ContainsFunc(h.schema.columns, switchedOff) {
			column = nil
		}
		f.unread = append(f.unread, column)
	}
	return f.unread[position]
}

// isSkipped reports whether the settings, or the core's own marks, leave the record out.
func (f *fields) isSkipped() bool {
	for at, values := range f.skips {
		if f.damage == "" && isAnyOf(unguard(f.at(at).text), values...) {
			return true
		}
	}
	return false
}

// watchValues looks at what an entry holds in the columns that are not read.
func (f *fields) watchValues() {
	f.unreadAt(len(f.cells) - 1)
	for at, c := range f.cells {
		if f.unread[at] != nil && c.text != "" && f.damage == "" {
			f.watch(at, c)
		}
	}
}

func (f *fields) watch(at int, c cell) {
	column := f.unread[at]
	keep(&column.Values, c.text, mostSamples)
	switch {
	case isStopWord(c.text) && keep(&column.Stops, c.text, mostSamples):
		column.Doubt = fmt.Sprintf("holds %q on line %d", c.text, f.line)
	case column.Doubt != "" && column.Doubt != NotRead:
	// A flag may stand for anything, unless rows are skipped by it.
	case isWarning(c.text), f.header.schema.doubtsSides && parseSide(c.text) != unsigned, isAnyOf(c.text, "y", "yes", "true") && f.skips[at] == nil:
		column.Doubt = fmt.Sprintf("holds %q on line %d", c.text, f.line)
	case f.header.schema.wariness == doubtsAll && column.Title == "":
		column.Doubt = NotRead
	case !f.lacksSides:
	case f.signs.isUnmarked && (parseSide(c.text) == debit || c.text == "+"):
		column.Doubt = fmt.Sprintf("seems to give the side of line %d", f.line)
	case !f.signs.debits && (c.text == "-" || c.mentions("debit") || c.mentions("withdrawal")):
		column.namesDebits = true
	}
}

// keep adds text to a short list, and reports whether it was new there.
func keep(list *[]string, text string, most int) bool {
	isNew := len(*list) < most && !slices.Contains(*list, text)
	if isNew {
		*list = append(*list, strings.Clone(text))
	}
	return isNew
}

// refuseUnread names every column in doubt.
func (f *fields) refuseUnread() error {
	var doubts []string
	for at, column := range f.unread {
		if column == nil {
			continue
		}
		if column.Doubt == "" && !f.signs.debits && column.namesDebits {
			column.Doubt = "speaks of debits, though every amount reads as a credit"
		}
		if column.Doubt != "" {
			doubts = append(doubts, fmt.Sprintf("column %d, %q, %s", at+1, column.Title, column.Doubt))
			column.GivesSides = f.lacksSides && len(column.Values) > 0 && !headsMeaning.MatchString(headerWords(column.Title)) &&
				!slices.ContainsFunc(column.Values, func(text string) bool { return parseType(text) == unsigned })
			f.needs.Doubted = append(f.needs.Doubted, *column)
		}
	}
	if len(doubts) == 0 {
		return nil
	}
	return fmt.Errorf("%s. Map it in %s, leave rows out by it with %s, or list it in %s%s", strings.Join(doubts, "; "),
		f.setting("columns"), f.setting("skip_rows"), f.setting("ignore_columns"), f.header.schema.hint)
}

// currency is a column of every kind of table.
var currency = column{name: "currency", need: incidental, aliases: []string{"ccy", "cur", "curr", "currencycode", "currcode", "curcode"}}

func (f *fields) requireDollars() {
	id := columnID(len(f.header.schema.columns) - 1)
	if text := f.value(id).text; text != "" && !isAnyOf(text, "USD", "840", "$", "US$", "US Dollar", "US Dollars") {
		f.faults = append(f.faults, recon.Fault{Column: f.header.at(f.header.index[id]).text, Problem: "is " + quote(text) + ", and only USD is read"})
	}
}
