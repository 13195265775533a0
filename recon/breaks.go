package recon

import (
	"cmp"
	"fmt"
)

// Each method here is one exception's rule. It returns what is wrong, or nothing.

func (q *inquiry) idConflict() string {
	if q.Kind != IDConflictItem {
		return ""
	}
	return fmt.Sprintf("The event's track id and request id name different payments: %s.", joinWords(q.named))
}

func (q *inquiry) heldEvent() string {
	if q.Kind != HeldEventItem {
		return ""
	}
	return fmt.Sprintf("A %s event is held because %s.", q.Events[0].Code(), q.Events[0].Held)
}

func (q *inquiry) outcomeConflict() string {
	if q.Status.Outcome != Conflict {
		return ""
	}
	return fmt.Sprintf("The outcome is in doubt: %s.", q.Status.Reason)
}

func (q *inquiry) duplicatePayment() string {
	if len(q.network.acceptances) < 2 {
		return ""
	}
	var tracks []TrackID
	for _, accepted := range q.network.acceptances {
		tracks = append(tracks, accepted.track)
	}
	return fmt.Sprintf("The network accepted %d payments for one request: %s.", len(tracks), joinWords(tracks))
}

func (q *inquiry) settledByHand() string {
	for _, outcome := range q.network.byHand {
		if !q.network.bearsOut(outcome) && !q.reviewed().settlementApproved {
			return fmt.Sprintf("A person recorded it as %s, and nothing has confirmed that.", outcome)
		}
	}
	return ""
}

func (q *inquiry) unknownStatus() string {
	if !q.network.unexplainedCode() {
		return ""
	}
	return fmt.Sprintf("PayCenter reported %.60q, which has no known meaning, and no lookup has given the outcome.", q.network.unknownCodes[0])
}

func (q *inquiry) outcomeUnknown() string {
	switch {
	case q.NamedByUnusableEvent() && (q.Status.Submission == Held || q.Status.Submission == Refused):
		// As not_sent alone, it would be requested again.
		return fmt.Sprintf("It is %s here, but %s.", q.Status.Submission, namedByEvent)
	case !q.lacksOutcome() || !q.past(q.Rules.Match.OutcomeGrace):
		return ""
	case q.Crosscheck(OnRecord) != nil:
		c := q.Crosscheck(OnRecord)
		return fmt.Sprintf("%s has %s, but PayCenter has given no final outcome.", c.recordName(), c.entryInWords())
	case q.Transfer != nil && q.Now.After(q.lookupDeadline()):
		return "There is no final outcome, and lookups have stopped: after 30 days PayCenter's not-found proves nothing."
	case q.Status.Absent:
		return "It may have been sent, but repeated lookups do not find it."
	case q.Status.Submission == Submitted:
		return "PayCenter has it, but has given no final outcome."
	default:
		return "It may have been sent, and PayCenter has not confirmed that it arrived."
	}
}

func (q *inquiry) eventWithoutRequest() string {
	if !q.lacksRequest() || !q.past(q.Rules.Match.OutcomeGrace) {
		return ""
	}
	return fmt.Sprintf("The network shows an outbound payment of %s that nobody requested here.%s", q.Amount().Dollars(), q.seemsToReturn())
}

func (q *inquiry) duplicatePosting() string  { return q.net.as(DuplicatePosting) }
func (q *inquiry) unexpectedPosting() string { return q.net.as(UnexpectedPosting) }
func (q *inquiry) amountMismatch() string {
	return cmp.Or(q.amountInDoubt(), q.net.as(AmountMismatch), q.batchMismatch())
}

// amountInDoubt says how request and network fail to agree on one amount.
func (it *Item) amountInDoubt() string {
	switch amount := it.Amount(); {
	case !it.IsPayment():
		return ""
	case it.recordedOtherwise() != nil:
		c := it.recordedOtherwise()
		return fmt.Sprintf("The payment is for %s. %s has %s.", amount.Dollars(), c.recordName(), c.entryInWords())
	case it.network.otherAmount(amount) != 0, it.network.showsZero && amount != 0:
		return fmt.Sprintf("The payment is for %s, but the network also shows %s.", amount.Dollars(), it.network.otherAmount(amount).Dollars())
	case it.Transfer == nil && len(it.network.amounts) == 0 && it.Status.Outcome == Accepted:
		return "No event states the payment's amount."
	default:
		return ""
	}
}

func (q *inquiry) accountMismatch() string {
	if v := &q.ledger; len(v.strays) > 0 {
		return fmt.Sprintf("The payment is on account %s, but %s is left with %s.", v.home.account, v.strays[0].account, netOf(v.strays[0].net))
	}
	if shown, expected := q.network.otherAccount(q.accounts()); shown != "" {
		return fmt.Sprintf("The payment names account %s, but the network shows %s.", expected, shown)
	}
	return ""
}

// missingReversal also stands beside a wrong debit of which nothing was refunded.
func (q *inquiry) missingReversal() string {
	v := &q.ledger
	if q.net.kind != MissingReversal && q.Status.Outcome.Unpaid() && !q.network.inbound && v.paid > 0 && len(v.reversals) == 0 && q.overdue() {
		return q.notRefunded()
	}
	return q.net.as(MissingReversal)
}

func (q *inquiry) missingPosting() string {
	if q.Status.Outcome != Accepted || len(q.Postings) > 0 || !q.overdue() {
		return ""
	}
	return fmt.Sprintf("The network accepted %s, but the ledger had no %s for it by %s.", q.Amount().Dollars(), sideOf(q.sign()), q.due)
}

func (q *inquiry) missingEvent() string {
	if !q.lacksEvent() || !q.past(q.Rules.Match.EventGrace) {
		return ""
	}
	return fmt.Sprintf("A lookup shows it as %s, but no event has said so.", joinWords(q.network.fromLookups))
}

func (q *inquiry) postingWithoutPayment() string {
	if !q.isLonePosting() || q.Crosscheck(LoneEntry) != nil {
		return ""
	}
	if reason := q.unfunded(); reason != "" {
		return reason
	}
	names := "belongs to no known payment"
	if q.namesSeveral {
		names = "names more than one payment"
	}
	return PhraseWith(" ", fmt.Sprintf("A %s of %s %s.", sideOf(q.ledger.net), q.ledger.net.Abs().Dollars(), names), q.feeTooLarge())
}

func (q *inquiry) notSent() string {
	switch {
	case q.Kind == RejectionItem:
		return fmt.Sprintf("The request was not admitted: %s.", q.Rejection.Reason)
	case q.Status.Submission == Refused:
		return q.Status.Reason + "."
	case q.Status.Submission == Held:
		return fmt.Sprintf("It is held: %s.", cmp.Or(q.Status.Reason, string(q.Status.Hold)))
	default:
		return ""
	}
}
