package recon

import "testing"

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
		{debit(1).naming("", ""), 1, "Same account and amount as the posting of 2026-06-02."},
	} {
		var line Line
		line.Suggest(given{c.first}.item().Label(), c.candidates)
		equal(t, "suggestion", line.Suggestion, c.want)
	}
}

func TestOnlyPairWantsExactlyOneFit(t *testing.T) {
	payment, nameless := given{sentTransfer(), acceptedEvent}.items(), debit(100_00).naming("", "")
	posting, both := given{nameless}.items(), given{sentTransfer(), acceptedEvent, nameless}.items()
	for name, sides := range map[string][2][]*Item{"payment first": {payment, posting}, "posting first": {posting, payment}, "one set": {both, both}} {
		if tie, found := OnlyPair(sides[0], sides[1]); !found || tie != (Tie{Posting: posting[0].Key, Payment: payment[0].Key, Rule: ByUniquePair}) {
			t.Errorf("%s: %+v, %t", name, tie, found)
		}
	}
	for name, postings := range map[string]given{
		"none": {}, "two": {nameless, nameless}, "another account": {nameless.onAccount("9")}, "posted too early": {nameless.dated(tuesday - 1)},
	} {
		if tie, found := OnlyPair(payment, postings.items()); found {
			t.Errorf("%s: %+v", name, tie)
		}
	}
}
