package recon_test

import (
	"strings"
	"testing"
	"time"

	"payrecon/recon"
)

func TestGracePeriods(t *testing.T) {
	lookedUp := given{sentTransfer(foundAs("Accepted")), naming(debit(100_00), "", "trk-1")}
	for _, c := range []struct {
		facts given
		grace time.Duration
		then  string
	}{
		{given{sentTransfer()}, time.Hour, "outcome_unknown"},
		{given{transfer(posted)}, time.Hour, "outcome_unknown"},
		{given{event("DrPmt/Acpt", "EventTimeDt=2026-06-02T16:00:00"), debit(100_00)}, time.Hour, "event_without_request"},
		{lookedUp, 24 * time.Hour, "missing_event"},
	} {
		j := weekLater()
		j.Now = noon.Add(c.grace)
		equal(t, "as the grace ends", c.facts.verdicts(j), []string{"waiting"})
		j.Now = j.Now.Add(time.Second)
		equal(t, "a second later", c.facts.verdicts(j), []string{c.then})
	}
}

func TestAbsenceOfAPostingCountsOnlyOnceTheLedgerIsIn(t *testing.T) {
	sent := sentTransfer()
	for name, lacking := range map[string]recon.Date{"without the item's own day": tuesday, "without the due day": tuesday + 1} {
		t.Run(name, func(t *testing.T) {
			j := weekLater()
			delete(j.Covered, lacking)
			checkVerdicts(t, j, []verdictCase{
				{"no debit yet", given{sent, acceptedEvent}, "waiting"},
				{"no refund yet", given{sent, rejectedEvent, debit(100_00)}, "waiting"},
				{"a refund whose debit may be in the gap", given{sent, rejectedEvent, credit(100_00)}, "waiting"},
				{"rejected, and perhaps never posted", given{sent, rejectedEvent}, "waiting"},
				{"cancelled, and perhaps never posted", given{transfer(cancelOrder)}, "waiting"},
				{"a debit that is there counts", given{sent, acceptedEvent, debit(100_00)}, "matched"},
				{"a refund that is there counts", given{sent, rejectedEvent, debit(100_00), credit(100_00)}, "matched"},
				{"an exception outranks waiting", given{sent, event("DrPmt/Acpt", "XferAmt=1")}, "amount_mismatch"},
			})
		})
	}
}

func TestClosedDaysNeedNoLedger(t *testing.T) {
	saturday := given{transfer(postedAt(eastern("2026-05-23 12:00")), takenAs("trk-1")), acceptedEvent}
	j := weekLater()
	j.Covered = recon.Days{on("2026-05-26"): true}
	equal(t, "with the day after Memorial Day", saturday.verdicts(j), []string{"waiting"})
	j.Covered[on("2026-05-27")] = true
	equal(t, "with the day after that", saturday.verdicts(j), []string{"missing_posting"})
}

func TestQueuedTransferWaits(t *testing.T) {
	equal(t, "verdicts", given{transfer()}.verdicts(weekLater()), []string{"waiting"})
}

func TestExceptionSaysWhyLookupsStopped(t *testing.T) {
	for days, want := range map[int]bool{30: false, 31: true} {
		j := weekLater()
		j.Now = noon.AddDate(0, 0, days)
		if reason := j.Verdict(given{sentTransfer()}.item()).Reason; strings.Contains(reason, "lookups have stopped") != want {
			t.Errorf("after %d days the reason is %q", days, reason)
		}
	}
}

func TestStartDate(t *testing.T) {
	j := weekLater()
	j.Rules.Match.StartDate = tuesday
	checkVerdicts(t, j, []verdictCase{
		{"the day before", given{dated(debit(1), tuesday-1)}, "before_start"},
		{"the day itself", given{debit(1)}, "posting_without_payment"},
	})
}

func TestEventsSince(t *testing.T) {
	lookedUp := given{sentTransfer(foundAs("Accepted")), naming(debit(100_00), "", "trk-1")}
	for since, want := range map[recon.Date]string{tuesday: "missing_event", tuesday + 1: "matched"} {
		j := weekLater()
		j.Rules.Match.EventsSince = since
		equal(t, "with events since "+since.String(), lookedUp.verdicts(j), []string{want})
	}
}

func TestOtherChannels(t *testing.T) {
	j := weekLater()
	j.Rules.Match.OtherChannels = true
	checkVerdicts(t, j, []verdictCase{
		{"posted", given{acceptedEvent, debit(100_00)}, "matched"},
		{"not posted", given{acceptedEvent}, "missing_posting"},
		{"refunded to another account than was debited", given{event("DrPmt/Rej", "DrAcctId="), debit(100_00), onAccount(credit(100_00), "9")}, "account_mismatch"},
	})
}

func TestTransactionCodes(t *testing.T) {
	j := weekLater()
	j.Rules.Match.TransactionCodes = []string{"RTP", "183", "0163"}
	checkVerdicts(t, j, []verdictCase{
		{"untied, in another case", given{coded(debit(1), "rtp")}, "posting_without_payment"},
		{"untied, with a leading zero", given{coded(debit(1), "0183")}, "posting_without_payment"},
		{"untied, without the leading zero", given{coded(debit(1), "163")}, "posting_without_payment"},
		{"untied, with a trailing zero", given{coded(debit(1), "1830")}, "other_code"},
		{"untied, with another code", given{coded(debit(1), "ATM")}, "other_code"},
		{"untied, with a listed code", given{coded(debit(1), "RTP")}, "posting_without_payment"},
		{"untied, with no code", given{debit(1)}, "posting_without_payment"},
		{"tied, with another code", given{sentTransfer(), acceptedEvent, coded(debit(100_00), "ATM")}, "matched"},
	})
}

func TestVersionsFollowTheSettings(t *testing.T) {
	for _, c := range []struct {
		name    string
		change  func(*recon.Rules)
		refolds bool
	}{
		{"whose events", func(r *recon.Rules) { r.Reading.ProdEnv = "TEST" }, true},
		{"time zone", func(r *recon.Rules) { r.Zone = time.UTC }, true},
		{"posting lag", func(r *recon.Rules) { r.Match.PostingLagDays = 2 }, false},
		{"holidays", func(r *recon.Rules) { r.Match.Calendar.Holidays = []recon.Date{tuesday} }, false},
	} {
		before, after := testRules(), testRules()
		c.change(&after)
		equal(t, c.name+" refolds", after.ReadingVersion() != before.ReadingVersion(), c.refolds)
		equal(t, c.name+" judges again", after.MatchVersion() != before.MatchVersion(), true)
	}
}
