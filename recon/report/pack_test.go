package report_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"payrecon/recon"
	"payrecon/recon/report"
)

var packStart = recon.DateOf(time.Date(2026, time.June, 1, 0, 0, 0, 0, time.UTC))

// june counts its days from 1.
func june(from, to recon.Date) recon.Range {
	return recon.Range{From: packStart + from - 1, To: packStart + to - 1}
}

func packOf(days recon.Range, versions ...*report.Version) *report.Pack {
	for i, v := range versions {
		v.Version = i + 1
	}
	p := &report.Pack{Range: days}
	slices.Reverse(versions)
	p.Choose(versions)
	return p
}

func versionOf(days recon.Range, signatures int, changes ...func(*report.SignOff)) *report.Version {
	v := &report.Version{Issue: report.Issue{Days: days}}
	for _, place := range []**report.Signature{&v.SignOff.Preparer, &v.SignOff.Reviewer}[:signatures] {
		*place = &report.Signature{Actor: "someone", At: (days.To + 2).Start(time.UTC)}
	}
	for _, change := range changes {
		change(&v.SignOff)
	}
	return v
}

func TestEachDayHasOneFinalVersion(t *testing.T) {
	stale := func(s *report.SignOff) { s.OutOfDateBecause = []string{"Postings have come."} }
	superseded := func(s *report.SignOff) { s.SupersededBy = 2 }
	day, month := june(1, 1), june(-5, 30)
	for want, versions := range map[string][]*report.Version{
		"no_report, final 0, packed []":                  nil,
		"not_signed, final 2, packed [2]":                {versionOf(day, 0, superseded), versionOf(day, 0)},
		"not_reviewed, final 1, packed [1]":              {versionOf(day, 1)},
		"not_reviewed, final 2, packed [1 2]":            {versionOf(day, 1, superseded), versionOf(day, 0)},
		"signed, final 1, packed [1]":                    {versionOf(month, 2)},
		"signed, final 1, packed [1 3]":                  {versionOf(day, 2), versionOf(month, 0), versionOf(month, 0)},
		"signed, final 2, packed [1 2]":                  {versionOf(day, 2), versionOf(month, 2)},
		"signed, final 1, packed [1 2]":                  {versionOf(day, 2), versionOf(month, 2, stale)},
		"signed_out_of_date, final 1, packed [1]":        {versionOf(day, 2, stale)},
		"signed_version_replaced, final 2, packed [1 2]": {versionOf(day, 2, superseded), versionOf(day, 1)},
		"signed_version_replaced, final 3, packed [1 3]": {versionOf(day, 2, stale), versionOf(month, 0), versionOf(month, 0)},
	} {
		p, final, packed := packOf(day, versions...), 0, []int{}
		if p.Days[0].Final != nil {
			final = p.Days[0].Final.Version
		}
		for _, v := range p.Versions {
			if v.Packed {
				packed = append(packed, v.Version)
			}
		}
		if got := fmt.Sprintf("%s, final %d, packed %v", p.Days[0].State(), final, packed); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAPackNamesTheDaysThatNobodyAnswersFor(t *testing.T) {
	p := packOf(june(1, 6), versionOf(june(-1, 2), 2), versionOf(june(2, 4), 0), versionOf(june(6, 8), 2))
	want := []string{
		"Signed by two people: 3 of 6 days (2026-06-01 to 2026-06-02, 2026-06-06).",
		"Signed by nobody: 2 of 6 days (2026-06-03 to 2026-06-04).",
		"In no report: 1 of 6 days (2026-06-05).",
	}
	if got := p.Signing(); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if got := p.Cautions(); !strings.HasSuffix(got[len(got)-1], "may show more: 2026-06-02.") {
		t.Errorf("got %q", got)
	}
	if got := p.Logged(); got != june(1, 10) {
		t.Errorf("the log is of %s, and misses the last signature", got)
	}
}

func TestAPackTakesEachDaysBalanceFromItsFinalVersion(t *testing.T) {
	p := packOf(june(1, 5), versionOf(june(0, 3), 0), versionOf(june(2, 2), 0), versionOf(june(4, 4), 0))
	issued := func(version int, difference recon.Cents) (r report.Report) {
		r.Version = version
		gap := report.BalanceGap{Rail: recon.FedNow, Cause: report.NoClosingBalance}
		for day := range p.Versions[version-1].Days.Days() {
			r.Days, gap.Days = append(r.Days, report.Day{Date: day, BusinessDay: true}), append(gap.Days, day)
			r.Balances = append(r.Balances, report.Balance{Date: day, Rail: recon.RTP, Network: 100_00, Books: 100_00 - difference, Difference: difference})
		}
		r.BalanceGaps = []report.BalanceGap{gap}
		return r
	}
	old := issued(3, 0)
	old.Balances, old.BalanceGaps = nil, nil
	p.TakeBalances(old)
	if got := p.Proving()[0]; got != "There is no balance proof for any of these days." {
		t.Error(got)
	}
	p.TakeBalances(issued(1, 0))
	p.TakeBalances(issued(2, 5_00))
	want := []string{
		"The RTP balance was checked on 3 days. On 2026-06-03 the network had $100.00 and the books $100.00, with $0.00 of reconciling items " +
			"and a difference of $0.00. It is NOT PROVED for 2026-06-02, where a difference stood.",
		"The FedNow balance is not proved for 2026-06-01 to 2026-06-03: FedNow's own reports give no closing balance.",
		"No balance is proved for 2026-06-04: the final version was issued before payrecon checked balances.",
		"No balance is proved for 2026-06-05, which no report gives.",
	}
	if got := p.Proving(); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAnExplanationBearsOnTheDaysThatItsExceptionWasOpen(t *testing.T) {
	for open, want := range map[recon.Range]bool{june(1, 9): false, june(1, 10): true, june(1, 25): true, june(20, 21): true, june(21, 22): false} {
		e := report.Explanation{Exception: recon.Line{Date: open.From}}
		e.ApprovedAt = open.To.Start(time.UTC)
		if e.BearsOn(june(10, 20)) != want {
			t.Errorf("open on %s: want %t", open, want)
		}
	}
}
