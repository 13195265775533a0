package recon

import (
	"testing"
	"time"
)

func TestProofOfOneDay(t *testing.T) {
	sent, paid := sentTransfer(), debit(100_00)
	second := event("DrPmt/Acpt", "X-Request-ID=req-1", "PmtHubTrakId=trk-2")
	for _, c := range []struct {
		name            string
		facts           given
		network, ledger Cents
		bridge          Bridge
	}{
		{"outbound", given{sent, acceptedEvent, paid}, -100_00, -100_00, Bridge{}},
		{"inbound", given{inboundEvent, credit(100_00).onAccount("2222")}, 100_00, 100_00, Bridge{}},
		{"separate fee", given{withFee(sent, 50), acceptedEvent, paid, debit(50)}, -100_00, -100_50, Bridge{Fees: 50}},
		{"added fee", given{withFee(sent, 50), acceptedEvent, debit(100_50)}, -100_00, -100_50, Bridge{Fees: 50}},
		{"a fee ahead of its payment", given{withFee(sent, 50), acceptedEvent, debit(50), paid.dated(tuesday + 1)}, -100_00, -50, Bridge{Fees: 50, Timing: -100_00}},
		{"an exception's fee", given{withFee(sent, 50), acceptedEvent, debit(100_50).onAccount("9")}, -100_00, -100_50, Bridge{Exceptions: 50}},
		{"refunded next day", given{sent, rejectedEvent, paid, credit(100_00).dated(tuesday + 1)}, 0, -100_00, Bridge{Timing: 100_00}},
		{"never posted", given{sent, acceptedEvent}, -100_00, 0, Bridge{Exceptions: -100_00}},
		{"at the network's amount", given{sent, event("DrPmt/Acpt", "XferAmt=90"), paid}, -90_00, -100_00, Bridge{Exceptions: 10_00}},
		{"unclaimed events count", given{acceptedEvent, paid}, -100_00, -100_00, Bridge{}},
		{"one track id counts once", given{sentTransfer(foundAs("Accepted")), acceptedEvent, event("DrPmt/Acpt", "TrnRcptId="), paid}, -100_00, -100_00, Bridge{}},
		{"two count twice", given{sent, acceptedEvent, second, paid}, -200_00, -100_00, Bridge{Exceptions: -100_00}},
		{"a conflict does not count", given{sent, acceptedEvent, rejectedEvent, paid}, 0, -100_00, Bridge{Exceptions: 100_00}},
		{"a held event does not count", given{event("DrPmt/Acpt", "EventUniqueId=")}, 0, 0, Bridge{}},
		{"conflicting ids do not count", given{sent, transferNo(2), event("DrPmt/Acpt", "X-Request-ID=req-2")}, 0, 0, Bridge{}},
		{"an item dated after the range", given{transfer(postedAt(noon.AddDate(0, 0, 1)), takenAs("trk-1")), paid.naming("", "trk-1")}, 0, -100_00, Bridge{Exceptions: 100_00}},
	} {
		t.Run(c.name, func(t *testing.T) {
			report := reportOn(weekLater(), Range{tuesday, tuesday}, c.facts.facts())
			equal(t, "proof", report.Proof, Proof{NetworkNet: c.network, LedgerNet: c.ledger, Bridge: c.bridge})
		})
	}
}

func TestAWaitingItemsDifferenceIsItsFeeAndTiming(t *testing.T) {
	j := weekLater()
	delete(j.Covered, tuesday+1)
	report := reportOn(j, Range{tuesday, tuesday}, given{withFee(sentTransfer(), 50), acceptedEvent, debit(50)}.facts())
	equal(t, "waiting", report.Summary.Counts, Counts{Items: 1, Waiting: 1})
	equal(t, "proof", report.Proof, Proof{NetworkNet: -100_00, LedgerNet: -50, Bridge: Bridge{Fees: 50, Timing: -100_00}})
}

func TestTimingReversesOnTheNextDay(t *testing.T) {
	facts := given{sentTransfer(), acceptedEvent, debit(100_00).dated(tuesday + 1)}.facts()
	report := reportOn(weekLater(), Range{tuesday, tuesday + 1}, facts)
	equal(t, "Tuesday", report.Days[0].Proof, Proof{NetworkNet: -100_00, Bridge: Bridge{Timing: -100_00}})
	equal(t, "Wednesday", report.Days[1].Proof, Proof{LedgerNet: -100_00, Bridge: Bridge{Timing: 100_00}})
	equal(t, "both", report.Proof, Proof{NetworkNet: -100_00, LedgerNet: -100_00})
}

func TestRailDates(t *testing.T) {
	settlesOn := func(rules Rules, facts ...any) Date {
		return rules.settlements(rules.Group(given(facts).facts())[0])[0].date
	}
	acceptedAt := func(rail, local string) Event {
		e := event("DrPmt/Acpt", "PmtRailType="+rail, "EventTimeDt="+eastern(local).UTC().Format("2006-01-02T15:04:05"))
		e.ReceivedAt = eastern(local)
		return e
	}
	rules := testRules()
	rules.Zone = must(time.LoadLocation("America/Los_Angeles"))
	for _, c := range []struct{ rail, at, want string }{
		{"FedNow", "2026-06-02 19:00", "2026-06-02"},
		{"FedNow", "2026-06-02 19:01", "2026-06-03"},
		{"FedNow", "2026-11-01 18:30", "2026-11-01"}, // a day of 25 hours
		{"RTP", "2026-06-02 23:59", "2026-06-02"},
		{"RTP", "2026-06-03 00:00", "2026-06-03"},
	} {
		equal(t, c.rail+" at "+c.at, settlesOn(rules, sentTransfer(), acceptedAt(c.rail, c.at)).String(), c.want)
	}

	lateLookup := foundAs("Accepted")
	lateLookup.At = noon.AddDate(0, 0, 3)
	equal(t, "accepted only by a lookup", settlesOn(rules, transfer(postedAt(noon.AddDate(0, 0, 1)), takenAs("trk-1"), lateLookup)), tuesday+1)

	rules.Cutoffs.RTP = 0
	equal(t, "with a cut-off of 00:00", settlesOn(rules, acceptedEvent), tuesday)
}

func TestItemsOutsideTheMatch(t *testing.T) {
	j := weekLater()
	j.Rules.Match.StartDate, j.Rules.Match.TransactionCodes = tuesday+1, []string{"RTP"}
	report := reportOn(j, Range{tuesday, tuesday}, given{debit(7_00).coded("RTP"), debit(20_00).coded("ATM")}.facts())
	equal(t, "proof", report.Proof, Proof{LedgerNet: -7_00, Bridge: Bridge{Timing: 7_00}})
	equal(t, "before the start", report.Inputs.BeforeStart, Total{1, 7_00})
	equal(t, "other codes", report.Inputs.OtherCodes, Total{1, -20_00})
	equal(t, "summary", report.Summary, Summary{})
}

func TestPostingThatTheMatchLostIsUnexplained(t *testing.T) {
	// The two days cancel out, so only the proof of each day can show it.
	tally := weekLater().NewTally(Range{tuesday, tuesday + 1}, ReportOptions{}, nil)
	report := tally.Finish(map[Date]Total{tuesday: {1, -5_00}, tuesday + 1: {1, 5_00}}, Inputs{})
	equal(t, "unexplained on Tuesday", report.Days[0].Proof.Unexplained, 5_00)
	equal(t, "balanced", report.Balanced(), false)
	equal(t, "clean", report.Clean(), false)
}
