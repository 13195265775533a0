package exporters

import (
	"slices"
	"strings"
	"testing"

	"payrecon/exporters/internal/xlsx"
)

func TestListsThatAppearOnlyWithRows(t *testing.T) {
	book := fullWeek("").workbook(t)
	want := []string{
		"Summary", "Exceptions", "Waiting", "Settlement", "Reconciling items", "Inputs",
		"Explained", "Prior-period changes", "Changes since the last version", "Manual actions",
	}
	if got := book.GetSheetList(); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	book.wantRun("Explained", "PAY-14", "2026-05-26", "45.00", "-5.00", "Write off", "Too small to recover.", "preparer", "reviewer", "2026-05-27 15:00")
	book.wantRun("Prior-period changes", "0.00", "-30.00", "30.00", "2026-05-20: network $0.00, ledger -$50.00\n2026-05-21: network $0.00, ledger $20.00")
	book.wantRun("Changes since the last version", "New", "Amounts differ", "PAY-4")
	book.wantRun("Manual actions", "2026-05-27 15:00", "preparer", "explain", "X1", "Too small to recover.")
	book.wantRun("Inputs", "Program", "payrecon", "", "", "", "", "", "v1.4.0")
}

func TestExceptionsShowWhoHasThem(t *testing.T) {
	r := fullWeek("")
	rows := byHeader(r.workbook(t).shown("Exceptions"))
	wantValues(t, rows[0], map[string]string{
		"Item": "PAY-4", "At risk": "900.00", "New or older": "New", "Owner": "operations", "Proposal": "Explain",
		"What to do next": "Approve or decline the proposal by preparer to explain as corrected in core: Posted on the 28th.",
	})
	wantValues(t, rows[1], map[string]string{"New or older": "Older", "Owner": "", "Proposal": ""})
	wantValues(t, csvRows(t, fullWeek("="))[0], map[string]string{
		"at_risk": "900.00", "new": "true", "owner": "'=operations", "proposal_kind": "explain", "proposal_code": "corrected_in_core",
		"proposal_text": "'=Posted on the 28th.", "proposal_by": "'=preparer", "proposal_approved_by": "",
	})
}

func TestWhatPeopleWriteStaysText(t *testing.T) {
	const s = "=1+"
	book := fullWeek(s).workbook(t)
	for sheet, want := range map[string]int{"Exceptions": 1, "Explained": 3, "Manual actions": 9} {
		found := 0
		for y, r := range book.shown(sheet) {
			for x, shown := range r {
				if strings.HasPrefix(shown, s) && book.isText(sheet, xlsx.At(x+1, y+1).String()) {
					found++
				}
			}
		}
		if found != want {
			t.Errorf("%s has %d such texts, want %d", sheet, found, want)
		}
	}
}

func TestExceptionsPrintLegibly(t *testing.T) {
	book := fullWeek("").workbook(t)
	var width float64
	for i := range exceptionList.Printed {
		width += must(book.GetColWidth("Exceptions", xlsx.ColumnName(i+1))) * xlsx.PointsPerDigit
	}
	if points := xlsx.BodyPoints * xlsx.PaperWidth / width; points < 7.5 {
		t.Errorf("the text prints at %.1f points", points)
	}
}
