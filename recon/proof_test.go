package recon_test

import (
	"testing"
	"time"

	"payrecon/recon"
	"payrecon/recon/report"
)

func TestProofOfOneDay(t *testing.T) {
	sent, paid := sentTransfer(), debit(100_00)
	second := event("DrPmt/Acpt", "X-Request-ID=req-1", "PmtHubTrakId=trk-2")
	for _, c := range []struct {
		name            string
		facts           given
		network, ledger recon.Cents
		bridge          recon.Bridge
	}{
		{"outbound", given{sent, acceptedEvent, paid}, -100_00, -100_00, recon.Bridge{}},
		{"inbound", given{inboundEvent, onAccount(credit(100_00), "2222")}, 100_00, 100_00, recon.Bridge{}},
		{"separate fee", given{withFee(sent, 50), acceptedEvent, paid, debit(50)}, -100_00, -100_50, recon.Bridge{Fees: 50}},
		{"added fee", given{withFee(sent, 50), acceptedEvent, debit(100_50)}, -100_00, -100_50, recon.Bridge{Fees: 50}},
		{"a fee ahead of its payment", given{withFee(sent, 50), acceptedEvent, debit(50), dated(paid, tuesday+1)}, -100_00, -50, recon.Bridge{Fees: 50, Timing: -100_00}},
		{"an exception's fee", given{withFee(sent, 50), acceptedEvent, onAccount(debit(100_50), "9")}, -100_00, -100_50, recon.Bridge{Exceptions: 50}},
		{"refunded next day", given{sent, rejectedEvent, paid, dated(credit(100_00), tuesday+1)}, 0, -100_00, recon.Bridge{Timing: 100_00}},
		{"never posted", given{sent, acceptedEvent}, -100_00, 0, recon.Bridge{Exceptions: -100_00}},
		{"at the network's amount", given{sent, event("DrPmt/Acpt", "XferAmt=90"), paid}, -90_00, -100_00, recon.Bridge{Exceptions: 10_00}},
		{"unclaimed events count", given{acceptedEvent, paid}, -100_00, -100_00, recon.Bridge{}},
		{"one track id counts once", given{sentTransfer(foundAs("Accepted")), acceptedEvent, event("DrPmt/Acpt", "TrnRcptId="), paid}, -100_00, -100_00, recon.Bridge{}},
		{"two count twice", given{sent, acceptedEvent, second, paid}, -200_00, -100_00, recon.Bridge{Exceptions: -100_00}},
		{"a conflict does not count", given{sent, acceptedEvent, rejectedEvent, paid}, 0, -100_00, recon.Bridge{Exceptions: 100_00}},
		{"a held event does not count", given{event("DrPmt/Acpt", "EventUniqueId=")}, 0, 0, recon.Bridge{}},
		{"conflicting ids do not count", given{sent, transferNo(2), event("DrPmt/Acpt", "X-Request-ID=req-2")}, 0, 0, recon.Bridge{}},
		{"an item dated after the range", given{transfer(postedAt(noon.AddDate(0, 0, 1)), takenAs("trk-1")), naming(paid, "", "trk-1")}, 0, -100_00, recon.Bridge{Exceptions: 100_00}},
	} {
		t.Run(c.name, func(t *testing.T) {
			rep := reportOn(weekLater(), recon.Range{tuesday, tuesday}, c.facts.facts())
			equal(t, "proof", rep.Proof, report.Proof{NetworkNet: c.network, LedgerNet: c.ledger, Bridge: c.bridge})
		})
	}
}

func TestAWaitingItemsDifferenceIsItsFeeAndTiming(t *testing.T) {
	j := weekLater()
	delete(j.Covered, tuesday+1)
	rep := reportOn(j, recon.Range{tuesday, tuesday}, given{withFee(sentTransfer(), 50), acceptedEvent, debit(50)}.facts())
	equal(t, "waiting", rep.Summary.Counts, report.Counts{Items: 1, Waiting: 1})
	equal(t, "proof", rep.Proof, report.Proof{NetworkNet: -100_00, LedgerNet: -50, Bridge: recon.Bridge{Fees: 50, Timing: -100_00}})
}

func TestTimingReversesOnTheNextDay(t *testing.T) {
	facts := given{sentTransfer(), acceptedEvent, dated(debit(100_00), tuesday+1)}.facts()
	rep := reportOn(weekLater(), recon.Range{tuesday, tuesday + 1}, facts)
	equal(t, "Tuesday", rep.Days[0].Proof, report.Proof{NetworkNet: -100_00, Bridge: recon.Bridge{Timing: -100_00}})
	equal(t, "Wednesday", rep.Days[1].Proof, report.Proof{LedgerNet: -100_00, Bridge: recon.Bridge{Timing: 100_00}})
	equal(t, "both", rep.Proof, report.Proof{NetworkNet: -100_00, LedgerNet: -100_00})
}

func TestRailDates(t *testing.T) {
	settlesOn := func(rules recon.Rules, facts ...any) recon.Date {
		return rules.Settlements(rules.Group(given(facts).facts())[0])[0].Date
	}
	acceptedAt := func(rail, local string) recon.Event {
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
	rep := reportOn(j, recon.Range{tuesday, tuesday}, given{coded(debit(7_00), "RTP"), coded(debit(20_00), "ATM")}.facts())
	equal(t, "proof", rep.Proof, report.Proof{LedgerNet: -7_00, Bridge: recon.Bridge{Timing: 7_00}})
	equal(t, "before the start", rep.Inputs.BeforeStart, recon.Total{1, 7_00})
	equal(t, "other codes", rep.Inputs.OtherCodes, recon.Total{1, -20_00})
	equal(t, "summary", rep.Summary, report.Summary{})
}

func TestPostingThatTheMatchLostIsUnexplained(t *testing.T) {
	// The two days cancel out, so only the proof of each day can show it.
	tally := report.NewTally(weekLater(), recon.Range{tuesday, tuesday + 1}, recon.ReportOptions{}, nil)
	report := tally.Finish(map[recon.Date]recon.Total{tuesday: {1, -5_00}, tuesday + 1: {1, 5_00}}, report.Inputs{})
	equal(t, "unexplained on Tuesday", report.Days[0].Proof.Unexplained, 5_00)
	equal(t, "balanced", report.Balanced(), false)
	equal(t, "clean", report.Clean(), false)
}
