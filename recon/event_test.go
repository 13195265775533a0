package recon_test

import (
	"testing"
	"time"

	"payrecon/recon"
)

func TestEventCodes(t *testing.T) {
	const unknown recon.Outcome = ""
	outcome := func(rules recon.Rules, facts ...any) recon.Outcome {
		it := rules.Group(given(facts).facts())[0]
		if it.HasUnexplainedCode() {
			return unknown
		}
		return it.Status.Outcome
	}
	pipa, legacy := testRules(), testRules()
	legacy.Reading.API = recon.Legacy
	for _, c := range []struct {
		code                                         string
		pipa, legacy, unclaimedPIPA, unclaimedLegacy recon.Outcome
	}{
		{"DrPmt/Acpt", recon.Accepted, recon.Pending, recon.Accepted, recon.Pending},
		{"DrPmt/Rej", recon.Rejected, unknown, recon.Rejected, recon.Rejected},
		{"DrPmt/Fail", unknown, recon.Failed, recon.Failed, recon.Failed},
		{"CrPmt/Retry", unknown, recon.Pending, recon.Pending, recon.Pending},
		{"CrPmt/Dlvr", unknown, recon.Accepted, recon.Accepted, recon.Accepted},
		{"CrPmt/Rej", unknown, recon.Rejected, recon.Rejected, recon.Rejected},
		{"CrPmt/Fail", unknown, recon.Failed, recon.Failed, recon.Failed},
		{"CrPmt/Acpt", unknown, unknown, recon.Accepted, recon.Accepted},
		{"DrPmt/Hold", unknown, unknown, unknown, unknown},
	} {
		t.Run(c.code, func(t *testing.T) {
			// A transfer is read by the API that sent it, whatever the setting is now.
			equal(t, "sent by PIPA", outcome(legacy, sentTransfer(), event(c.code)), c.pipa)
			equal(t, "sent by legacy", outcome(pipa, transfer(postedLegacy, takenAs("trk-1")), event(c.code)), c.legacy)
			equal(t, "unclaimed, under PIPA", outcome(pipa, event(c.code)), c.unclaimedPIPA)
			equal(t, "unclaimed, under legacy", outcome(legacy, event(c.code)), c.unclaimedLegacy)
		})
	}
}

func TestLegacyFailureBesideAnotherOutcome(t *testing.T) {
	for other, want := range map[string]recon.Outcome{"CrPmt/Rej": recon.Rejected, "CrPmt/Dlvr": recon.Conflict, "DrPmt/Acpt": recon.Failed} {
		facts := given{transfer(postedLegacy, takenAs("trk-1")), event("CrPmt/Fail"), event(other)}
		equal(t, other, facts.item().Status.Outcome, want)
	}
}

func TestLookupThroughAnotherAPIDoesNotTurnAHandoverIntoSuccess(t *testing.T) {
	facts := given{transfer(postedLegacy, takenAs("trk-1"), recon.Observation{Kind: recon.NotFound, API: recon.PIPA}), acceptedEvent}
	equal(t, "outcome", facts.item().Status.Outcome, recon.Pending)
}

func TestEventsThatAreNotOursTouchNothing(t *testing.T) {
	for _, change := range []string{"InstId=011000015", "ProdEnv=TEST", "EventNum=59999", "PmtRailType=Zelle", "PmtHubActType=PmtRq"} {
		items := given{sentTransfer(), event("DrPmt/Acpt", change)}.items()
		if len(items) != 1 || len(items[0].Events) != 0 {
			t.Errorf("an event with %s was taken for ours", change)
		}
	}
}

func TestEnvironmentComparesInAnyCase(t *testing.T) {
	rules := testRules()
	rules.Reading.ProdEnv = "prod"
	equal(t, "ours", rules.Owns(&acceptedEvent), true)
}

