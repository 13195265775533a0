package sql_test

import (
	"testing"

	"payrecon/recon"
	"payrecon/sql/reports"
	"payrecon/sql/store"
)

func (b *bank) record(version int) reports.Record {
	return must(b.Reports.List(b.t.Context(), reports.Filter{Version: version}))[0]
}

func (b *bank) state(day recon.Date, amount recon.Cents) {
	b.t.Helper()
	im := b.begin(store.StatementFile, weekLater)
	must(im.Statement(b.t.Context(), []recon.StatementLine{{Date: day, Rail: recon.RTP, Sent: recon.Total{Count: 2, Amount: amount}}}))
	check(b.t, im.Commit(b.t.Context()))
}

func lookedUp(n int, status string) recon.Observation {
	o := takenAs(n)
	o.Kind, o.At, o.Attempt, o.Status = recon.Found, weekLater, 0, status
	return o
}

func sentOn(day recon.Date, n int) recon.Request {
	r := request(n)
	r.Sent = &recon.SentRecord{At: noon.AddDate(0, 0, int(day-tuesday)), API: recon.PIPA, TrackID: takenAs(n).TrackID}
	return r
}

// On Tuesday PAY-1 is matched, PAY-2 awaits its posting, PAY-3 its outcome, and PAY-4 is queued.
func TestOnlyANewFactOfItsOwnDaysPutsAVersionOutOfDate(t *testing.T) {
	t.Parallel()
	const wednesday, known = "EventTimeDt=2026-06-03T16:00:00", "More has become known of the payments of 2026-06-02"
	for name, c := range map[string]struct {
		then func(*bank)
		want string
	}{
		"a posting":                   {func(b *bank) { b.cover(only(tuesday), debit(1), debit(2)) }, "Postings of 2026-06-02 have been loaded"},
		"a corrected statement":       {func(b *bank) { b.state(tuesday, 1) }, "A statement for 2026-06-02 has been loaded"},
		"an event":                    {func(b *bank) { b.hear(accepted(3)) }, "Events of 2026-06-02 have come"},
		"an event that settles on it": {func(b *bank) { b.hear(accepted(8, "PmtRailType=FedNow", "EventTimeDt=2026-06-02T01:00:00")) }, "Events of 2026-06-02 have come"},
		"history":                     {func(b *bank) { b.admit(sentOn(tuesday, 8)) }, "Payments that another system sent on 2026-06-02 have been loaded"},
		"a request":                   {func(b *bank) { b.admit(request(8)) }, known},
		"an attempt":                  {func(b *bank) { b.observe(4, firstAttempt) }, known},
		"a lookup of the outcome":     {func(b *bank) { b.observe(3, lookedUp(3, "Accepted")) }, known},
		"a retraction": {func(b *bank) {
			must(b.Retract(b.t.Context(), b.ledgerImport(0), "operator", "the wrong file", weekLater))
		}, "A ledger import for 2026-06-02 has been retracted"},

		"the next day's business": {then: func(b *bank) {
			b.cover(recon.Range{From: tuesday, To: tuesday + 1}, debit(1), debitOn(tuesday+1, 2))
			b.hear(accepted(3, wednesday))
			b.state(tuesday+1, 1)
			b.admit(sentOn(tuesday+1, 8))
			b.observe(4, recon.Observation{Kind: recon.Attempted, At: weekLater, Attempt: 1, API: recon.PIPA})
			must(b.Retract(b.t.Context(), b.laterLedger(), "operator", "the wrong file", weekLater))
		}},
		"the same again": {then: func(b *bank) {
			b.cover(only(tuesday), debit(1))
			b.hear(accepted(1))
			b.state(tuesday, 200_00)
			b.admit(request(1))
		}},
		"lookups that say nothing new": {then: func(b *bank) {
			b.observe(1, lookedUp(1, "Accepted"))
			b.observe(3, lookedUp(3, "Pending"))
		}},
		"another institution's event": {then: func(b *bank) { b.hear(accepted(8, "InstId=011000015")) }},
		"reading everything again":    {then: func(b *bank) { check(b.t, b.Reread(b.t.Context())) }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBank(t)
			b.admit(request(1), request(2), request(3), request(4))
			for n := 1; n <= 3; n++ {
				b.observe(n, firstAttempt, takenAs(n))
			}
			b.hear(accepted(1), accepted(2))
			b.cover(only(tuesday), debit(1))
			b.state(tuesday, 200_00)
			version := b.signable(only(tuesday), true)
			check(t, b.Reports.Sign(t.Context(), version, preparer, weekLater))

			c.then(b)
			signOff, refusal := b.record(version).SignOff, b.Reports.Sign(t.Context(), version, reviewer, weekLater)
			if c.want == "" {
				equal(t, "out of date because", signOff.OutOfDateBecause, nil)
				check(t, refusal)
				return
			}
			equal(t, "out of date because", signOff.OutOfDateBecause, []string{c.want + " since it was issued."})
			equal(t, "retracted, and the signature stays", []bool{signOff.LedgerRetracted, signOff.Preparer != nil}, []bool{name == "a retraction", true})
			mentions(t, refusal, "it is out of date")
			equal(t, "awaiting review", len(must(b.Reports.AwaitingReview(t.Context(), reviewer))), 0)
			b.cover(recon.Range{From: tuesday - 1, To: tuesday}, debit(1))
			check(t, b.Reports.Sign(t.Context(), b.signable(only(tuesday), false), preparer, weekLater))
		})
	}
}

