package recon_test

import (
	"fmt"
	"testing"
	"time"

	"payrecon/recon"
	"payrecon/recon/report"
)

func TestReportCarriesOpenItemsForward(t *testing.T) {
	wednesday := tuesday + 1
	rep := reportOn(weekLater(), recon.Range{wednesday, wednesday}, given{
		sentTransfer(), acceptedEvent, debit(100_00), // matched before the range
		transferNo(2), // waiting since before it
		dated(naming(debit(1_00), "", ""), tuesday),
		dated(naming(debit(2_00), "", ""), wednesday),
		dated(naming(debit(4_00), "", ""), wednesday+1),
	}.facts())

	equal(t, "summary", rep.Summary, report.Summary{Counts: report.Counts{Items: 1, Exceptions: 1}, OpenExceptions: 2, OpenAmount: 3_00, AtRisk: 3_00, WaitingAmount: 100_00})
	equal(t, "by type", rep.ByType, []report.TypeTotal{{Type: recon.PostingWithoutPayment, Total: recon.Total{2, 3_00}}})
	equal(t, "lines", rep.Lines, map[report.Section]int{report.SectionExceptions: 2, report.SectionWaiting: 1, report.SectionBridge: 1, report.SectionMatched: 0, report.SectionExplained: 0, report.SectionPriorPeriod: 0})
	for _, line := range rep.Listed[report.SectionExceptions] {
		equal(t, "carried forward", line.CarriedForward, line.Date == tuesday)
	}
}

func TestExceptionLine(t *testing.T) {
	days := recon.Range{tuesday, tuesday + 6}
	line := reportOn(weekLater(), days, given{sentTransfer(), acceptedEvent, debit(90_00)}.facts()).Listed[report.SectionExceptions][0]
	earlier := reportOn(weekLater(), days, given{sentTransfer()}.facts()).Listed[report.SectionExceptions][0]
	equal(t, "line", line, recon.Line{
		ID: earlier.ID, State: recon.Exception, Type: recon.AmountMismatch, Date: tuesday, Age: 4, Amount: 100_00,
		BusinessID: "PAY-1", RequestID: "req-1", TrackID: "trk-1", ReceiptID: "rcpt-1",
		Direction: recon.Outbound, Rail: recon.RTP, Account: "****111",
		Reason: "The payment is for $100.00, but the ledger has a net debit of $90.00.", Advice: "Debit ****111 $10.00, quoting trk-1.",
		Customer: "Example Co", Counterparty: "Sample LLC",
		Request:    &recon.RequestSide{Amount: 100_00, Submission: recon.Submitted, Payee: "Sample LLC"},
		Network:    &recon.NetworkSide{Amount: 100_00, Net: -100_00, Outcome: recon.Accepted},
		Ledger:     &recon.LedgerSide{Debits: 90_00, Postings: 1, PostDate: tuesday, Account: "****111", TiedBy: []recon.TieRule{recon.ByReceipt}},
		Difference: -10_00, Bridge: recon.Bridge{Exceptions: -10_00}, AtRisk: 10_00, Fingerprint: line.Fingerprint,
	})
	equal(t, "the finding changed", line.Fingerprint != earlier.Fingerprint, true)
}

func TestALinesAmountIsUnsignedAndItsIDsAreTheFirstKnown(t *testing.T) {
	second := event("DrPmt/Acpt", "X-Request-ID=req-1", "PmtHubTrakId=trk-0", "TrnRcptId=rcpt-0", "XferAmt=90", "EventTimeDt=2026-06-02T17:00:00")
	for want, facts := range map[string]given{
		"100.00 trk-1 rcpt-1": {sentTransfer(), second, acceptedEvent, debit(80_00)},
		"90.00 trk-0 rcpt-0":  {second, naming(debit(80_00), "rcpt-9", "trk-0")},
		"80.00  rcpt-1":       {debit(80_00)},
		"70.00  ":             {recon.Rejection{Amount: -70_00, StagedAt: noon}},
	} {
		j := weekLater()
		line := j.Line(new(j.Verdict(facts.item())))
		equal(t, "line", fmt.Sprintf("%s %s %s", line.Amount, line.TrackID, line.ReceiptID), want)
	}
}

func TestCompleteness(t *testing.T) {
	thursday, sunday, today := tuesday+2, tuesday+5, tuesday+7
	ended := eastern("2026-06-08 00:00")
	unposted := given{sentTransfer(), acceptedEvent}
	for _, c := range []struct {
		name    string
		days    recon.Range
		facts   given
		lacking []recon.Date
		stages  []report.StageInput
		want    []string
		late    bool
	}{
		{name: "a weekend needs no ledger", days: recon.Range{thursday, sunday}, lacking: []recon.Date{sunday - 1, sunday}},
		{name: "an earlier gap that nothing needs", days: recon.Range{thursday, sunday}, lacking: []recon.Date{tuesday}},
		{name: "a due day after the range", late: true, days: recon.Range{tuesday, tuesday}, facts: unposted, lacking: []recon.Date{tuesday + 1}},
		{name: "a stage that ran as the range ended", days: recon.Range{thursday, sunday}, stages: []report.StageInput{{Stage: "pull", LastSuccess: ended}}},
		{
			name: "gaps in the range", days: recon.Range{tuesday, sunday}, lacking: []recon.Date{tuesday, thursday, thursday + 1},
			want: []string{"The ledger does not cover 2026-06-02, 2026-06-04 to 2026-06-05."},
		},
		{
			name: "a gap that a carried item needs", days: recon.Range{thursday, sunday}, facts: unposted, lacking: []recon.Date{tuesday + 1},
			want: []string{"The ledger does not cover 2026-06-03."},
		},
		{
			name: "today", days: recon.Range{today, today},
			want: []string{"The range reaches today, 2026-06-09, which is not over.", "The ledger does not cover 2026-06-09."},
		},
		{
			name: "stages that are behind", days: recon.Range{thursday, sunday},
			stages: []report.StageInput{{Stage: "pull", LastSuccess: ended.Add(-time.Second)}, {Stage: "poll"}},
			want: []string{
				"The pull stage has not succeeded since 2026-06-07 ended.",
				"The poll stage has not succeeded since 2026-06-07 ended.",
			},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			j := weekLater()
			for _, day := range c.lacking {
				delete(j.Covered, day)
			}
			report := reportOn(j, c.days, c.facts.facts(), c.stages...)
			equal(t, "reasons", report.IncompleteBecause, c.want)
			equal(t, "clean", report.Clean(), c.want == nil && !c.late)
		})
	}
}

func TestDayWithOnlyACarriedExceptionIsNotClean(t *testing.T) {
	equal(t, "clean", reportOn(weekLater(), recon.Range{tuesday + 1, tuesday + 1}, given{debit(1)}.facts()).Clean(), false)
}

func TestAReportWithoutExceptionsCanStillBeUnclean(t *testing.T) {
	equal(t, "with nothing wrong", report.Report{Complete: true}.Clean(), true)
	equal(t, "with a problem", report.Report{Complete: true, Inputs: report.Inputs{Problems: []string{"A page could not be read."}}}.Clean(), false)
	differing := report.Day{Rails: []report.RailDay{{Rail: recon.RTP, Statement: &recon.StatementLine{Sent: recon.Total{1, 5}}}}}
	equal(t, "with a statement that differs", report.Report{Complete: true, Days: []report.Day{differing}}.Clean(), false)
	equal(t, "with a cause", report.Report{Complete: true, LikelyCause: &report.LikelyCause{}}.Clean(), false)
}
