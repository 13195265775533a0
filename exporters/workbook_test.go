package exporters

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"payrecon/exporters/internal/xlsx"
	"payrecon/recon"
	"payrecon/recon/report"
)

func TestWorkbookSheets(t *testing.T) {
	b := cleanWeek()
	want := []string{"Summary", "Exceptions", "Waiting", "Settlement", "Reconciling items", "Inputs"}
	book := b.issue().workbook(t)
	if got := book.GetSheetList(); !slices.Equal(got, want) || book.GetActiveSheetIndex() != 0 {
		t.Errorf("got %q, open on sheet %d", got, book.GetActiveSheetIndex())
	}
	b.options.ListMatched = true
	book = b.issue().workbook(t)
	if got := book.GetSheetList(); !slices.Equal(got, append(want, "Matched")) {
		t.Errorf("with matched items, got %q", got)
	}
	book.wantRun("Matched", "-80.10", "-80.10", "2026-05-26", "receipt id")
}

func TestSummaryVerdict(t *testing.T) {
	lost, cancelling := incompleteWeek().issue(), cleanWeek().issue()
	lost.report.Proof.Unexplained = -40_00
	cancelling.report.Days[0].Proof.Unexplained, cancelling.report.Days[1].Proof.Unexplained = 5, -5
	for name, test := range map[string]struct {
		issued
		lines []string
	}{
		"clean":      {cleanWeek().issue(), []string{"Ready to sign for what was checked: no open exceptions.", "Not checked: the network's record and the network's balance."}},
		"exceptions": {troubledWeek().issue(), []string{"Review before signing: 9 open exceptions, with $9,950,234.75 at risk; 1 late payment."}},
		"incomplete": {incompleteWeek().issue(), []string{
			"Do not sign yet", "The ledger does not cover 2026-05-27.", "The poll stage has not succeeded", "so far", "",
			"core-0.csv was refused", "core-1.csv", "core-2.csv", "2 more problems",
		}},
		"unbalanced":     {lost, []string{"Do not sign.", "-$40.00 is unexplained", "also incomplete", "The ledger does not cover"}},
		"unbalanced day": {cancelling, []string{"Do not sign.", "cancel out"}},
	} {
		t.Run(name, func(t *testing.T) {
			const bannerRow = 4
			rows := test.workbook(t).shown("Summary")[bannerRow-1:]
			for i, want := range test.lines {
				if got := strings.Join(rows[i], ""); !strings.Contains(got, want) {
					t.Errorf("row %d is %q, want %q", bannerRow+i, got, want)
				}
			}
		})
	}
}

func TestSummaryFigures(t *testing.T) {
	book := troubledWeek().issue().workbook(t)
	book.wantRun("Summary", "Posted more than once", "1", "48,200.00")
	book.wantRun("Summary", "Total open", "9", "9,952,334.75")
	book.wantRun("Summary", "Of these, carried forward", "1")
	book.wantRun("Summary", "Total items", "12")
	book.wantRun("Summary", "Difference", "47,619.50")
	book.wantRun("Summary", "Unexplained", "0.00")
	book.wantFormulasTrue("Summary", 7)
}

func TestExceptionRow(t *testing.T) {
	r := troubledWeek().issue()
	line := &r.sections[report.SectionExceptions][0]
	line.Also, line.Suggestion = []recon.ExceptionType{recon.AccountMismatch, recon.MissingEvent}, "Same account and amount as PAY-5."
	book := r.workbook(t)
	book.wantRun("Exceptions", "Requested", "Network net", "Ledger net", "What is wrong", "What to do next")
	book.wantRun("Exceptions", "1,000.00", "-1,000.00", "-100.00", line.Reason, line.NextStep()+"\n"+line.Suggestion)
	rows := byHeader(book.shown("Exceptions"))
	wantValues(t, rows[0], map[string]string{
		"Exception": "Amounts differ", "Exception ID": string(line.ID), "Date": "2026-05-22", "Age": "2",
		"Difference": "-900.00", "Account": "****3456", "Track ID": "006932100000009", "Tied by": "receipt id", "Also": "Accounts differ; Event is missing",
	})
	wantValues(t, rows[1], map[string]string{"Business ID": "PAY-5", "Carried forward": "Yes", "Ledger net": ""})
	for _, header := range []string{"Date", "Age", "Amount", "Requested", "Difference", "Post date"} {
		if !book.isNumber("Exceptions", book.under(header)) {
			t.Errorf("%s is not a number", header)
		}
	}
	if !book.isText("Exceptions", book.under("Track ID")) {
		t.Error("a track id of digits is not text")
	}
}

