package report_test

import (
	"testing"

	"payrecon/recon"
	"payrecon/recon/report"
)

func TestWhichVersionSupersedesAnother(t *testing.T) {
	days, longer := recon.Range{From: 10, To: 11}, recon.Range{From: 10, To: 12}
	others := []report.Issue{
		{Version: 2, Days: days}, {Version: 3, Days: longer, Nightly: true}, {Version: 4, Days: longer},
		{Version: 5, Days: recon.Range{From: 11, To: 11}, Nightly: true},
	}
	for issue, want := range map[report.Issue]int{
		{Version: 1, Days: days}: 2, {Version: 1, Days: days, Nightly: true}: 3, others[0]: 0, others[1]: 4, others[3]: 0,
	} {
		if got := issue.SupersededBy(others); got != want {
			t.Errorf("%+v is superseded by %d, want %d", issue, got, want)
		}
	}
}

func TestHowAnExceptionHasChanged(t *testing.T) {
	for c, want := range map[report.Comparison]recon.Change{
		{Section: report.SectionExceptions}:                            recon.NewException,
		{Section: report.SectionExceptions, WasOpen: true}:             recon.ChangedException,
		{Section: report.SectionExceptions, WasOpen: true, Same: true}: "",
		{Section: report.SectionRemoved}:                               "",
		{Section: report.SectionRemoved, WasOpen: true, Same: true}:    recon.RemovedException,
		{WasOpen: true}: recon.ClearedException,
		{WasOpen: true, Status: recon.StatusExplained}: recon.ExplainedException,
	} {
		if got := c.Change(); got != want {
			t.Errorf("%+v: got %q, want %q", c, got, want)
		}
	}
}
