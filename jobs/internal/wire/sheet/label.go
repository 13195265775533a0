package sheet

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"payrecon/recon"
)

// label is the wording of a totals row, such as "Total debits (12 items)".
type label struct {
	measure measure
	// count is -1 when there is none.
	count int
	// figure is an amount written in the same cell.
	figure string
	// saysTotal is unset for a label such as "Payments", which could also describe an entry.
	saysTotal bool
	// namesGroup is set when it has other words too, as "Total for 00123" does, and also "Total Wine".
	namesGroup bool
}

func isLabel(text string) bool {
	_, ok := parseLabel(text)
	return ok
}

// isWorded is false for dates, amounts and most ids, which come on every row.
func isWorded(text string) bool {
	return text != "" && (!isDigit(text[len(text)-1]) || strings.IndexByte(text, ' ') >= 0)
}

func parseLabel(text string) (l label, ok bool) {
	if !isWorded(text) {
		return l, false
	}
	l.count = -1
	var saysRows, inName bool
	for word := range strings.FieldsSeq(text) {
		word = strings.TrimSuffix(strings.Trim(word, "():*=,-."), "(s")
		n, isCount := parseCount(word)
		switch {
		case isAnyOf(word, "total", "totals", "subtotal", "sub-total", "sum", "trailer"):
			l.saysTotal = true
		case word == "", inName, isAnyOf(word, "grand", "sub", "batch", "file", "report", "page", "daily", "control", "amount", "number",
			"of", "all", "affected", "selected", "returned", "fetched"):
		case isAnyOf(word, "count", "row", "rows", "record", "records", "item", "items", "entries", "payments", "postings", "transactions", "transfers"):
			saysRows = true
		case measureOf(word) != netOrGross:
			l.measure = measureOf(word)
			l.saysTotal = l.saysTotal || l.measure == netSum && !l.namesGroup
		case isCount:
			l.count = n
		case l.saysTotal && !l.namesGroup && hasDigit(word) && strings.ContainsAny(word, ".$"):
			l.figure = word
		default:
			l.namesGroup, inName = true, isAnyOf(word, "for", "by")
		}
	}
	if l.namesGroup = l.namesGroup || l.count >= 0 && !saysRows; l.namesGroup {
		l.count = -1
	}
	return l, l.saysTotal || saysRows && !l.namesGroup
}

func measureOf(word string) measure {
	switch s := parseSide(word); {
	case s == debit:
		return debitSum
	case s == credit:
		return creditSum
	case isAnyOf(word, "net"):
		return netSum
	case isAnyOf(word, "gross"):
		return grossSum
	case isAnyOf(word, "fee", "fees"):
		return feeSum
	}
	return netOrGross
}

func parseCount(text string) (int, bool) {
	if text == "" || !isDigit(text[0]) {
		return 0, false
	}
	n, err := strconv.Atoi(strings.ReplaceAll(text, ",", ""))
	return n, err == nil
}

var (
	footer = regexp.MustCompile(`(?i)^[-*= ]*(#|end|page|generated|exported|printed|created|completion|report|source|note):? .`)
	// balanceLabel leaves "Balance transfer" and "Balance on account" to be postings.
	balanceLabel = regexp.MustCompile(`(?i)^[-*= ]*((beginning|opening|starting|previous|prior|ending|closing|ledger|available|current|new|` +
		`daily|account|running|eod|(start|beginning|end).of.day) )*bal(ance|\.)?` +
		`( ((brought|carried) )?(forward|fwd)| [bc]/f| at (open|close|(start|end) of day))?( as of| on)?[-*=:/\d ]*$`)
)

func (c cell) isBalance() bool { return c.mentions("bal") && balanceLabel.MatchString(c.text) }

func (c cell) saysTotal() bool {
	l, _ := parseLabel(c.text)
	return l.saysTotal && c.mentions("total")
}

// mentions is the quick test, for a word in lower case, that spares most cells a closer look.
func (c cell) mentions(word string) bool {
	for at := range len(c.text) - len(word) + 1 {
		if c.text[at]|0x20 == word[0] && strings.EqualFold(c.text[at:at+len(word)], word) {
			return true
		}
	}
	return false
}

// isRemark reports whether the record is a report's ruling, footer, repeated title or balance. Any
// other could be the stump of an entry, and is left to be refused as one.
func (f *fields) isRemark(mayBeLabelled bool) bool {
	switch first := f.cells[slices.IndexFunc(f.cells, cell.isFilled)].text; {
	case len(f.header.titles) > 0 && !f.header.fits(f.record) && slices.Contains(f.header.titles, f.wording()):
		return true
	case f.filled() == 1 && footer.MatchString(first):
		return !isLabel(first)
	case mayBeLabelled && slices.ContainsFunc(f.cells, cell.isBalance):
		return f.header.schema.isEntry == nil || !f.header.schema.isEntry(f)
	}
	return !slices.ContainsFunc(f.cells, func(c cell) bool { return c.text != "" && (isDigit(c.text[0]) || strings.Trim(c.text, "-=_+ ") != "") })
}

// isUnnamed reports whether the record is of a ledger, and has no id that would show it to be a posting.
func (f *fields) isUnnamed() bool {
	return f.key < 0 && !slices.ContainsFunc(f.ids, func(at int) bool {
		text := f.at(at).text
		return recon.RealID(text) != "" && !isNull(text) && !isLabel(text) && !f.at(at).isBalance()
	})
}
