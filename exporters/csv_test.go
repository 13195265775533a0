package exporters

import (
	"bytes"
	"encoding/csv"
	"testing"

	"payrecon/recon"
	"payrecon/recon/report"
)

// csvRows gives each row's values by header.
func csvRows(t *testing.T, r issued) []map[string]string {
	t.Helper()
	records, err := csv.NewReader(bytes.NewReader(r.as(t, CSV))).ReadAll()
	if err != nil || len(records) == 0 {
		t.Fatalf("read %d records: %v", len(records), err)
	}
	return byHeader(records)
}

func byHeader(records [][]string) []map[string]string {
	var rows []map[string]string
	for _, record := range records[1:] {
		values := map[string]string{}
		for i, value := range record {
			values[records[0][i]] = value
		}
		rows = append(rows, values)
	}
	return rows
}

func wantValues(t *testing.T, got, want map[string]string) {
	t.Helper()
	for header, value := range want {
		if got[header] != value {
			t.Errorf("%s is %q, want %q", header, got[header], value)
		}
	}
}

func TestCSVListsExceptionsWithTheirThreeSides(t *testing.T) {
	rows := csvRows(t, troubledWeek().issue())
	if len(rows) != 9 {
		t.Fatalf("got %d rows, want 9", len(rows))
	}
	wantValues(t, rows[0], map[string]string{
		"business_id": "PAY-4", "type": "amount_mismatch", "date": "2026-05-22", "age": "2", "account": "****3456",
		"request_amount": "1000.00", "network_net": "-1000.00", "ledger_debits": "100.00", "difference": "-900.00",
		"ledger_tied_by": "receipt id", "action": "Debit ****3456 $900.00, quoting 006932100000009.",
	})
	wantValues(t, rows[1], map[string]string{"business_id": "PAY-5", "carried_forward": "true", "ledger_debits": ""})
}

func TestCSVOfACleanReportIsItsHeader(t *testing.T) {
	if rows := csvRows(t, cleanWeek().issue()); len(rows) != 0 {
		t.Errorf("got %v", rows)
	}
}

var formulaLike = []string{"=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", " =1"}

// withText is a report of one exception that has s wherever an input's text can reach.
func withText(s string) issued {
	r := troubledWeek().issue()
	line := r.sections[report.SectionExceptions][0]
	line.BusinessID, line.RequestID = recon.BusinessID(s), recon.RequestID(s)
	line.TrackID, line.ReceiptID = recon.TrackID(s), recon.ReceiptID(s)
	line.Account, line.Ledger.Account, line.Request.Payee, line.Reason, line.Suggestion = s, s, s, s, s
	r.sections[report.SectionExceptions], r.report.Lines[report.SectionExceptions] = []recon.Line{line}, 1
	return r
}

func TestCSVKeepsTextFromBecomingAFormula(t *testing.T) {
	for _, s := range formulaLike {
		want := map[string]string{"difference": "-900.00"}
		for _, header := range []string{
			"business_id", "request_id", "track_id", "receipt_id", "account", "ledger_account", "request_payee", "reason", "suggestion",
		} {
			want[header] = "'" + s
		}
		wantValues(t, csvRows(t, withText(s))[0], want)
	}
}
