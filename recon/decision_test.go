package recon

import "testing"

// explainedThen has two people explain the first item, and gives its state once more facts have come.
func explainedThen(before given, later ...any) State {
	j := weekLater()
	open := j.Verdict(before.item())
	facts := append(before, later...).facts()
	for i, kind := range []DecisionKind{Explain, Approve} {
		facts.Decisions = append(facts.Decisions, Decision{
			ID: FactID(i + 1), Item: open.Key, Kind: kind, At: noon, Actor: Actor(kind), Fingerprint: open.Fingerprint(),
		})
	}
	return j.Verdict(j.Rules.Group(facts)[0]).State
}

func TestAnExplanationCoversOnlyWhatWasWrongWhenItWasApproved(t *testing.T) {
	sent, paid := sentTransfer(), debit(100_00)
	const later = "EventTimeDt=2026-06-03T16:00:00"
	oddCode := given{sent, acceptedEvent, paid, event("DrPmt/Hold")}
	otherCreditor := given{sent, event("DrPmt/Acpt", "CrAcctId=9"), paid}
	twoRails := given{sent, acceptedEvent, event("DrPmt/Acpt", "PmtRailType=FedNow"), paid}
	for _, c := range []struct {
		name   string
		before given
		later  any
		want   State
	}{
		{"the same unknown code", oddCode, event("DrPmt/Hold", later), Explained},
		{"another unknown code", oddCode, event("DrPmt/Rvsl", later), Exception},
		{"the same other account", otherCreditor, event("DrPmt/Acpt", "CrAcctId=009", later), Explained},
		{"a third creditor", otherCreditor, event("DrPmt/Acpt", "CrAcctId=8", later), Exception},
		{"another debtor too", otherCreditor, event("DrPmt/Acpt", "DrAcctId=8", later), Exception},
		{"another creditor beside a misplaced posting", given{sent, acceptedEvent, paid.onAccount("7")}, event("DrPmt/Acpt", "CrAcctId=8", later), Exception},
		{"the same conflict", twoRails, event("DrPmt/Acpt", later), Explained},
		{"a rejection beside a conflict of rails", twoRails, rejectedEvent, Exception},
		{"another amount", given{sent, event("DrPmt/Acpt", "XferAmt=90"), paid}, event("DrPmt/Acpt", "XferAmt=80", later), Exception},
		{"a third debit", given{sent, acceptedEvent, paid, paid}, paid, Exception},
		{"the posting that was missing", given{sent, acceptedEvent}, paid, Matched},
	} {
		equal(t, c.name, explainedThen(c.before, c.later), c.want)
	}
}

func TestNoStoredRowStandsInForTheSecondPerson(t *testing.T) {
	j, facts := weekLater(), given{sentTransfer(), acceptedEvent}.facts()
	verdict := func() Verdict { return j.Verdict(j.Rules.Group(facts)[0]) }
	open := verdict()
	decide := func(kind DecisionKind, by Actor) State {
		facts.Decisions = append(facts.Decisions, Decision{
			ID: FactID(len(facts.Decisions) + 1), Item: open.Key, Kind: kind, At: noon, Actor: by, Fingerprint: open.Fingerprint(),
		})
		return verdict().State
	}
	equal(t, "states", []State{decide(Approve, "approver"), decide(Explain, "preparer"), decide(Approve, "preparer"), decide(Approve, "approver")},
		[]State{Exception, Exception, Exception, Explained})
}
