package exporters

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"payrecon/exporters/internal/xlsx"
	"payrecon/recon"
	"payrecon/recon/report"
)

func TestSummaryOpensWithTheLikelyCause(t *testing.T) {
	rows := fullWeek("").workbook(t).shown("Summary")[xlsx.HeadingRows+1:]
	if rows[0][0] != "Likely cause: check match.posting_lag_days first." || rows[1][0] != "6 of 11 items are missing_posting." {
		t.Errorf("it opens with %q", rows[:2])
	}
}

func TestNothingHidesBehindAGreenVerdict(t *testing.T) {
	for want, spoil := range map[string]func(*report.Report){
		"1 input problem":             func(r *report.Report) { r.Inputs.Problems = []string{"A file was refused."} },
		"1 statement difference":      func(r *report.Report) { r.Days[0].Rails[0].Statement = &recon.StatementLine{} },
		"a setting that may be wrong": func(r *report.Report) { r.LikelyCause = &report.LikelyCause{Text: "Why.", Setting: "ees.inst_id"} },
	} {
		r := cleanWeek().issue()
		spoil(&r.report)
		r.workbook(t).wantRun("Summary", "Review before signing: no open exceptions, but "+want+".")
	}
}

func TestSummaryOfAFullReport(t *testing.T) {
	book := fullWeek("").workbook(t)
	for _, run := range [][]string{
		{"Since version 5", "Count"}, {"New exceptions", "1"}, {"Older, still open", "10"}, {"Cleared", "2"},
		{"6-30", "1", "410,000.00"}, {"Over 30", "1", "2,750,000.00"}, {"Explained", "1"},
		{"RTP payments against the network's record", "", "Differs"}, {"Arithmetic check only", "Amount"},
		{"Late facts change 2 items of days already reported, and move version 5's closing by $17.50: see the Prior-period changes sheet."},
		{"Revises version 6", "Exceptions: 1 new, 1 cleared, 0 changed (see the sheet Changes since the last version). The network net is the same. The ledger net moved by -$100.00."},
		{"Manual actions", "4 actions: see the Manual actions sheet."},
	} {
		book.wantRun("Summary", run...)
	}
	book.wantFormulasTrue("Summary", 7)
}

func TestChartDrawsTheAgeBands(t *testing.T) {
	content := fullWeek("").as(t, XLSX)
	parts, book := must(zip.NewReader(bytes.NewReader(content), int64(len(content)))), openWorkbook(t, content)
	var first int
	for y, r := range book.shown("Summary") {
		if len(r) >= middleColumn && r[middleColumn-1] == "0-1" {
			first = y + 1
		}
	}
	for part, wants := range map[string][]string{
		"xl/worksheets/sheet1.xml": {"<drawing "},
		"xl/charts/chart1.xml":     {"barChart", fmt.Sprintf("!$E$%d:$E$%d<", first, first+3), fmt.Sprintf("!$G$%d:$G$%d<", first, first+3)},
		// An anchor counts rows from 0. The chart runs from under the total to the end of the sheet.
		"xl/drawings/drawing1.xml": {fmt.Sprintf("row>%d<", first+4), fmt.Sprintf("row>%d<", first+4+chartRows)},
	} {
		for _, want := range wants {
			if xml := string(must(fs.ReadFile(parts, part))); !strings.Contains(xml, want) {
				t.Errorf("%s has no %s in %s", part, want, xml)
			}
		}
	}
}
