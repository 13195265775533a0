package exporters

import (
	"fmt"
	"slices"
	"strings"

	"payrecon/recon"
)

// sectionList shows one section of a report. One with nothing to say when empty is then left out.
type sectionList struct {
	section recon.Section
	list[recon.Line]
}

func (l sectionList) addTo(b *workbook, src source) error {
	if !src.has(l.section) || src.Lines[l.section] == 0 && l.whenEmpty == "" {
		return nil
	}
	if !src.Complete {
		l.whenEmpty += " This report is incomplete, so that may change: see the Summary."
	}
	return l.write(b, src.Lines[l.section], src.section(l.section))
}

// sum is the formula that adds a printed column up, over all of the list's sheets.
func (l sectionList) sum(header string, lines, sheetRows int) func(address) string {
	at := 1 + slices.IndexFunc(l.printed, func(c column) bool { return c.header.text == header })
	var sums []string
	for left := max(lines, 1); left > 0; left -= sheetRows - 1 {
		cells := address{at, 2}.to(address{at, min(1+left, sheetRows)})
		sums = append(sums, fmt.Sprintf("SUM('%s'!%s)", l.sheetName(len(sums)), cells))
	}
	return fixed(toCents("%s", strings.Join(sums, "+")))
}
