package recon

import (
	"cmp"
	"slices"
	"time"
)

// attempt is one POST and what became of it.
type attempt struct {
	at          time.Time
	api         API
	inFlight    bool
	disposition Disposition
	// refusal describes the answer to a declined one.
	refusal string
}

func (a attempt) mayHavePaid() bool { return a.disposition != Declined && a.disposition != NotTaken }

// refusedForGood reports a refusal by the legacy API, which would not notice a second payment.
func (a attempt) refusedForGood() bool { return a.api == Legacy && a.disposition == Declined }

// submissionFold replays a transfer's observations in their order.
type submissionFold struct {
	Status
	notFoundAfter time.Duration
	attempts      []attempt
	// sentElsewhere is the earliest send in another system's records.
	sentElsewhere time.Time
	// misses are the times of the lookups that have found nothing since the last attempt.
	misses []time.Time
	// settled is set once a person has recorded an outcome, which only a sent payment can have.
	settled bool
}

// foldSubmission says how far a transfer got by payrecon's own records. madeByUs is false when
// no known send can be the origin of whatever PayCenter holds under its request id.
func (r Rules) foldSubmission(t *Transfer) (status Status, madeByUs bool) {
	f := submissionFold{
		Status:        Status{Submission: Queued, API: r.apiOf(t.Observations), DueSince: t.firstDue()},
		notFoundAfter: r.Reading.NotFoundAfter,
	}
	for i := range t.Observations {
		f.apply(&t.Observations[i])
		f.applyApproval(&t.Observations[i])
	}
	f.Attempts, f.SendAfter = len(f.attempts), Latest(f.SendAfter, f.DueSince)
	f.SentAt, f.refusedForGood = f.firstSend(), slices.ContainsFunc(f.attempts, attempt.refusedForGood)

	madeByUs = !f.sentElsewhere.IsZero() || slices.ContainsFunc(f.attempts, func(a attempt) bool {
		return a.mayHavePaid() && a.disposition != SeenBefore
	})
	// One doubtful attempt outweighs whatever came after it.
	switch {
	case slices.ContainsFunc(f.attempts, func(a attempt) bool { return a.inFlight }):
		f.Submission, f.Reason, f.Hold = Sending, "", ""
	case f.settled || !f.sentElsewhere.IsZero() || slices.ContainsFunc(f.attempts, attempt.mayHavePaid):
		f.Submission, f.Reason, f.Hold = Unknown, "", ""
	}
	f.unchecked = f.unchecked && (f.Submission == Held || f.Submission == Cancelled)
	f.Absent = f.Absent && f.Submission == Unknown
	return f.Status, madeByUs
}

func (f *submissionFold) apply(o *Observation) {
	switch o.Kind {
	case Attempted:
		f.attempts = append(f.attempts, attempt{at: o.At, api: o.API, inFlight: true})
		f.misses, f.Absent = nil, false
	case Answered, Abandoned:
		if 0 < o.Attempt && o.Attempt <= len(f.attempts) {
			f.answer(&f.attempts[o.Attempt-1], *o)
		}
	case NotFound:
		f.unchecked = false
		f.miss(o.At)
	case PutOnHold:
		f.stop(Held, o.Hold, o.Note)
	case SentElsewhere:
		f.Historical, f.misses, f.Absent = true, nil, false
		if f.sentElsewhere.IsZero() || o.At.Before(f.sentElsewhere) {
			f.sentElsewhere = o.At
		}
	case Barred:
		f.Historical = true
		f.stop(Held, holdAsHistorical, o.Note)
	case Cancel:
		f.confirmRefusals()
		f.stop(Cancelled, "", o.Note)
	case Release:
		f.confirmRefusals()
		if !f.Historical && !slices.ContainsFunc(f.attempts, attempt.refusedForGood) {
			f.Waived, f.released, f.toldApart = appendNew(f.Waived, f.Hold), true, f.Hold == holdAsLookAlike
			f.Submission, f.Reason, f.Hold = Queued, "", ""
			f.DueSince, f.SendAfter = Latest(f.DueSince, o.At), time.Time{}
		}
	case Settle:
		f.settled = true
	case Found, Resend, ApprovePayment, DeclinePayment:
	}
}

// answer closes an attempt. Once it has been closed in doubt, no late answer reopens the queue.
func (f *submissionFold) answer(a *attempt, o Observation) {
	inDoubt := !a.inFlight && a.mayHavePaid()
	a.inFlight = false
	if o.Kind == Abandoned || inDoubt {
		return
	}
	o.API = cmp.Or(a.api, o.API)
	a.api = o.API
	switch a.disposition = o.Disposition(); a.disposition {
	case Declined:
		f.stop(Refused, "", "PayCenter refused it: "+o.InWords())
	case PerhapsDeclined:
		a.refusal = o.InWords()
	case NotTaken:
		f.SendAfter = o.RetryAt
	case Doubtful, Taken, SeenBefore:
	}
}

// stop takes the transfer out of the queue, unless a person has already cancelled it.
func (f *submissionFold) stop(submission Submission, hold HoldReason, reason string) {
	if f.Submission != Cancelled {
		f.Submission, f.Hold, f.Reason = submission, hold, reason
		f.unchecked = submission != Refused
	}
}

func (f *submissionFold) miss(at time.Time) {
	sent := f.firstSend()
	if sent.IsZero() || at.Sub(sent) > LookupWindow {
		return
	}
	f.misses = append(f.misses, at)
	if len(f.misses) >= notFoundsToBeAbsent && at.Sub(f.misses[0]) >= f.notFoundAfter {
		f.Absent = true
		f.confirmRefusals()
	}
}

// confirmRefusals accepts refusals under unknown codes as real. A person can act on one only
// after lookups have confirmed it, so that action stands in for the time that they must span,
// whatever the setting is now. It never stands in for the lookups themselves.
func (f *submissionFold) confirmRefusals() {
	if len(f.misses) < notFoundsToBeAbsent {
		return
	}
	for i := range f.attempts {
		if a := &f.attempts[i]; a.disposition == PerhapsDeclined {
			a.disposition = Declined
			f.stop(Refused, "", "PayCenter refused it, and lookups do not find it: "+a.refusal)
		}
	}
}

// firstSend is the first that may have paid. Postings are due from it, so a try that PayCenter
// turned away counts only while that refusal is the last word.
func (f *submissionFold) firstSend() time.Time {
	at := slices.IndexFunc(f.attempts, attempt.mayHavePaid)
	switch {
	case at >= 0 && (f.sentElsewhere.IsZero() || f.attempts[at].at.Before(f.sentElsewhere)):
		return f.attempts[at].at
	case f.sentElsewhere.IsZero() && f.Submission == Refused:
		return f.attempts[len(f.attempts)-1].at
	default:
		return f.sentElsewhere
	}
}