func TestWorkbookKeepsTextAsText(t *testing.T) {
	for _, s := range append([]string{"<b>&amp;", "_x0041_", "0012"}, formulaLike...) {
		book := withText(s).workbook(t)
		for _, header := range []string{"Business ID", "Account", "Payee", "What is wrong"} {
			cell := book.under(header)
			if got := must(book.GetCellValue("Exceptions", cell, raw)); got != s || !book.isText("Exceptions", cell) {
				t.Errorf("%s holds %q, want the text %q", header, got, s)
			}
		}
	}
}

func TestLongTextIsShownOrSaidToBeCut(t *testing.T) {
	sentence := strings.Repeat("Ten words or so go into each line of this. ", 12)
	book := withText(sentence).workbook(t)
	if height := must(book.GetRowHeight("Exceptions", 2)); height < 12*xlsx.BodyPoints {
		t.Errorf("a row of twelve lines is %v points high", height)
	}
	book = withText(strings.Repeat("𝄞", excelize.TotalCellChars)).workbook(t)
	got := must(book.GetCellValue("Exceptions", book.under("What is wrong"), raw))
	if len(utf16.Encode([]rune(got))) > excelize.TotalCellChars || !strings.HasSuffix(got, "has the whole text.]") {
		t.Errorf("an overlong cell ends in %q", got[len(got)-40:])
	}
}

func TestEmptyListsSaySo(t *testing.T) {
	book := new(bank).issue().workbook(t)
	book.wantRun("Exceptions", "There are no open exceptions.")
	book.wantRun("Waiting", "Nothing is waiting.")
	book.wantRun("Reconciling items", "No item differs between the network and the ledger in this range.")
	book.wantRun("Inputs", "Sources", "None")
	book.wantFormulasTrue("Settlement", settlementFormulas-1) // it has no fees
	incompleteWeek().issue().workbook(t).wantRun("Exceptions",
		"There are no open exceptions. This report is incomplete, so that may change: see the Summary.")
}

// settlementFormulas are those of six days with two rails, and no statement or prior report.
const settlementFormulas = 6*2 + 3*11 + // each rail's net, and three rows of totals
	1 + // the month's fees
	6*4 - 2 + 9 + // each day's opening and closing but the first opening, and the range's roll-forward
	6*3 + 8 + 4 // each day's proof, the range's, and the sums of the reconciling items

func TestSettlement(t *testing.T) {
	book := troubledWeek().issue().workbook(t)
	book.wantRun("Settlement", "2026-05-23", "Bank closed", "-80.10", "0.00", "-80.10", "0.00", "-80.10", "0.00", "0.00", "0.00")
	book.wantRun("Settlement", "Whole range", "", "-51,769.10", "-99,388.60", "47,619.50", "0.25", "-9.00", "47,628.25", "0.00", "0.00")
	book.wantFormulasTrue("Settlement", settlementFormulas)
	book.wantRun("Reconciling items", "Matched", "500.00", "0.25", "0.00", "0.00", "0.00", "0.25", causes[0].meaning)
	incompleteWeek().issue().workbook(t).wantRun("Settlement", "2026-05-27", "Missing")
}

func TestInputs(t *testing.T) {
	book := incompleteWeek().issue().workbook(t)
	book.wantRun("Inputs", "core-4.csv was refused: line 12 has a fraction of a cent.")
	book.wantRun("Inputs", "Ledger", "core-2026-05-27.csv", "3", "", "2026-05-22", "2026-05-27", "2026-05-28 05:30")
	book.wantRun("Inputs", "poll", "", "", "", "", "", "It has never succeeded.")
	book.wantRun("Inputs", "Postings", "3", "-1,830.35")
	book.wantRun("Inputs", "match.posting_lag_days", "", "", "", "", "", "1")
}

func TestHeadersAreFrozenFilteredAndPrinted(t *testing.T) {
	book := troubledWeek().issue().workbook(t)
	for sheet, want := range map[string]struct{ header, last int }{
		"Exceptions": {1, 10}, "Waiting": {1, 2}, "Reconciling items": {1, 7}, "Inputs": {1, 12},
	} {
		if panes := must(book.GetPanes(sheet)); !panes.Freeze || panes.YSplit != want.header {
			t.Errorf("%s has panes %+v", sheet, panes)
		}
		filter := fmt.Sprintf("'%s'!$A$%d:$%s$%d", sheet, want.header, xlsx.ColumnName(len(book.shown(sheet)[want.header-1])), want.last)
		if got := book.definedName(sheet, "_xlnm._FilterDatabase"); got != filter {
			t.Errorf("the filter is %s, want %s", got, filter)
		}
		if got := book.definedName(sheet, "_xlnm.Print_Titles"); !strings.HasSuffix(got, fmt.Sprintf("!$%d:$%[1]d", want.header)) {
			t.Errorf("%s repeats %q", sheet, got)
		}
	}
	for _, sheet := range book.GetSheetList() {
		page, footer := must(book.GetPageLayout(sheet)), must(book.GetHeaderFooter(sheet)).OddFooter
		if *page.Orientation != "landscape" || !*must(book.GetSheetProps(sheet)).FitToPage || !strings.Contains(footer, "version 7") {
			t.Errorf("%s prints %s, with the footer %q", sheet, *page.Orientation, footer)
		}
	}
}

