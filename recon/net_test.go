package recon_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"payrecon/recon"
	"payrecon/recon/report"
)

func onB(p recon.Posting) recon.Posting { return onAccount(p, "9999") }

func TestTheNetIsJudgedByAccount(t *testing.T) {
	sent, paid := sentTransfer(), debit(100_00)
	toPayee := func(amount recon.Cents) recon.Posting { return onAccount(credit(amount), "2222") }
	checkVerdicts(t, weekLater(), []verdictCase{
		{"topped up", given{sent, acceptedEvent, debit(90_00), debit(10_00)}, "matched"},
		{"partly given back", given{sent, acceptedEvent, debit(110_00), credit(10_00)}, "matched"},
		{"a duplicate that was reversed", given{sent, acceptedEvent, paid, paid, credit(100_00)}, "matched"},
		{"moved from another account", given{sent, acceptedEvent, onB(paid), onB(credit(100_00)), paid}, "matched"},
		{"refunded in two parts", given{sent, rejectedEvent, paid, credit(60_00), credit(40_00)}, "matched"},
		{"inbound, topped up", given{inboundEvent, toPayee(90_00), toPayee(10_00)}, "matched"},
		{"a right total on wrong accounts", given{sent, acceptedEvent, paid, paid, onB(credit(100_00))}, "account_mismatch"},
		{"still short", given{sent, acceptedEvent, debit(90_00), debit(5_00)}, "amount_mismatch"},
		{"three times", given{sent, acceptedEvent, debit(300_00)}, "duplicate_posting"},
		{"twice, with one fee", given{withFee(sent, 50), acceptedEvent, paid, paid, debit(50)}, "duplicate_posting"},
		{"on the wrong side", given{sent, acceptedEvent, credit(100_00)}, "unexpected_posting"},
		{"a part refund", given{sent, rejectedEvent, paid, credit(60_00)}, "amount_mismatch"},
		{"debited twice and never refunded", given{sent, rejectedEvent, paid, paid}, "duplicate_posting+missing_reversal"},
	})
}

func TestAPostingTiesByAReceiptThatItQuotes(t *testing.T) {
	sent, stray := sentTransfer(), naming(debit(7_00), "odd-1", "")
	checkVerdicts(t, weekLater(), []verdictCase{
		{"an event's", given{sent, acceptedEvent, naming(debit(100_00), "own-1", "FIX RCPT-1")}, "matched"},
		{"a chain of postings'", given{sent, acceptedEvent, naming(debit(80_00), "own-1", "trk-1"), naming(debit(15_00), "own-2", "own-1"), naming(debit(5_00), "own-3", "own-2")}, "matched"},
		{"one without a digit", given{sent, acceptedEvent, naming(debit(90_00), "JQWXKZPLMA", "trk-1"), naming(debit(10_00), "own-2", "FIX-JQWXKZPLMA, short")}, "matched"},
		{"a stray's without a digit", given{naming(debit(7_00), "JQWXKZPLMA", ""), naming(credit(7_00), "own-1", "undo jqwxkzplma")}, "matched"},
		{"a track id beats it", given{sent, acceptedEvent, event("CrPmt/Acpt", "PmtHubTrakId=trk-2", "TrnRcptId=4711"), naming(debit(100_00), "", "trk-1 invoice 4711")}, "matched missing_posting"},
		{"a stray, reversed under its receipt", given{stray, naming(credit(7_00), "odd-1", "")}, "matched"},
		{"reversed in parts that quote it", given{stray, naming(credit(4_00), "own-1", "odd-1"), naming(credit(3_00), "own-2", "odd-1")}, "matched"},
		{"one of two strays", given{stray, stray, naming(credit(7_00), "own-1", "odd-1")}, "matched posting_without_payment"},
		{"on another account", given{stray, onB(naming(credit(7_00), "odd-1", ""))}, "posting_without_payment posting_without_payment"},
		{"with nothing to connect them", given{stray, naming(credit(7_00), "own-1", "")}, "posting_without_payment posting_without_payment"},
	})
}

func TestAWordThatManyQuoteLeavesItsReceiptInUse(t *testing.T) {
	facts := given{sentTransfer(), event("DrPmt/Acpt", "TrnRcptId=2026"), naming(debit(100_00), "2026", "")}
	for n := range 21 {
		facts = append(facts, naming(debit(1), recon.ReceiptID(fmt.Sprint("own-", n)), "fees of 2026"))
	}
	equal(t, "verdict", facts.verdicts(weekLater())[0], "matched")
}

