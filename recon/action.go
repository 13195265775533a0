package recon

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// Forbids says why a person may not take an action on a transfer, or nothing if they may. The
// action is a Cancel, Release, Resend or Settle.
func (r Rules) Forbids(action Observation, it *Item) string {
	switch action.Kind {
	case Cancel:
		return forbidsCancel(it.Status)
	case Release:
		return cmp.Or(forbidsRelease(it, action.At), forbidsUnapproved(it.Status, action.Actor), r.closedByFinance(it, action.At))
	case Resend:
		return cmp.Or(r.forbidsResend(it, action.At), forbidsUnapproved(it.Status, action.Actor), r.closedByFinance(it, action.At))
	case Settle:
		return forbidsSettle(it, action.Outcome)
	default:
		return fmt.Sprintf("%s is not something that a person does", action.Kind)
	}
}

// closedByFinance stops a payment whose requester may have been told, and have paid another way.
func (r Rules) closedByFinance(it *Item, now time.Time) string {
	if verdict := (Judge{Rules: r, Now: now}).Verdict(it); verdict.Closed() {
		return "two people have explained and closed it: reopen its exception first"
	}
	return ""
}

func forbidsCancel(s Status) string {
	switch {
	case s.Submission == Submitted:
		return "PayCenter has it, and an instant payment cannot be recalled"
	case s.Submission.mayHaveLeft():
		return "PayCenter may have it: wait for a lookup, or settle it once you know its outcome"
	case s.Submission == Cancelled:
		return "it is cancelled already"
	default:
		return ""
	}
}

const (
	tooOldToProve = "it has been due for 30 days, so a lookup can no longer prove that it was not paid"
	listedAsSent  = "a history file lists it as sent by another system"
	namedByEvent  = "an event that cannot be used names it, so PayCenter may have made it"
)

func forbidsRelease(it *Item, now time.Time) string {
	switch s := it.Status; {
	case s.Submission.mayHaveLeft():
		return fmt.Sprintf("it is %s, so it may have been paid", s.Submission)
	case s.Submission == Queued:
		return "it is in the queue already"
	case s.Historical:
		return listedAsSent
	case it.NamedByUnusableEvent():
		return namedByEvent
	case s.refusedForGood:
		return "the legacy API refused it, and would not notice if it were paid twice"
	case now.Sub(it.Transfer.firstDue()) >= LookupWindow:
		return tooOldToProve
	default:
		return ""
	}
}

func (r Rules) forbidsResend(it *Item, now time.Time) string {
	sentByLegacy := slices.ContainsFunc(it.Transfer.Observations, func(o Observation) bool { return o.Kind == Attempted && o.API == Legacy })
	switch s := it.Status; {
	case s.Submission != Unknown:
		return fmt.Sprintf("it is %s, and only an unknown one can be resent", s.Submission)
	case s.Outcome != Pending:
		return fmt.Sprintf("its outcome is %s", s.Outcome)
	case s.Historical:
		return listedAsSent
	case sentByLegacy || r.Reading.API != PIPA:
		return "the legacy API would not notice if it were paid twice"
	case now.Sub(it.Transfer.firstDue()) >= LookupWindow:
		return tooOldToProve
	case it.NamedByUnusableEvent() || len(it.Postings) > 0:
		return "an event or a posting names it, so PayCenter has probably made it"
	case !s.Absent:
		return fmt.Sprintf("it is not absent yet: %d lookups over %s must miss it first, so run poll",
			notFoundsToBeAbsent, r.Reading.NotFoundAfter)
	default:
		return ""
	}
}

func forbidsSettle(it *Item, outcome Outcome) string {
	// A mistyped outcome can be put right until PayCenter or a second person has had their say.
	correctable := len(it.network.byHand) > 0 && !it.network.confirmed() && !it.reviewed().settlementApproved && it.Status.Outcome != Conflict
	switch s := it.Status; {
	case outcome != Accepted && !outcome.Unpaid():
		return fmt.Sprintf("%s is not a final outcome", outcome)
	case !s.Submission.mayHaveLeft() && it.NamedByUnusableEvent():
		return namedByEvent + ": run poll and, if that does not find it, explain its exception"
	case !s.Submission.mayHaveLeft():
		return fmt.Sprintf("it is %s, and was never sent: cancel it instead", s.Submission)
	case s.Submission == Sending:
		return "its request is in flight"
	case s.Outcome != Pending && (!correctable || s.Outcome == outcome):
		return fmt.Sprintf("its outcome is %s already", s.Outcome)
	default:
		return ""
	}
}
