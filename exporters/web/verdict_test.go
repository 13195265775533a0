package web

import (
	"testing"

	"payrecon/recon"
	"payrecon/sql/store"
)

func TestAnInputProblemIsNotCalledAStatementDifference(t *testing.T) {
	report := recon.Report{Complete: true, Inputs: recon.Inputs{Problems: []string{"A file was not loaded."}}}
	if got, want := verdictOn(store.ReportRecord{Report: report}), (verdict{"warn", "Check the inputs"}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
