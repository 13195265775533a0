package sheet

import (
	"fmt"
	"slices"
	"strings"
)

// Layout tells a person how a file was understood.
type Layout struct {
	parts []*partLayout
	// passedOver names the sheets and zip members that hold no table.
	passedOver []string
	// Skipped counts the rows that skip_rows or the core's own marks left out.
	Skipped int
	// Needs is nil until reading has begun.
	Needs *Needs
}

// Needs is what a file has shown that the Options of its Table of settings lack.
type Needs struct {
	Table   string
	Options Options
	Doubted []UnreadColumn
	// Missing are columns with no header, OddDates some that fit a [DateFormat], and MayBeTotals labels, in quotes.
	Missing, OddDates, MayBeTotals []string
	ImpliedDecimals, DecimalMark   bool
}

type partLayout struct {
	name, format  string
	header        *header
	remarks       int
	totalsLine    int
	totalsChecked bool
}

// String gives several lines, with no line break after the last.
func (l Layout) String() string {
	var lines []string
	for _, p := range l.parts {
		lines = append(lines, p.lines()...)
	}
	if len(l.parts) > 0 && len(l.passedOver) > 0 {
		lines = append(lines, "No rows in: "+strings.Join(l.passedOver, ", "))
	}
	return strings.Join(lines, "\n")
}

// Ignored lists, in quotes, the headers that feed no column.
func (l Layout) Ignored() (titles []string) {
	for _, p := range l.parts {
		for _, title := range p.header.ignored() {
			if !slices.Contains(titles, quote(title)) {
				titles = append(titles, quote(title))
			}
		}
	}
	return titles
}

func (p *partLayout) lines() []string {
	h := p.header
	lines := []string{"Format: " + p.format, "Header: " + Place{p.name, h.line}.String()}
	for id, c := range h.schema.columns {
		if at := h.index[id]; at >= 0 {
			lines = append(lines, fmt.Sprintf("  %-19s from column %d, %q", c.name, at+1, h.at(at).text))
		}
	}
	if ignored := h.ignored(); len(ignored) > 0 {
		lines = append(lines, "Ignored columns: "+quoteAll(ignored))
	}
	if p.remarks > 0 {
		lines = append(lines, fmt.Sprintf("Titles, balances and other remarks passed over: %d", p.remarks))
	}
	switch {
	case p.totalsLine == 0:
		return append(lines, "Totals row: none")
	case p.totalsChecked:
		return append(lines, fmt.Sprintf("Totals row: line %d, agrees with the rows", p.totalsLine))
	default:
		return append(lines, fmt.Sprintf("Totals row: line %d, not checked because some rows could not be read", p.totalsLine))
	}
}
