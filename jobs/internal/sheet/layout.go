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
}

type partLayout struct {
	name, format  string
	header        *header
	remarks       int
	totalsLine    int
	totalsChecked bool
}

func newPartLayout(p part, h *header) *partLayout {
	format := p.format
	if p.delimiter != 0 {
		format += fmt.Sprintf(", delimited by %q", p.delimiter)
	}
	return &partLayout{name: p.name, format: format, header: h}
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
		titles = p.addIgnored(titles)
	}
	return titles
}

func (p *partLayout) addIgnored(titles []string) []string {
	for _, at := range p.header.ignored() {
		if title := p.header.at(at).text; title != "" && !slices.Contains(titles, quote(title)) {
			titles = append(titles, quote(title))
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
	if ignored := p.addIgnored(nil); len(ignored) > 0 {
		lines = append(lines, "Ignored columns: "+strings.Join(ignored, ", "))
	}
	if p.remarks > 0 {
		lines = append(lines, fmt.Sprintf("Remarks and repeated headers passed over: %d", p.remarks))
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
