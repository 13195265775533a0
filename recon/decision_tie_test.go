package recon_test

import (
	"testing"

	"payrecon/recon"
)

// The first release let a payment have an explanation and any number of ties proposed at once.
func TestProposalsThatWereStoredSideBySideAreAnsweredInTurn(t *testing.T) {
	j := weekLater()
	facts := given{sentTransfer(), acceptedEvent, naming(debit(100_00), "first", ""), naming(debit(90_00), "second", "")}.facts()
	verdict := func(receipt recon.ReceiptID) *recon.Verdict {
		for _, it := range j.Rules.Group(facts) {
			if it.ReceiptID() == receipt {
				return new(j.Verdict(it))
			}
		}
		return nil
	}
	payment := verdict("rcpt-1")
	store := func(on *recon.Verdict, kind recon.DecisionKind, by recon.Actor) {
		d := recon.Decision{ID: recon.FactID(len(facts.Decisions) + 1), Item: on.Key, Kind: kind, At: noon, Actor: by, Fingerprint: on.Fingerprint()}
		if kind == recon.ProposeTie {
			d.Payment = payment.Key
		}
		facts.Decisions = append(facts.Decisions, d)
	}
	store(payment, recon.Explain, "preparer")
	store(verdict("first"), recon.ProposeTie, "preparer")
	store(verdict("second"), recon.ProposeTie, "preparer")

	var answered []recon.ReceiptID
	for _, kind := range []recon.DecisionKind{recon.Decline, recon.Decline, recon.Approve} {
		bearer := verdict("rcpt-1").Bearer(kind)
		answered = append(answered, bearer.ReceiptID())
		store(bearer, kind, "approver")
	}
	equal(t, "answered", answered, []recon.ReceiptID{"first", "second", "rcpt-1"})
	equal(t, "state", verdict("rcpt-1").State, recon.Explained)
}
