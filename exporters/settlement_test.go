package exporters

import (
	"bytes"
	"slices"
	"testing"

	"payrecon/exporters/internal/xlsx"
	"payrecon/recon"
	"payrecon/recon/report"
)

// formulaOf is the formula in a column of the first row that begins with these labels, with that row's number.
func (b readBack) formulaOf(sheet string, column int, labels ...string) (formula string, row int) {
	row = 1 + slices.IndexFunc(b.shown(sheet), func(r []string) bool { return len(r) >= len(labels) && slices.Equal(r[:len(labels)], labels) })
	return must(b.GetCellFormula(sheet, xlsx.At(column, row).String())), row
}

func TestSettlementByRail(t *testing.T) {
	book := fullWeek("").workbook(t)
	book.wantRun("Settlement", "2026-05-22", "RTP", "3", "50,450.00", "0", "0.00", "1", "315.75", "0", "0.00", "0", "0.00", "-50,450.00", "Totals agree")
	book.wantRun("Settlement", "2026-05-26", "RTP", "3", "1,275.00", "0", "0.00", "1", "220.00", "0", "0.00", "1", "0.25", "-1,275.00", "Totals differ")
	book.wantRun("Settlement", "2026-05-27", "RTP", "1", "9.00", "0", "0.00", "0", "0.00", "1", "220.00", "0", "0.00", "-9.00", "No record")
	book.wantRun("Settlement", "2026-05-27", "Rail not known", "1", "77.00")
	book.wantRun("Settlement", "Total", "RTP", "8", "51,814.10")
	book.wantRun("Settlement", "Total", "All rails", "9", "51,891.10", "0", "0.00", "2", "535.75", "1", "220.00", "1", "0.25", "-51,891.10")
	book.wantRun("Settlement", "2026-05-26", "RTP", "4", "1,300.00", "1", "10.00", "-1", "-25.00", "-1", "-10.00")
	// A third rail has a day and a total, each statement has four differences, and the opening has three.
	book.wantFormulasTrue("Settlement", settlementFormulas+1+11+2*4+3)
}

func TestRollForward(t *testing.T) {
	book := fullWeek("").workbook(t)
	book.wantRun("Settlement", "Closing of version 5", "", "2", "-3,160,030.00")
	book.wantRun("Settlement", "Prior-period changes", "", "1", "17.50")
	book.wantRun("Settlement", "2026-05-22", "Friday", "3", "-3,160,012.50", "2", "-584.25", "0", "0.00", "5", "-3,160,596.75")
	const opening, closing = 4, 10
	if formula, row := book.formulaOf("Settlement", opening, "2026-05-23", "Saturday"); formula != xlsx.At(closing, row-1).String() {
		t.Errorf("the opening on row %d is %q", row, formula)
	}
	if formula, _ := book.formulaOf("Settlement", opening, "Prior-period changes"); formula != "ROUND(SUM('Prior-period changes'!G2:G3),2)" {
		t.Errorf("the prior-period changes are %q", formula)
	}
}

func TestOpeningThatLateFactsDoNotExplainIsShown(t *testing.T) {
	r := troubledWeek().issue()
	r.report.Prior = &report.PriorPeriod{Version: 5, Closing: recon.Total{Count: 1, Amount: -20_00}}
	book := r.workbook(t)
	book.wantRun("Settlement", "Not from late facts", "", "", "7.50")
	book.wantRun("Summary", "No late fact accounts for $7.50 of the change from version 5's closing: compare the two reports' settings.")
	book.wantFormulasTrue("Settlement", settlementFormulas+2)
}

func TestEveryListSpillsWithItsTotals(t *testing.T) {
	r := fullWeek("")
	var out bytes.Buffer
	if err := writeWorkbook(&out, source{r.report, r.lines}, 2); err != nil {
		t.Fatal(err)
	}
	book := openWorkbook(t, out.Bytes())
	for _, sheet := range []string{"Prior-period changes 2", "Changes 2", "Manual actions 4"} {
		if !slices.Contains(book.GetSheetList(), sheet) {
			t.Errorf("%s is not among %q", sheet, book.GetSheetList())
		}
	}
	book.wantFormulasTrue("Settlement", settlementFormulas+23)
}
