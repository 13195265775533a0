package exporters

import (
	"fmt"
	"slices"
	"strings"

	"payrecon/exporters/internal/xlsx"
	"payrecon/recon"
	"payrecon/recon/report"
)

// sectionList shows one section of a report. One with nothing to say when empty is then left out.
type sectionList struct {
	section report.Section
	xlsx.List[recon.Line]
}

func (l sectionList) addTo(b *xlsx.Workbook, src source) error {
	if !src.has(l.section) || src.Lines[l.section] == 0 && l.WhenEmpty == "" {
		return nil
	}
	if !src.Complete {
		l.WhenEmpty += " This report is incomplete, so that may change: see the Summary."
	}
	return l.Write(b, src.Lines[l.section], src.section(l.section))
}

// sum is the formula that adds a printed column up, over all of the list's sheets.
func (l sectionList) sum(header string, lines, sheetRows int) func(xlsx.Address) string {
	at := 1 + slices.IndexFunc(l.Printed, func(c column) bool { return c.Header.Text == header })
	var sums []string
	for left := max(lines, 1); left > 0; left -= sheetRows - 1 {
		cells := xlsx.At(at, 2).To(xlsx.At(at, min(1+left, sheetRows)))
		sums = append(sums, fmt.Sprintf("SUM('%s'!%s)", l.SheetName(len(sums)), cells))
	}
	return xlsx.Fixed(xlsx.ToCents("%s", strings.Join(sums, "+")))
}
