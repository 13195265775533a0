package recon

import (
	"fmt"
	"time"
)

// Submission says whether a transfer is with PayCenter.
type Submission string

// The first four are surely not with PayCenter, the next two possibly, and the last surely.
const (
	Queued    Submission = "queued"
	Held      Submission = "held"
	Refused   Submission = "refused"
	Cancelled Submission = "cancelled"
	Sending   Submission = "sending"
	Unknown   Submission = "unknown"
	Submitted Submission = "submitted"
)

// mayHaveLeft reports whether PayCenter has the payment, or might.
func (s Submission) mayHaveLeft() bool { return s == Sending || s == Unknown || s == Submitted }

// Outcome is how a payment ended.
type Outcome string

// The outcomes. NoOutcome is for a payment that was surely not sent.
const (
	NoOutcome Outcome = "none"
	Pending   Outcome = "pending"
	Accepted  Outcome = "accepted"
	Rejected  Outcome = "rejected"
	Failed    Outcome = "failed"
	Conflict  Outcome = "conflict"
)

// Unpaid reports whether the payment ended without reaching the creditor.
func (o Outcome) Unpaid() bool { return o == Rejected || o == Failed }

// Funds says where the debtor's money is.
type Funds string

// The states of the debtor's money.
const (
	Untouched      Funds = "untouched"
	Debited        Funds = "debited"
	AwaitingReturn Funds = "awaiting_return"
	Returned       Funds = "returned"
	// Received is for an accepted inbound payment.
	Received Funds = "received"
)

// Status is the fold of a payment's facts.
type Status struct {
	Submission Submission
	Outcome    Outcome
	Funds      Funds
	// Reason explains a hold, a refusal or a conflict.
	Reason string
	API    API
	// Attempts counts the POSTs begun, and SentAt is the first that may have been taken.
	Attempts int
	SentAt   time.Time
	// DueSince starts the time that a queued transfer may wait, and SendAfter ends its backoff.
	DueSince, SendAfter time.Time
	// Hold is the limit that holds the transfer, and Waived those that a person has lifted.
	Hold   HoldReason
	Waived []HoldReason
	// Approval is empty unless the transfer has needed one.
	Approval ApprovalState
	approver Actor
	// Historical is set once a history file has named the transfer. It is never sent after that.
	Historical bool
	// Absent is set when enough lookups have missed a doubtful payment for a person to resend it.
	Absent bool
	// LookUpUntil is when lookups stop. It is zero when none is wanted.
	LookUpUntil time.Time

	// conflicts are all the reasons for a conflict, of which Reason is the first.
	conflicts      []string
	refusedForGood bool
	// released is set once a person has put it back in the queue, and toldApart if that was last from a hold as a look-alike.
	released, toldApart bool
	// unchecked is set from when it was held or cancelled until a lookup has missed it. After a
	// restore, PayCenter may have a payment that payrecon believes it never sent.
	unchecked bool
}

func (r Rules) fold(it *Item) {
	if !it.IsPayment() {
		it.setDate(r)
		return
	}
	s, madeByUs := &it.Status, true
	if it.Transfer != nil {
		*s, madeByUs = r.foldSubmission(it.Transfer)
		it.lacksSend = !madeByUs
	}
	// The network's record shows that a payment left, but gives it no outcome.
	held, settled := outcomeOf(s.Submission, &it.network), it.Crosscheck(OnRecord)
	notMade := held.Unpaid() || held == NoOutcome && !it.network.reached
	switch it.network.reached = it.network.reached || settled != nil; {
	case it.network.reached:
		s.Submission, s.Reason, s.Hold, s.Absent, s.unchecked = Submitted, "", "", false, false
	case it.sharesID != "" && !s.Submission.mayHaveLeft():
		// The other transfer's send may have been this very payment.
		s.Submission, s.Reason, s.Hold = Unknown, "", ""
	case it.NamedByUnusableEvent() && !s.Submission.mayHaveLeft() && s.Reason != namedByEvent:
		// The reason is all that warns an upstream system against requesting it again.
		s.Reason = PhraseWith("; ", s.Reason, namedByEvent)
	}
	s.Outcome = outcomeOf(s.Submission, &it.network)
	s.conflicts = it.conflicts(madeByUs)
	if settled != nil && notMade {
		s.conflicts = append(s.conflicts, fmt.Sprintf("it is held here as not made, but the %s record has %s", settled.Rail, settled.entryInWords()))
	}
	if len(s.conflicts) > 0 {
		s.Outcome, s.Reason = Conflict, s.conflicts[0]
	}
	s.Funds = it.funds()
	it.setDate(r)
	if it.Transfer != nil && it.wantsLookup() {
		s.LookUpUntil = it.lookupDeadline()
	}
}

// StatusIgnoresPostings reports whether the status would be the same whatever postings the item had.
func (it *Item) StatusIgnoresPostings() bool {
	return it.Status.Outcome == Accepted && it.network.receipted && !it.Status.SentAt.IsZero() && it.returns == nil
}

func outcomeOf(submission Submission, v *networkView) Outcome {
	for _, final := range [...]Outcome{Accepted, Rejected, Failed} {
		if v.says(final) {
			return final
		}
	}
	if submission.mayHaveLeft() {
		return Pending
	}
	return NoOutcome
}

// conflicts says why the facts cannot all be true of one payment, if they cannot.
func (it *Item) conflicts(madeByUs bool) (reasons []string) {
	v := &it.network
	switch {
	case v.says(Accepted) && v.says(Rejected):
		reasons = append(reasons, "it is recorded as both accepted and rejected")
	case v.says(Accepted) && v.says(Failed):
		reasons = append(reasons, "it is recorded as both accepted and failed")
	}
	if len(v.rails) > 1 {
		reasons = append(reasons, "its events are on both RTP and FedNow")
	}
	if v.bothDirections {
		reasons = append(reasons, "its events show it as both inbound and outbound")
	}
	if it.sharesID != "" {
		reasons = append(reasons, fmt.Sprintf("transfer %s has the same track id or request id", it.sharesID))
	}
	if !madeByUs && it.foundAnotherPayment() {
		reasons = append(reasons, "PayCenter already had a payment under this request id, with another amount or account")
	}
	return reasons
}

func (it *Item) foundAnotherPayment() bool {
	t := it.Transfer
	for i := range t.Observations {
		o := &t.Observations[i]
		if o.Kind == Found && (o.Amount != 0 && o.Amount != t.Amount ||
			o.DebtorAccount.differsFrom(t.DebtorAccount) || o.CreditorAccount.differsFrom(t.CreditorAccount)) {
			return true
		}
	}
	return false
}

func (it *Item) funds() Funds {
	v := &it.network
	unpaid := v.says(Rejected) || v.says(Failed)
	switch {
	case v.inbound:
		return it.inboundFunds()
	case unpaid && (v.reversed || it.hasPosting(-it.sign())):
		return Returned
	case it.Status.Outcome.Unpaid():
		return AwaitingReturn
	case v.reached || it.Status.Outcome == Accepted:
		return Debited
	default:
		return Untouched
	}
}