// laterLedger loads a ledger file of Thursday.
func (b *bank) laterLedger() recon.ImportNumber {
	b.cover(only(tuesday+2), debitOn(tuesday+2, 9))
	imports := must(b.LedgerImports(b.t.Context()))
	return imports[len(imports)-1].Number
}

func TestAnUnreadableBatchPutsOutOfDateTheVersionsThatItIsAProblemOf(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.cover(recon.Range{From: tuesday - 1, To: tuesday})
	monday, lastNight := b.signable(only(tuesday-1), false), b.signable(only(tuesday), false)
	equal(t, "clean at first", b.record(lastNight).Clean(), true)

	im := b.begin(store.EventsPage, noon.AddDate(0, 0, 1))
	im.Unreadable("cut off")
	check(t, im.Commit(t.Context()))
	equal(t, "reruns are clean", []bool{b.report(only(tuesday - 1)).Clean(), b.report(only(tuesday)).Clean()}, []bool{true, false})
	equal(t, "versions are clean", []bool{b.record(monday).Clean(), b.record(lastNight).Clean()}, []bool{true, false})
	mentions(t, b.record(lastNight).SignOff.OutOfDateBecause, "cannot be read")
}

func TestReopeningPutsOutOfDateTheVersionsThatCountedOnTheApproval(t *testing.T) {
	t.Parallel()
	for name, approve := range map[string]func(*bank) (id string){
		"an explanation": func(b *bank) string {
			b.explain("PAY-1")
			return "PAY-1"
		},
		"a tie to the next day's posting": func(b *bank) string {
			late := nameless()
			late.Date++
			b.post(late)
			b.report(week)
			posting := b.open(recon.PostingWithoutPayment)
			b.decide(preparer, recon.ProposeTie, posting)
			b.decide(approver, recon.Approve, b.open(recon.PostingWithoutPayment))
			return string(posting[0].ID)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBank(t)
			b.unposted(1)
			b.cover(only(tuesday - 1))
			b.report(week)
			id := approve(b)
			before, own, later := b.signable(only(tuesday-1), false), b.signable(only(tuesday), false), b.signable(lastDay, false)
			clean := func() []bool { return []bool{b.record(before).Clean(), b.record(own).Clean(), b.record(later).Clean()} }
			equal(t, "clean at first", clean(), []bool{true, true, true})

			b.decide(preparer, recon.Reopen, b.seen(id))
			equal(t, "clean", clean(), []bool{true, false, false})
			mentions(t, b.Reports.Sign(t.Context(), own, preparer, weekLater), "reopened")
			check(t, b.Reports.Sign(t.Context(), b.signable(only(tuesday), false), preparer, weekLater))
		})
	}
}
