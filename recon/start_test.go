package recon_test

import (
	"testing"

	"payrecon/recon"
)

// The start is on the day after PAY-1 was sent.
const onTheStart = "EventTimeDt=2026-06-03T16:00:00"

func startingWednesday(firstCovered recon.Date) recon.Judge {
	j := weekLater()
	j.Rules.Match.StartDate, j.Covered = tuesday+1, coveredDays(firstCovered, tuesday+6)
	return j
}

func nextDay(o recon.Observation) recon.Observation {
	o.At = o.At.AddDate(0, 0, 1)
	return o
}

func TestAFactOnOrAfterTheStartHasAnOlderItemJudged(t *testing.T) {
	sent, paid, late := sentTransfer(), debit(100_00), dated(debit(100_00), tuesday+1)
	again := event("DrPmt/Acpt", "X-Request-ID=req-1", "PmtHubTrakId=trk-2", onTheStart)
	checkVerdicts(t, startingWednesday(tuesday), []verdictCase{
		{"wrong, with nothing since", given{sent, acceptedEvent, paid, paid}, "before_start"},
		{"a second acceptance and debit", given{sent, acceptedEvent, paid, again, late}, "duplicate_payment+duplicate_posting"},
		{"a second debit", given{sent, acceptedEvent, paid, late}, "duplicate_posting"},
		{"a rejection", given{sent, acceptedEvent, paid, event("DrPmt/Rej", onTheStart)}, "outcome_conflict"},
		{"accepted since, and never debited", given{sent, event("DrPmt/Acpt", onTheStart)}, "missing_posting"},
		{"sent again", given{transfer(posted, timedOut, nextDay(posted), nextDay(timedOut))}, "outcome_unknown"},
		{"a lookup of a second payment", given{sentTransfer(nextDay(foundWith(recon.Details{TrackID: "trk-2", Status: "Accepted"}))), acceptedEvent, paid}, "duplicate_payment"},
		{"a lookup that says nothing new", given{sentTransfer(nextDay(foundAs("Accepted"))), acceptedEvent, paid, paid}, "before_start"},
		{"a lookup that finds nothing", given{transfer(posted, timedOut, nextDay(missedAfter(1)))}, "before_start"},
		{"settled by hand", given{sentTransfer(nextDay(settledAs(recon.Failed)))}, "settled_by_hand"},
	})
}

func TestWhatWasNeverLoadedFromBeforeTheStartIsNoException(t *testing.T) {
	j, late := startingWednesday(tuesday+1), dated(debit(100_00), tuesday+1)
	sent, old := sentTransfer(), transfer(sentElsewhereAs("trk-1"))
	cases := []verdictCase{
		{"its one posting", given{sent, acceptedEvent, late}, "matched"},
		{"its one posting, with no event loaded", given{old, naming(late, "", "trk-1")}, "before_start"},
		{"its one posting, with no request loaded", given{acceptedEvent, late}, "before_start"},
		{"its one event", given{sent, event("DrPmt/Acpt", onTheStart)}, "before_start"},
		{"its one refund", given{sent, rejectedEvent, dated(credit(100_00), tuesday+1)}, "before_start"},
		{"its first lookup", given{transfer(sentElsewhereAs("trk-1"), nextDay(foundAs("Accepted")))}, "before_start"},
	}
	checkVerdicts(t, j, cases)
	for _, c := range cases {
		report := reportOn(j, recon.Range{tuesday + 1, tuesday + 2}, c.facts.facts())
		equal(t, c.name+" leaves the report clean", report.Clean(), true)
	}
	checkVerdicts(t, j, []verdictCase{
		{"two acceptances need no ledger", given{sent, acceptedEvent, event("DrPmt/Acpt", "X-Request-ID=req-1", "PmtHubTrakId=trk-2", onTheStart), late}, "duplicate_payment"},
		{"nor do two debits", given{old, naming(late, "", "trk-1"), naming(late, "", "trk-1")}, "duplicate_posting"},
		{"a refund cannot hide before its debit", given{sent, rejectedEvent, late}, "missing_reversal"},
	})
}

func TestDaysWithNoInputAtAllAreIncomplete(t *testing.T) {
	friday := tuesday + 3
	weekend := recon.Range{friday + 1, friday + 2}
	nothing := []string{"Nothing has been loaded for 2026-06-06 to 2026-06-07: no payment, event, posting or statement, and no ledger for the business day before, 2026-06-05."}
	for name, c := range map[string]struct {
		covered recon.Days
		facts   given
		want    []string
	}{
		"an empty install":         {want: nothing},
		"before the first ledger":  {covered: coveredDays(friday+3, friday+3), want: nothing},
		"after the ledger stopped": {covered: coveredDays(tuesday, tuesday), facts: given{sentTransfer(), acceptedEvent, debit(100_00)}, want: nothing},
		"a quiet weekend":          {covered: coveredDays(friday, friday)},
		"a ledger of these days":   {covered: coveredDays(weekend.From, weekend.To)},
		"an event of these days":   {facts: given{event("CrPmt/Acpt", "EventTimeDt=2026-06-06T16:00:00")}},
	} {
		j := weekLater()
		j.Covered = c.covered
		report := reportOn(j, weekend, c.facts.facts())
		equal(t, name, report.IncompleteBecause, c.want)
		equal(t, name+" is clean", report.Clean(), c.want == nil)
	}
}

func TestDaysBeforeTheStartAreNeverClean(t *testing.T) {
	j := weekLater()
	j.Rules.Match.StartDate = tuesday + 2
	issued := reportOn(j, recon.Range{tuesday, tuesday + 1}, given{sentTransfer(), acceptedEvent}.facts())
	equal(t, "gaps", issued.IncompleteBecause, []string{"Nothing before match.start_date, " + (tuesday + 2).String() + ", is judged."})
}
