package recon_test

import (
	"testing"
	"time"

	"payrecon/recon"
	"payrecon/recon/notice"
	"payrecon/recon/report"
)

func receivedAt(clock string) recon.Event {
	return event("CrPmt/Acpt", "OriginalTxnDirection=Inbound", "XferAmt=75000.00", "EventTimeDt="+eastern(clock).UTC().Format("2006-01-02T15:04:05"))
}

func TestAPaymentIsLateOnceTheLedgerOfItsBusinessDayIsIn(t *testing.T) {
	for _, c := range []struct {
		name, ledgerThrough string
		cutoff              time.Duration
		facts               given
		late                bool
	}{
		{"before 14:00", "2026-06-02", 0, given{receivedAt("2026-06-02 13:59")}, true},
		{"at 14:00", "2026-06-02", 0, given{receivedAt("2026-06-02 14:00")}, false},
		{"before a later cutoff", "2026-06-02", 18 * time.Hour, given{receivedAt("2026-06-02 17:59")}, true},
		{"after an earlier cutoff", "2026-06-02", 9 * time.Hour, given{receivedAt("2026-06-02 10:00")}, false},
		{"its ledger is not in", "2026-06-01", 0, given{receivedAt("2026-06-02 09:00")}, false},
		{"a weekend has no ledger", "2026-06-07", 0, given{receivedAt("2026-06-06 09:00")}, false},
		{"a weekend posts on Monday", "2026-06-08", 0, given{receivedAt("2026-06-06 19:00")}, true},
		{"outbound", "2026-06-02", 0, given{sentTransfer(), acceptedEvent}, true},
		{"sent in time, but accepted after the cutoff", "2026-06-02", 0, given{sentTransfer(), event("DrPmt/Acpt", "EventTimeDt=2026-06-02T18:30:00")}, false},
		{"it waits for its refund", "2026-06-02", 0, given{sentTransfer(), rejectedEvent, debit(100_00)}, false},
		{"it was not paid", "2026-06-02", 0, given{sentTransfer(), rejectedEvent}, false},
	} {
		j := weekLater()
		j.Covered, j.Rules.Match.LedgerCutoff = coveredDays(tuesday-30, on(c.ledgerThrough)), c.cutoff
		v := j.Verdict(c.facts.item())
		equal(t, c.name, []any{v.State, v.Late}, []any{recon.Waiting, c.late})
	}
}

func TestAMissingCreditIsNotGreenThroughALongWeekend(t *testing.T) {
	thursday := on("2026-06-04")
	facts := given{receivedAt("2026-06-04 10:00")}.facts()
	for day := thursday; day <= thursday+3; day++ {
		j := recon.Judge{Rules: testRules(), Now: (day + 1).Start(newYork).Add(6 * time.Hour), Covered: coveredDays(tuesday, thursday)}
		j.Rules.Match.Calendar.Holidays = []recon.Date{thursday + 1}
		rep := reportOn(j, recon.Range{day, day}, facts)
		equal(t, "late", rep.Summary.Late, recon.Total{1, 75_000_00})
		equal(t, "its line", rep.Listed[report.SectionWaiting][0].Late, true)
		equal(t, "advice", rep.Standing(report.SignOff{}).Advice(), "Review before signing: no open exceptions, but 1 late payment.")
		news := notice.ReportNews{Clean: rep.Clean(), Complete: true, Balanced: true, Summary: rep.Summary}
		equal(t, "the mail's subject", news.Standing().Subject(), "1 late payment")
	}
}

func TestAPaymentThatWaitsOnASummaryEntryIsNotLate(t *testing.T) {
	j := weekLater()
	j.Covered = coveredDays(tuesday-30, tuesday)
	j.Rules.Match.LedgerCutoff, j.Rules.Match.Summaries = 18*time.Hour, recon.SummaryRules{{Codes: []string{"901"}}}
	j, items := j.Summarize(j.Rules.Group(given{receivedAt("2026-06-02 10:00")}.facts()))
	v := j.Verdict(items[0])
	equal(t, "state and lateness", []any{v.State, v.Late}, []any{recon.Waiting, false})
}
