package recon

import (
	"slices"
	"time"
)

// NeedsLookup reports whether PayCenter should be asked about a transfer now. A receipt is wanted
// only to find postings, so once the ledger matches without it, it is not.
func (j Judge) NeedsLookup(it *Item) bool {
	return j.Now.Before(it.Status.LookUpUntil) && (it.eventAsksForLookup() || it.Status.unchecked || it.mayBeTwoPayments() || j.lacksMatch(it))
}

// lacksMatch gives a payment in a summary one lookup, whose receipt may show that it was posted alone.
func (j Judge) lacksMatch(it *Item) bool {
	v := j.Verdict(it)
	if v.onSummary {
		return len(it.network.fromLookups) == 0
	}
	return v.State != Matched
}

func (it *Item) wantsLookup() bool {
	s, v := it.Status, &it.network
	switch {
	case it.eventAsksForLookup(), it.mayBeTwoPayments():
		return true
	case !s.Submission.mayHaveLeft():
		return s.unchecked
	case !v.confirmed(), s.Outcome == Conflict, v.unexplainedCode(), v.failedLate && len(v.fromLookups) == 0:
		return true
	}
	// The outcome is final. A receipt may still be needed to find the postings.
	lacksDebit := !v.receipted && !it.hasPosting(it.sign())
	return lacksDebit || s.Funds == AwaitingReturn
}

// eventAsksForLookup leaves out an event with conflicting ids once PayCenter is known to have the payment.
func (it *Item) eventAsksForLookup() bool {
	return slices.ContainsFunc(it.unusableEvents, func(e ReadEvent) bool { return e.Held != "" || it.Status.Submission != Submitted })
}

// mayBeTwoPayments reports track ids that lookups have not followed to their ends. An id may have
// changed, or PayCenter may have paid twice and one payment's event be lost.
func (it *Item) mayBeTwoPayments() bool {
	v := &it.network
	return len(v.acceptances) < 2 &&
		(it.TrackedOnlyByEvents() || len(it.TrackIDs) > 1 && (len(v.fromLookups) == 0 || it.hasTrackLeftPending()))
}

// TrackedOnlyByEvents reports a transfer whose POST's answer was lost, to a fault or a restore, and
// that events alone have given a track id. Only its request id can show whether it has another.
func (it *Item) TrackedOnlyByEvents() bool {
	return it.Transfer != nil && len(it.TrackIDs) > 0 && !slices.ContainsFunc(it.Transfer.Observations, func(o Observation) bool {
		return o.Kind == SentElsewhere || o.Kind == Answered && RealID(o.TrackID) != "" || o.Kind == Found && o.Asked == ""
	})
}

// hasTrackLeftPending reports a track id that PayCenter showed as pending, and that no lookup has
// ended under that id or its receipt. An answer without a receipt cannot tell a second payment from
// an id that has changed, and would be asked about for 30 days.
func (it *Item) hasTrackLeftPending() bool {
	all := it.Transfer.Observations
	return slices.ContainsFunc(all, func(first Observation) bool {
		open := it.namingDetails(first.realDetails())
		if !first.describesPayment() || open == (Details{}) || open.outcome() != Pending || first.Kind != Found && open.ReceiptID == "" {
			return false
		}
		track := canonicalTrackID(open.TrackID, all)
		return !slices.ContainsFunc(all, func(o Observation) bool {
			later := o.realDetails()
			same := canonicalTrackID(later.TrackID, all) == track || open.ReceiptID != "" && later.ReceiptID == open.ReceiptID
			return same && o.describesPayment() && later.outcome() != Pending
		})
	})
}

// lookupDeadline is when PayCenter forgets the payment, at the earliest.
func (it *Item) lookupDeadline() time.Time {
	if it.Status.SentAt.IsZero() && len(it.Events) == 0 {
		return it.Transfer.firstDue().Add(LookupWindow)
	}
	return it.since.Add(LookupWindow)
}

// IsNews reports whether a lookup's result is worth storing. The same answer again is not,
// unless it brings a missing payment closer to being absent.
func (it *Item) IsNews(lookup Observation) bool {
	if lookup.Kind == NotFound && (it.Status.unchecked || it.Status.Submission == Unknown && !it.Status.Absent) {
		return true
	}
	for i := range it.Transfer.Observations {
		if o := &it.Transfer.Observations[i]; o.Kind == lookup.Kind && o.Details == lookup.Details && o.hasAll(lookup.NetworkIDs) &&
			(o.Asked == lookup.Asked || lookup.Asked == lookup.TrackID) {
			return false
		}
	}
	return true
}
