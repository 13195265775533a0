package sheet

import (
	"strconv"
	"strings"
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
}

func isLabel(text string) bool {
	// Dates, ids and account numbers come this way on every row, and leave before any work is done.
	if text == "" || isDigit(text[len(text)-1]) && (isDigit(text[0]) || strings.IndexByte(text, ' ') < 0) {
		return false
	}
	_, ok := parseLabel(text)
	return ok
}

// parseLabel accepts only the words of totals rows, so that "Total Wine" and "TOTAL-7" are none.
func parseLabel(text string) (l label, ok bool) {
	l.count = -1
	var saysRows bool
	for word := range strings.FieldsSeq(text) {
		word = strings.Trim(word, "():*=,-")
		n, isCount := parseCount(word)
		switch {
		case word == "", isAnyOf(word, "grand", "sub", "batch", "file", "report", "page", "daily", "control", "amount", "number", "of", "all"):
		case isAnyOf(word, "total", "totals", "subtotal", "sub-total", "sum", "trailer"):
			l.saysTotal = true
		case isAnyOf(word, "count", "row", "rows", "record", "records", "item", "items", "entries", "payments", "postings", "transactions", "transfers"):
			saysRows = true
		case isAnyOf(word, "net"):
			l.measure, l.saysTotal = netSum, true
		case isAnyOf(word, "gross"):
			l.measure = grossSum
		case isAnyOf(word, "fee", "fees"):
			l.measure = feeSum
		case parseSide(word) == debit:
			l.measure = debitSum
		case parseSide(word) == credit:
			l.measure = creditSum
		case isCount:
			l.count = n
		case l.saysTotal && hasDigit(word) && strings.ContainsAny(word, ".$"):
			l.figure = word
		default:
			return l, false
		}
	}
	if l.count >= 0 && !saysRows {
		return l, false
	}
	return l, l.saysTotal || saysRows
}

func parseCount(text string) (int, bool) {
	if text == "" || !isDigit(text[0]) {
		return 0, false
	}
	n, err := strconv.Atoi(strings.ReplaceAll(text, ",", ""))
	return n, err == nil
}

// isRemark reports whether the record is a report's ruling or footer. Any other lone cell could be
// the stump of an entry, and is left to be refused as one.
func (f *fields) isRemark() bool {
	first := f.cells[0].text
	if first == "" || isDigit(first[0]) {
		return false
	}
	if isRuling(f.cells) {
		return true
	}
	if f.filled() > 1 {
		return false
	}
	opening, rest, _ := strings.Cut(strings.TrimLeft(first, "*-= "), " ")
	return rest != "" && isAnyOf(strings.TrimSuffix(opening, ":"),
		"#", "end", "page", "generated", "exported", "printed", "created", "report", "source", "note") && !isLabel(first)
}

func isRuling(cells []cell) bool {
	for _, c := range cells {
		if c.text != "" && isLetter(c.text[0]) || strings.Trim(c.text, "-=_+ ") != "" {
			return false
		}
	}
	return true
}
