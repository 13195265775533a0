package recon_test

import (
	"testing"

	"payrecon/recon"
	"payrecon/recon/report"
)

func TestAStatementDiffersAlikeWhetherItComesBeforeOrAfterTheReport(t *testing.T) {
	byEvent, byLookup := given{sentTransfer(), acceptedEvent}, given{sentTransfer(foundAs("Accepted"))}
	sent := func(rail recon.Rail, count int, amount recon.Cents) recon.StatementLine {
		return recon.StatementLine{Date: tuesday, Rail: rail, Sent: recon.Total{count, amount}}
	}
	for _, c := range []struct {
		name      string
		facts     given
		statement []recon.StatementLine
		want      int
	}{
		{"it agrees", byEvent, []recon.StatementLine{sent(recon.RTP, 1, 100_00), sent(recon.FedNow, 0, 0)}, 0},
		{"another sum", byEvent, []recon.StatementLine{sent(recon.RTP, 1, 100_01)}, 1},
		{"another count", byEvent, []recon.StatementLine{sent(recon.RTP, 2, 100_00)}, 1},
		{"the other rail", byEvent, []recon.StatementLine{sent(recon.RTP, 0, 0), sent(recon.FedNow, 1, 100_00)}, 2},
		{"one more received", byEvent, []recon.StatementLine{{Date: tuesday, Rail: recon.RTP, Sent: recon.Total{1, 100_00}, Received: recon.Total{1, 5}}}, 1},
		{"no known rail, and one rail unstated", byLookup, []recon.StatementLine{sent(recon.RTP, 0, 0)}, 0},
		{"no known rail, and neither rail has it", byLookup, []recon.StatementLine{sent(recon.RTP, 0, 0), sent(recon.FedNow, 0, 0)}, 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			reportWith := func(statement []recon.StatementLine) report.Report {
				j := weekLater()
				tally := report.NewTally(j, recon.Range{tuesday, tuesday}, recon.ReportOptions{}, func(report.Section, recon.Line) {})
				tally.Add(new(j.Verdict(c.facts.item())))
				tally.Compare(statement)
				return tally.Finish(nil, report.Inputs{})
			}
			shown := reportWith(c.statement)
			equal(t, "before", shown.StatementDifferences(), c.want)
			equal(t, "after", len(reportWith(nil).Days[0].Contradictions(c.statement, 1)), c.want)
			equal(t, "once a version has shown it", shown.Days[0].Contradictions(c.statement, 1), nil)
		})
	}
}
