package recon

import "testing"

func TestAStatementDiffersAlikeWhetherItComesBeforeOrAfterTheReport(t *testing.T) {
	byEvent, byLookup := given{sentTransfer(), acceptedEvent}, given{sentTransfer(foundAs("Accepted"))}
	sent := func(rail Rail, count int, amount Cents) StatementLine {
		return StatementLine{Date: tuesday, Rail: rail, Sent: Total{count, amount}}
	}
	for _, c := range []struct {
		name      string
		facts     given
		statement []StatementLine
		want      int
	}{
		{"it agrees", byEvent, []StatementLine{sent(RTP, 1, 100_00), sent(FedNow, 0, 0)}, 0},
		{"another sum", byEvent, []StatementLine{sent(RTP, 1, 100_01)}, 1},
		{"another count", byEvent, []StatementLine{sent(RTP, 2, 100_00)}, 1},
		{"the other rail", byEvent, []StatementLine{sent(RTP, 0, 0), sent(FedNow, 1, 100_00)}, 2},
		{"one more received", byEvent, []StatementLine{{tuesday, RTP, Total{1, 100_00}, Total{1, 5}}}, 1},
		{"no known rail, and one rail unstated", byLookup, []StatementLine{sent(RTP, 0, 0)}, 0},
		{"no known rail, and neither rail has it", byLookup, []StatementLine{sent(RTP, 0, 0), sent(FedNow, 0, 0)}, 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			reportWith := func(statement []StatementLine) Report {
				j := weekLater()
				tally := j.NewTally(Range{tuesday, tuesday}, ReportOptions{}, func(Section, Line) {})
				tally.Add(new(j.Verdict(c.facts.item())))
				tally.Compare(statement)
				return tally.Finish(nil, Inputs{})
			}
			shown := reportWith(c.statement)
			equal(t, "before", shown.StatementDifferences(), c.want)
			equal(t, "after", len(reportWith(nil).Days[0].Contradictions(c.statement, 1)), c.want)
			equal(t, "once a version has shown it", shown.Days[0].Contradictions(c.statement, 1), nil)
		})
	}
}
