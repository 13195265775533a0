package recon_test

import (
	"testing"

	"payrecon/recon"
)

func TestASuggestionNamesTheFirstCandidateAndCountsTheRest(t *testing.T) {
	for _, c := range []struct {
		first      any
		candidates int
		want       string
	}{
		{sentTransfer(), 0, ""},
		{sentTransfer(), 1, "Same account and amount as payment PAY-1."},
		{acceptedEvent, 3, "Same account and amount as payment trk-1, and 2 more."},
		{debit(1), 1, "Same account and amount as the posting of 2026-06-02 with receipt rcpt-1."},
		{naming(debit(1), "", ""), 1, "Same account and amount as the posting of 2026-06-02."},
	} {
		var line recon.Line
		line.Suggest(given{c.first}.item().Label(), c.candidates)
		equal(t, "suggestion", line.Suggestion, c.want)
	}
}

func TestOnlyPairWantsExactlyOneFit(t *testing.T) {
	payment, nameless := given{sentTransfer(), acceptedEvent}.items(), naming(debit(100_00), "", "")
	posting, both := given{nameless}.items(), given{sentTransfer(), acceptedEvent, nameless}.items()
	for name, sides := range map[string][2][]*recon.Item{"payment first": {payment, posting}, "posting first": {posting, payment}, "one set": {both, both}} {
		if tie, found := recon.OnlyPair(sides[0], sides[1]); !found || tie != (recon.Tie{Posting: posting[0].Key, Payment: payment[0].Key, Rule: recon.ByUniquePair}) {
			t.Errorf("%s: %+v, %t", name, tie, found)
		}
	}
	for name, postings := range map[string]given{
		"none": {}, "two": {nameless, nameless}, "another account": {onAccount(nameless, "9")}, "posted too early": {dated(nameless, tuesday-1)},
	} {
		if tie, found := recon.OnlyPair(payment, postings.items()); found {
			t.Errorf("%s: %+v", name, tie)
		}
	}
}

func TestPairUp(t *testing.T) {
	bare := func(p recon.Posting) recon.Posting { return naming(p, "", "") }
	for _, c := range []struct {
		name  string
		facts given
		want  bool
	}{
		{"the missing debit", given{sentTransfer(), acceptedEvent, onAccount(bare(debit(100_00)), "001111")}, true},
		{"the missing refund", given{sentTransfer(), rejectedEvent, debit(100_00), bare(credit(100_00))}, true},
		{"the missing inbound credit", given{inboundEvent, onAccount(bare(credit(100_00)), "2222")}, true},
		{"the credit on a translated account", given{arriving("CrPmt/Acpt", "TranslatedCrAcctId=3333"), onAccount(bare(credit(100_00)), "3333")}, true},
		{"a credit like a rejected inbound payment", given{turnedDown, bare(credited)}, false},
		{"another amount", given{sentTransfer(), acceptedEvent, bare(debit(99_00))}, false},
		{"another account", given{sentTransfer(), acceptedEvent, onAccount(bare(debit(100_00)), "9")}, false},
		{"another direction", given{sentTransfer(), acceptedEvent, bare(credit(100_00))}, false},
		{"posted before the payment", given{sentTransfer(), acceptedEvent, dated(bare(debit(100_00)), tuesday-1)}, false},
		{"already posted", given{sentTransfer(), acceptedEvent, debit(100_00), bare(debit(100_00))}, false},
		{"never sent", given{transfer(), bare(debit(100_00))}, false},
		{"names several payments", given{sentTransfer(), transferNo(2), naming(debit(100_00), "", "req-1 req-2")}, false},
	} {
		items := c.facts.items()
		_, fits := recon.PairUp(items[len(items)-1], items[0])
		equal(t, c.name, fits, c.want)
	}
}

func TestRecordedPair(t *testing.T) {
	bare := naming(debit(100_00), "", "")
	tie := recon.Tie{Posting: given{bare}.item().Key, Payment: "transfer:PAY-1", Rule: recon.ByUniquePair}
	accepting := weekLater()
	accepting.Rules.Reading.AcceptUniquePairs = true
	checkVerdicts(t, accepting, []verdictCase{
		{"is followed", given{sentTransfer(), acceptedEvent, bare, tie}, "matched"},
		{"gives way to an identifier", given{sentTransfer(), acceptedEvent, bare, tie, debit(100_00)}, "matched posting_without_payment"},
	})
	checkVerdicts(t, weekLater(), []verdictCase{
		{"lapses with the setting", given{sentTransfer(), acceptedEvent, bare, tie}, "missing_posting posting_without_payment"},
	})
}