func TestHeldEvents(t *testing.T) {
	checkVerdicts(t, weekLater(), []verdictCase{
		{"no unique id", given{sentTransfer(), event("DrPmt/Acpt", "EventUniqueId=")}, "outcome_unknown held_event"},
		{"unreadable time", given{sentTransfer(), event("DrPmt/Acpt", "EventTimeDt=noon")}, "outcome_unknown held_event"},
		{"unreadable amount", given{sentTransfer(), event("DrPmt/Acpt", "XferAmt=100.001")}, "outcome_unknown held_event"},
		{"negative fee", given{sentTransfer(), event("DrPmt/Acpt", "TransferFee=-1")}, "outcome_unknown held_event"},
		{"no identifiers", given{event("DrPmt/Acpt", "PmtHubTrakId=")}, "held_event"},
		{"no amount is no fault", given{sentTransfer(), event("DrPmt/Acpt", "XferAmt="), debit(100_00)}, "matched"},
		{
			"one id with other data holds both",
			given{sentTransfer(), event("DrPmt/Acpt", "EventUniqueId=AB"), event("DrPmt/Rej", "EventUniqueId=ab")},
			"outcome_unknown held_event held_event",
		},
		{
			"one id with another time holds both",
			given{event("DrPmt/Acpt", "EventUniqueId=a"), event("DrPmt/Acpt", "EventUniqueId=a", "EventTimeDt=2026-06-02T17:00:00")},
			"held_event held_event",
		},
		{
			"one id under two products holds neither",
			given{sentTransfer(), event("DrPmt/Acpt", "EventUniqueId=a"), event("DrPmt/Acpt", "EventUniqueId=a", "EventProd=Other"), debit(100_00)},
			"matched",
		},
		{"it ties nothing", given{event("DrPmt/Acpt", "EventUniqueId="), debit(100_00)}, "held_event posting_without_payment"},
	})

	byContent := weekLater()
	byContent.Rules.Reading.KeyByContent = true
	checkVerdicts(t, byContent, []verdictCase{
		{"keyed by content", given{sentTransfer(), event("DrPmt/Acpt", "EventUniqueId="), debit(100_00)}, "matched"},
	})
}

func TestEventWithTwoValuesForOneNameIsHeld(t *testing.T) {
	e := recon.NewEvent(acceptedEvent.EventHeader, []recon.EventDatum{{"PmtHubTrakId", "trk-1"}, {"XferAmt", "1"}, {"XferAmt", "2"}}, noon)
	equal(t, "held because", given{e}.item().Events[0].Held, "it gives two values for XferAmt")
}

func TestEventDatedWeeksAheadIsHeldOnTheDayItArrived(t *testing.T) {
	held := given{event("DrPmt/Acpt", "EventTimeDt=2026-06-16T17:00:01")}.item()
	equal(t, "held because", held.Events[0].Held, `its time, "2026-06-16T17:00:01", is over 14 days after it arrived`)
	equal(t, "date", held.Date, tuesday)

	usable := given{event("DrPmt/Acpt", "EventTimeDt=2026-06-16T17:00:00")}.item()
	equal(t, "held at the limit", usable.Events[0].Held, "")
	equal(t, "date at the limit", usable.Date, tuesday+14)
}

func TestEventDatedWeeksAheadIsTheSameEventWhenItComesAgain(t *testing.T) {
	header := acceptedEvent.EventHeader
	equal(t, "digest", recon.NewEvent(header, nil, noon.AddDate(-1, 0, 0)).Digest, recon.NewEvent(header, nil, noon).Digest)
}

func TestEventWithUnreadableTimeCountsOnceHoweverOftenItComes(t *testing.T) {
	first := event("DrPmt/Acpt", "EventTimeDt=noon")
	again := first
	again.ReceivedAt = noon.Add(48 * time.Hour)
	between := event("DrPmt/Rej", "EventTimeDt=2026-06-03T16:00:00")
	held := given{again, between, first}.item()
	equal(t, "events", len(held.Events), 1)
	equal(t, "date", held.Date, tuesday)
}

func TestSpellingsOfOneEventHaveOneDigest(t *testing.T) {
	plain := event("DrPmt/Acpt", "EventUniqueId=ab", "X-Request-ID=cd", "EventTimeDt=2026-06-02T16:00:05.5")
	other := event("DrPmt/Acpt", "EventUniqueId={AB}", "X-Request-ID=CD", "EventTimeDt=2026-06-02T16:00:05.5000000", "CrCustName=")
	equal(t, "digest", other.Digest, plain.Digest)
}
