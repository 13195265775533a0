package exporters

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"payrecon/recon"
	"payrecon/recon/report"
)

func TestJSONHoldsTheWholeReport(t *testing.T) {
	b := troubledWeek()
	b.options.ListMatched = true
	r := b.issue()
	var got struct {
		report.Report
		Exceptions, Waiting, Bridge, Matched []recon.Line
	}
	if err := json.Unmarshal(r.as(t, JSON), &got); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(r.report, got.Report, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("report (-want +got):\n%s", diff)
	}
	sections := map[report.Section][]recon.Line{
		report.SectionExceptions: got.Exceptions, report.SectionWaiting: got.Waiting,
		report.SectionBridge: got.Bridge, report.SectionMatched: got.Matched,
	}
	if diff := cmp.Diff(r.sections, sections); diff != "" {
		t.Errorf("lines (-want +got):\n%s", diff)
	}
}

func TestJSONHasEachRowOnALineOfItsOwn(t *testing.T) {
	var rows []string
	for line := range strings.Lines(string(troubledWeek().issue().as(t, JSON))) {
		if strings.Contains(line, `"PAY-5"`) {
			rows = append(rows, strings.TrimRight(line, ",\n"))
		}
	}
	if len(rows) != 1 || !json.Valid([]byte(rows[0])) {
		t.Fatalf("PAY-5 is on these lines: %q", rows)
	}
	for _, want := range []string{
		`"type":"missing_posting"`, `"also":[]`, `"date":"2026-05-20"`, `"carried_forward":true`, `"amount":"12.50"`,
		`"payee":"Harbor Freight & Marine LLC"`, `"action":"Look for it among the core's unposted items, and on the account under another id. If it is in neither, record that you checked, and debit`,
	} {
		if !strings.Contains(rows[0], want) {
			t.Errorf("%s is not in %s", want, rows[0])
		}
	}
}

func TestJSONListsAreNeverNull(t *testing.T) {
	bare := issued{
		report:   report.Report{Days: []report.Day{{}}, Lines: map[report.Section]int{report.SectionBridge: 1}},
		sections: map[report.Section][]recon.Line{report.SectionBridge: {{Ledger: &recon.LedgerSide{}, Restated: &recon.Restatement{}}}},
	}
	out := bare.as(t, JSON)
	if !json.Valid(out) || bytes.Contains(out, []byte("null")) || !bytes.Contains(out, []byte(`"waiting": []`)) {
		t.Errorf("got %s", out)
	}
	if bytes.Contains(out, []byte(`"matched": [`)) {
		t.Error("matched items are listed without being asked for")
	}
}
