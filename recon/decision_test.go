package recon_test

import (
	"testing"

	"payrecon/recon"
)

// explainedThen has two people explain the first item, and gives its state once more facts have come.
func explainedThen(before given, later ...any) recon.State {
	j := weekLater()
	open := j.Verdict(before.item())
	facts := append(before, later...).facts()
	for i, kind := range []recon.DecisionKind{recon.Explain, recon.Approve} {
		facts.Decisions = append(facts.Decisions, recon.Decision{
			ID: recon.FactID(i + 1), Item: open.Key, Kind: kind, At: noon, Actor: recon.Actor(kind), Fingerprint: open.Fingerprint(),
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
		want   recon.State
	}{
		{"the same unknown code", oddCode, event("DrPmt/Hold", later), recon.Explained},
		{"another unknown code", oddCode, event("DrPmt/Rvsl", later), recon.Exception},
		{"the same other account", otherCreditor, event("DrPmt/Acpt", "CrAcctId=009", later), recon.Explained},
		{"a third creditor", otherCreditor, event("DrPmt/Acpt", "CrAcctId=8", later), recon.Exception},
		{"another debtor too", otherCreditor, event("DrPmt/Acpt", "DrAcctId=8", later), recon.Exception},
		{"another creditor beside a misplaced posting", given{sent, acceptedEvent, onAccount(paid, "7")}, event("DrPmt/Acpt", "CrAcctId=8", later), recon.Exception},
		{"the same conflict", twoRails, event("DrPmt/Acpt", later), recon.Explained},
		{"a rejection beside a conflict of rails", twoRails, rejectedEvent, recon.Exception},
		{"another amount", given{sent, event("DrPmt/Acpt", "XferAmt=90"), paid}, event("DrPmt/Acpt", "XferAmt=80", later), recon.Exception},
		{"a third debit", given{sent, acceptedEvent, paid, paid}, paid, recon.Exception},
		{"the posting that was missing", given{sent, acceptedEvent}, paid, recon.Matched},
	} {
		equal(t, c.name, explainedThen(c.before, c.later), c.want)
	}
}

func TestNoStoredRowStandsInForTheSecondPerson(t *testing.T) {
	j, facts := weekLater(), given{sentTransfer(), acceptedEvent}.facts()
	verdict := func() recon.Verdict { return j.Verdict(j.Rules.Group(facts)[0]) }
	open := verdict()
	decide := func(kind recon.DecisionKind, by recon.Actor) recon.State {
		facts.Decisions = append(facts.Decisions, recon.Decision{
			ID: recon.FactID(len(facts.Decisions) + 1), Item: open.Key, Kind: kind, At: noon, Actor: by, Fingerprint: open.Fingerprint(),
		})
		return verdict().State
	}
	equal(t, "states", []recon.State{decide(recon.Approve, "approver"), decide(recon.Explain, "preparer"), decide(recon.Approve, "preparer"), decide(recon.Approve, "approver")},
		[]recon.State{recon.Exception, recon.Exception, recon.Exception, recon.Explained})
}