func TestColumnsHoldBillions(t *testing.T) {
	b := cleanWeek()
	b.unrequested(friday, 0).posted(friday, -98_765_432_109_87)
	book := b.issue().workbook(t)
	for _, sheet := range []string{"Summary", "Exceptions", "Settlement", "Reconciling items", "Inputs"} {
		for y, r := range book.shown(sheet) {
			for x, shown := range r {
				// A comma or a point is half as wide as a digit.
				needs := float64(len(shown)) - float64(strings.Count(shown, ",")+1)/2 + 1
				width := must(book.GetColWidth(sheet, xlsx.ColumnName(x+1)))
				if book.isNumber(sheet, xlsx.At(x+1, y+1).String()) && width < needs {
					t.Errorf("%s shows %s in a column of %v", sheet, shown, width)
				}
			}
		}
	}
}

func TestColumnWidthsAreStoredFromLeftToRight(t *testing.T) {
	content := cleanWeek().issue().as(t, XLSX)
	parts := must(zip.NewReader(bytes.NewReader(content), int64(len(content))))
	if summary := must(fs.ReadFile(parts, "xl/worksheets/sheet1.xml")); !bytes.Contains(summary, []byte(`<cols><col min="1" `)) {
		t.Errorf("the widths do not start at column A: %s", summary)
	}
}

// manyBreaks has n payments that were never posted.
func manyBreaks(n int) issued {
	b := new(bank)
	for i := range n {
		b.send(recon.BusinessID(fmt.Sprint("PAY-", i)), friday, recon.Cents(i+1)).accepted()
	}
	return b.issue()
}

func TestFullSheetsSpill(t *testing.T) {
	for _, test := range []struct{ lines, perSheet, sheets int }{{3, 3, 1}, {4, 3, 2}, {9, 3, 3}, {xlsx.SampleRows + 5, 600, 2}} {
		r := manyBreaks(test.lines)
		var out bytes.Buffer
		if err := writeWorkbook(&out, source{r.report, r.lines}, test.perSheet+1); err != nil {
			t.Fatal(err)
		}
		book := openWorkbook(t, out.Bytes())
		names := slices.Insert([]string{"Exceptions", "Exceptions 2", "Exceptions 3"}[:test.sheets], test.sheets, "Waiting")
		if got := book.GetSheetList()[1 : test.sheets+2]; !slices.Equal(got, names) {
			t.Fatalf("%+v gave the sheets %q", test, got)
		}
		seen := 0
		for _, sheet := range names[:test.sheets] {
			for i, values := range byHeader(book.shown(sheet)) {
				if values["Business ID"] != fmt.Sprint("PAY-", seen) || i >= test.perSheet {
					t.Fatalf("%+v: line %d of %s is %s", test, i, sheet, values["Business ID"])
				}
				seen++
			}
		}
		if seen != test.lines {
			t.Errorf("%+v listed %d", test, seen)
		}
		book.wantFormulasTrue("Settlement", settlementFormulas-1) // it has no fees
	}
}

func TestTemporaryFilesAreRemoved(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	r := troubledWeek().issue()
	for name, write := range map[string]func() error{
		"success":        func() error { return Write(io.Discard, XLSX, r.report, r.lines) },
		"failing lines":  func() error { return Write(io.Discard, XLSX, r.report, failingAfter(r.lines)) },
		"failing writer": func() error { return Write(brokenWriter{}, XLSX, r.report, r.lines) },
	} {
		if err := write(); (err == nil) != (name == "success") {
			t.Errorf("%s gave %v", name, err)
		}
		if left := must(os.ReadDir(dir)); len(left) > 0 {
			t.Errorf("%s left %v", name, left)
		}
	}
}

func BenchmarkWrite(b *testing.B) {
	const exceptions = 20_000
	r := manyBreaks(exceptions)
	for _, format := range formats {
		b.Run(string(format), func(b *testing.B) {
			for b.Loop() {
				if err := Write(io.Discard, format, r.report, r.lines); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.N*exceptions)/b.Elapsed().Seconds(), "exceptions/s")
		})
	}
}
