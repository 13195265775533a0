package exporters

import (
	"bytes"
	"encoding/csv"
	"slices"
	"strings"
	"testing"

	"payrecon/recon"
	"payrecon/recon/report"
)

func TestTheSummaryNamesTheBankAndItsTraffic(t *testing.T) {
	r := fullWeek("")
	r.report.InstitutionName = "Example Bank"
	book := r.workbook(t)
	if got := book.shown("Summary")[0][0]; !strings.HasPrefix(got, "Example Bank") {
		t.Errorf("the title is %q", got)
	}
	book.wantRun("Summary", "Sent: RTP", "8", "51,814.10")
	book.wantRun("Summary", "Received: FedNow", "0", "0.00")
	book.wantRun("Summary", "Sent: Rail not known", "1", "77.00")
	troubledWeek().issue().workbook(t).wantRun("Summary", "Waiting", "1 item for $9.00, with any carried forward: see the Waiting sheet.")
}

func TestOnlySheetsWithRowsShow(t *testing.T) {
	for want, b := range map[bool]*bank{false: new(bank), true: troubledWeek()} {
		book := b.issue().workbook(t)
		for _, sheet := range book.GetSheetList() {
			list := slices.Contains([]string{"Exceptions", "Waiting", "Reconciling items"}, sheet)
			if got := must(book.GetSheetVisible(sheet)); got != (want || !list) {
				t.Errorf("%s shows: %t", sheet, got)
			} else if area := book.definedName(sheet, "_xlnm.Print_Area"); got != (area != "") {
				t.Errorf("%s has the print area %q", sheet, area)
			}
		}
	}
}

func TestAPrintedExceptionSaysWhenAndWhose(t *testing.T) {
	r := troubledWeek().issue()
	line := &r.sections[report.SectionExceptions][0]
	line.Customer, line.Ledger.PostingText = "Sample LLC", recon.PostingText{Description: "=PREFUND", Code: "901"}
	rows := r.workbook(t).shown("Exceptions")
	printed := len(exceptionList.Printed)
	wantValues(t, byHeader([][]string{rows[0][:printed], rows[1][:printed]})[0], map[string]string{
		"Date": "2026-05-22", "Customer and account": "Sample LLC\n****3456", "What is wrong": line.Reason + "\n=PREFUND; code 901",
	})
	wantValues(t, csvRows(t, r)[0], map[string]string{"ledger_description": "'=PREFUND", "ledger_code": "901"})
}

func TestAPreviewIsNeverReadyToSign(t *testing.T) {
	r := cleanWeek().issue()
	r.report.Preview, r.report.Version = true, 0
	book := r.workbook(t)
	book.wantRun("Summary", "Preview: this is no version, and cannot be signed.")
	for _, sheet := range book.GetSheetList() {
		if footer := must(book.GetHeaderFooter(sheet)).OddFooter; !strings.Contains(footer, "PREVIEW") {
			t.Errorf("%s has the footer %q", sheet, footer)
		}
	}
}

func TestCorrectionsKeepTextAsTextAndRepeatsApart(t *testing.T) {
	entry := recon.ExportedEntry{Correction: recon.Correction{ID: "C1", Account: "0012345", Amount: -10_00, Reference: "=1+1"}, Exception: "X1"}
	export := &recon.CorrectionExport{New: []recon.ExportedEntry{entry}, Repeated: []recon.RepeatedEntry{{ExportedEntry: entry, Earlier: entry}}}
	written := func(format Format) *bytes.Buffer {
		var out bytes.Buffer
		if err := WriteCorrections(&out, format, recon.Institution{}, export); err != nil {
			t.Fatal(err)
		}
		return &out
	}
	rows := byHeader(must(csv.NewReader(written(CSV)).ReadAll()))
	wantValues(t, rows[0], map[string]string{"status": "to_post", "side": "debit", "account": "0012345", "amount": "10.00", "reference": "'=1+1"})
	wantValues(t, rows[1], map[string]string{"status": "already_exported", "side": "", "account": "", "amount": "", "reference": ""})
	book := openWorkbook(t, written(XLSX).Bytes())
	book.wantRun("To post", "C1", "X1", "debit", "0012345", "10.00", "=1+1")
	book.wantRun("Already exported", "C1", "X1", export.Repeated[0].Note())
	if !book.isText("To post", "D2") || !book.isText("To post", "F2") {
		t.Error("the account or the reference is not text")
	}
}