func TestAdviceStatesWhatRemains(t *testing.T) {
	sent, paid := sentTransfer(), debit(100_00)
	for _, c := range []struct {
		facts  given
		advice string
		atRisk recon.Cents
	}{
		{given{sent, acceptedEvent, debit(90_00), debit(5_00)}, "Debit ****111 $5.00, quoting trk-1.", 5_00},
		{given{withFee(sent, 50), acceptedEvent, paid, paid, debit(50)}, "Credit ****111 $100.00, quoting trk-1.", 100_00},
		{given{sent, acceptedEvent, debit(60_00), onB(debit(40_00))}, "Debit ****111 $40.00 and credit ****999 $40.00, quoting trk-1.", 40_00},
		{given{sent, rejectedEvent, paid}, "Ask PayCenter support whether the refund is coming. If it is not, record that you checked, and credit ****111 $100.00, quoting trk-1.", 100_00},
		{given{sent, acceptedEvent, paid, credit(30_00)}, "Look in PayCenter for a return of this payment. If there is none, record that you checked, and debit ****111 $30.00, quoting trk-1.", 30_00},
	} {
		verdict := weekLater().Verdict(c.facts.item())
		line := weekLater().Line(&verdict)
		equal(t, "advice", line.NextStep(), c.advice)
		equal(t, c.advice, line.AtRisk, c.atRisk)
	}
}

func TestNoCorrectionIsGivenWhileThePaymentIsInDoubt(t *testing.T) {
	sent, short := sentTransfer(), debit(90_00)
	for name, facts := range map[string]given{
		"paid twice":                 {sent, acceptedEvent, event("DrPmt/Acpt", "X-Request-ID=req-1", "PmtHubTrakId=trk-2"), short},
		"accepted and rejected":      {sent, acceptedEvent, rejectedEvent, short},
		"an unknown status":          {sent, acceptedEvent, event("DrPmt/Hold"), short},
		"no outcome":                 {sent, naming(short, "", "trk-1")},
		"settled by hand":            {sentTransfer(settledAs(recon.Accepted)), naming(short, "", "trk-1")},
		"another amount":             {sent, event("DrPmt/Acpt", "XferAmt=90.00"), short},
		"another account":            {sent, event("DrPmt/Acpt", "DrAcctId=9"), short},
		"named by an unusable event": {sent, acceptedEvent, event("DrPmt/Rej", "EventUniqueId="), short},
		"held, and may yet be sent":  {transfer(heldLate), naming(short, "", "req-1")},
	} {
		verdict := weekLater().Verdict(facts.item())
		equal(t, name, []any{verdict.State, len(verdict.Corrections())}, []any{recon.Exception, 0})
	}
}

// decided has a person take each decision on the first item as it stands.
func decided(facts recon.Facts, decisions ...recon.Decision) recon.Facts {
	verdict := firstVerdict(weekLater(), facts)
	for _, d := range decisions {
		d.ID, d.Item, d.At, d.Actor, d.Fingerprint = recon.FactID(len(facts.Decisions)+1), verdict.Key, noon, recon.Actor(d.Kind), verdict.Fingerprint()
		facts.Decisions = append(facts.Decisions, d)
	}
	return facts
}

func firstVerdict(j recon.Judge, facts recon.Facts) *recon.Verdict {
	return new(j.Verdict(j.Rules.Group(facts)[0]))
}

func TestWhatMayYetPostByItselfIsExportedOnlyAfterACheck(t *testing.T) {
	sent, paid := sentTransfer(), debit(100_00)
	for name, c := range map[string]given{
		"no posting": {sent, acceptedEvent}, "no refund": {sent, rejectedEvent, paid},
		"reversed": {sent, acceptedEvent, paid, credit(100_00)}, "a stray": {paid},
	} {
		equal(t, name+", unchecked", len(firstVerdict(weekLater(), c.facts()).Exportable()), 0)
		checked := decided(c.facts(), recon.Decision{Kind: recon.Check})
		equal(t, name+", checked", len(firstVerdict(weekLater(), checked).Exportable()), 1)
	}
	changed := given{sent, acceptedEvent, paid, credit(100_00)}.facts()
	changed.Decisions = decided(given{sent, acceptedEvent}.facts(), recon.Decision{Kind: recon.Check}).Decisions
	equal(t, "checked as another finding", len(firstVerdict(weekLater(), changed).Exportable()), 0)
}

func TestAnEntryKeepsItsIDWhileAnotherIsPosted(t *testing.T) {
	misplaced := given{sentTransfer(), acceptedEvent, onB(debit(100_00))}
	both := firstVerdict(weekLater(), misplaced.facts()).Corrections()
	equal(t, "what remains", firstVerdict(weekLater(), append(misplaced, posting(both[0])).facts()).Corrections(), both[1:])
}

func posting(c recon.Correction) recon.Posting {
	return recon.Posting{Date: tuesday + 2, Account: c.Account, Amount: c.Amount, Reference: c.Reference, ReceiptID: recon.ReceiptID("fix-" + c.ID)}
}

func TestTheExportedCorrectionsClearAnyBreakAndNoOthersDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		facts, home := oneOf(t, given{withFee(sentTransfer(), 50), acceptedEvent}, given{withFee(sentTransfer(), 50), rejectedEvent}, given{inboundEvent}, given{}), recon.Account("1111")
		receipt := recon.ReceiptID("rcpt-1")
		switch len(facts) {
		case 0:
			receipt = oneOf[recon.ReceiptID](t, "odd-1", "")
		case 1:
			home = "2222"
		}
		for range upTo(t, 4) {
			amount := oneOf[recon.Cents](t, 100_00, 100_50, 50, 90_00, 10_00, 200_00, 1) * oneOf[recon.Cents](t, 1, -1)
			facts = append(facts, onAccount(naming(credit(amount), receipt, ""), oneOf(t, home, home, "9999", "8888")))
		}
		var entries given
		for _, it := range facts.items() {
			verdict := weekLater().Verdict(it)
			for _, c := range verdict.Corrections() {
				entries = append(entries, posting(c))
			}
		}
		isOpen := func(verdict string) bool { return verdict != "matched" }
		if verdicts := slices.Concat(facts, entries).verdicts(weekLater()); slices.ContainsFunc(verdicts, isOpen) {
			t.Fatalf("after %v: %v", entries, verdicts)
		}
		if len(entries) == 0 {
			return
		}
		wrong := entries[0].(recon.Posting)
		if entries[0] = onAccount(wrong, "7777"); oneOf(t, true, false) {
			wrong.Amount += 3
			entries[0] = wrong
		}
		if !slices.ContainsFunc(slices.Concat(facts, entries).verdicts(weekLater()), isOpen) {
			t.Fatalf("%v cleared it", entries)
		}
	})
}

func TestACorrectedItemIsListedInTheReportOfItsCorrection(t *testing.T) {
	facts := given{sentTransfer(), acceptedEvent, debit(90_00), dated(debit(10_00), tuesday+2)}.facts()
	for day, want := range map[recon.Date]int{tuesday: 0, tuesday + 2: 1, tuesday + 3: 0} {
		equal(t, day.String(), reportOn(weekLater(), recon.Range{day, day}, facts).Lines[report.SectionCorrected], want)
	}
	refunded := given{sentTransfer(), rejectedEvent, debit(100_00), credit(100_00)}.facts()
	equal(t, "a plain refund", reportOn(weekLater(), recon.Range{tuesday, tuesday}, refunded).Lines[report.SectionCorrected], 0)
}

var promise = []recon.Decision{{Kind: recon.Explain, Code: recon.CorrectedInCore}, {Kind: recon.Approve}}

func TestAPromisedCorrectionIsAwaitedForFiveDaysOfLedger(t *testing.T) {
	short := given{sentTransfer(), acceptedEvent, debit(90_00)}
	facts, j := decided(short.facts(), promise...), weekLater()
	equal(t, "after four", firstVerdict(j, facts).State, recon.Waiting)
	equal(t, "late meanwhile", firstVerdict(j, facts).Late, false)
	equal(t, "exported meanwhile", len(firstVerdict(j, facts).Exportable()), 0)
	j.Covered[tuesday+7] = true
	equal(t, "after five", firstVerdict(j, facts).State, recon.Exception)
	facts.Postings = append(short, debit(10_00)).facts().Postings
	equal(t, "once it has come", firstVerdict(j, facts).State, recon.Matched)
}

func TestAnEarlierReleasesExplanationStaysInForceWhileItsFactsDo(t *testing.T) {
	facts := decided(given{sentTransfer(), acceptedEvent, debit(90_00), debit(5_00)}.facts(), promise...)
	facts.Inherited = map[recon.FactID]bool{1: false}
	equal(t, "as the same finding", firstVerdict(weekLater(), facts).State, recon.Explained)
	facts.Decisions[0].Fingerprint, facts.Decisions[1].Fingerprint = recon.Digest{1}, recon.Digest{1}
	equal(t, "as another, with other facts", firstVerdict(weekLater(), facts).State, recon.Exception)
	facts.Inherited[1] = true
	equal(t, "as another, with the same facts", firstVerdict(weekLater(), facts).State, recon.Explained)
}

func TestTheReferenceToQuoteTiesFromADescription(t *testing.T) {
	for _, receipt := range []recon.ReceiptID{"", "417", "MANUAL", "TLR 0042", "26/1005", "JQWXKZPLMA", "odd-1"} {
		for _, facts := range []given{{naming(debit(7_00), receipt, "")}, payroll("DrPmt/Acpt", naming(debit(190_00), receipt, "trk-1 trk-2"))} {
			for _, it := range facts.items() {
				for _, c := range new(weekLater().Verdict(it)).Corrections() {
					facts = append(facts, dated(naming(credit(c.Amount), "own-1", "CORRECTION "+c.Reference), tuesday+1))
				}
			}
			equal(t, string(receipt), slices.Compact(facts.verdicts(weekLater())), []string{"matched"})
		}
	}
	equal(t, "reversed under it", given{naming(debit(7_00), "417", ""), naming(credit(7_00), "417", "")}.verdicts(weekLater()), []string{"matched"})
}

func TestNoCorrectionQuotesAReceiptThatTiesNothing(t *testing.T) {
	facts := payroll("DrPmt/Acpt", naming(debit(190_00), "BATCH1", "trk-1 trk-2"))
	for n := range recon.Cents(21) {
		facts = append(facts, naming(debit(n+1), "BATCH1", ""))
	}
	for _, it := range facts.items() {
		v := weekLater().Verdict(it)
		equal(t, "entries", len(v.Corrections()), 0)
		equal(t, "advised", weekLater().Line(&v).Advice != "", v.State == recon.Exception)
	}
}
