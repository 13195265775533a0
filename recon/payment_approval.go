package recon

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"
)

// ApprovalState is where a transfer stands with an approver. It is empty for one that never needed
// any. A need, once found, outlasts every change of the settings or of the batch.
type ApprovalState string

// The states.
const (
	ApprovalAwaited  ApprovalState = "awaited"
	ApprovalGiven    ApprovalState = "given"
	ApprovalDeclined ApprovalState = "declined"
)

// BatchWindow is how long a payment that was sent still counts toward its batch. A batch that
// comes in parts is thus one batch, and next week's under the same id is another.
const BatchWindow = reuseWindow

const (
	needsApproval  = "it needs approval in the pages before an operator can release it"
	awaitsRelease  = "it is approved, and waits for an operator to release it"
	resendApproval = "it needs approval before it is resent: dispatch puts it on the Approvals page"
)

// Unapproved is a transfer that could yet be sent, and has not needed approval so far.
type Unapproved struct {
	Transfer FactID
	BatchID  string
	Amount   Cents
}

// ApprovalHolds has the hold for each of the transfers that needs approval, alone or with its batch.
// A batch's total is of all that may yet be sent, or were within the [BatchWindow]. One that needed approval
// counts for as long even if it is cancelled, or the late part of a declined batch would be paid.
func (r Rules) ApprovalHolds(transfers []Unapproved, batchTotals map[string]Cents, now time.Time) map[FactID]Observation {
	holds := map[FactID]Observation{}
	for _, u := range transfers {
		total := max(u.Amount, batchTotals[u.BatchID])
		if r.ApprovalAbove == 0 || total <= r.ApprovalAbove {
			continue
		}
		subject := "it is"
		if u.BatchID != "" {
			subject = fmt.Sprintf("its batch, %s, totals %s, which is", u.BatchID, total.Dollars())
		}
		note := fmt.Sprintf("%s above %s, so %s", subject, r.ApprovalAbove.Dollars(), needsApproval)
		holds[u.Transfer] = Observation{Kind: PutOnHold, At: now, Hold: holdForApproval, Note: note}
	}
	return holds
}

// CanHold reports whether a hold applies to the transfer as it now stands. One that is in doubt
// goes to an approver once nothing else keeps it from being resent.
func (r Rules) CanHold(it *Item, hold Observation) bool {
	return it.Status.Submission == Queued ||
		hold.Hold == holdForApproval && it.Status.Approval == "" && r.forbidsResend(it, hold.At) == ""
}

// applyApproval comes after the rest of the fold has seen the observation. Whatever is stored, no
// transfer is left in the queue without the approval that it needs.
func (f *submissionFold) applyApproval(o *Observation) {
	switch {
	case o.Kind == PutOnHold && o.Hold == holdForApproval, o.Kind == Cancel && f.Approval == ApprovalGiven:
		f.Approval, f.approver = ApprovalAwaited, ""
	case o.Kind == ApprovePayment && f.Approval == ApprovalAwaited:
		if f.Approval, f.approver = ApprovalGiven, o.Actor; f.Hold == holdForApproval {
			f.Reason = awaitsRelease
		}
	case o.Kind == DeclinePayment:
		f.Approval = ApprovalDeclined
		f.stop(Cancelled, "", "an approver declined it: "+o.Note)
	case f.Submission == Queued && (f.Approval == ApprovalAwaited || f.Approval == ApprovalDeclined):
		f.Approval = ApprovalAwaited
		f.stop(Held, holdForApproval, needsApproval)
	}
	if f.Historical {
		f.Approval = ""
	}
}

// forbidsUnapproved is for a release or a resend. Nobody can tell which person is behind a staged
// row, so it is the operator who makes the approver's second in every case.
func forbidsUnapproved(s Status, operator Actor) string {
	switch {
	case s.Submission == Cancelled: // It goes back to an approver.
		return ""
	case s.Approval == ApprovalAwaited:
		return "it awaits an approver, on the Approvals page"
	case s.Approval == ApprovalDeclined:
		return "an approver declined it"
	case s.Approval == ApprovalGiven && s.approver.Is(operator):
		return fmt.Sprintf("%s approved it, so someone else must send it on", s.approver)
	default:
		return ""
	}
}

// approvalAdvice stands in for the advice to release, which would be refused.
func (v *Verdict) approvalAdvice() string {
	switch {
	case v.Type != NotSent || v.Status.Hold != holdForApproval:
		return ""
	case v.Status.Approval == ApprovalGiven:
		return "Have an operator other than its approver release it, or cancel it."
	default:
		return "Have an approver who did not queue it approve or decline it, on the Approvals page."
	}
}

// ForbidsResendAbove stops a resend for which dispatch has yet to ask approval. holds are the [Rules.ApprovalHolds].
func ForbidsResendAbove(it *Item, holds map[FactID]Observation) string {
	if _, above := holds[it.Transfer.ID]; above {
		return resendApproval
	}
	return ""
}

// ApprovalKey names what is approved at one go: a batch, or a payment that has none.
type ApprovalKey struct {
	BatchID    string
	BusinessID BusinessID
}

func (k ApprovalKey) String() string {
	if k.BatchID != "" {
		return "batch " + k.BatchID
	}
	return "payment " + string(k.BusinessID)
}

// ApprovalGroup is the payments under one key that are in one state.
type ApprovalGroup struct {
	ApprovalKey
	State ApprovalState
	Total Total
	// QueuedBy has whoever brought any of them, or put any back in the queue.
	QueuedBy []Actor
	// Since is when the first of them came.
	Since time.Time
}

// Forbids says why a person may not approve or decline the payments, or nothing if they may.
func (g ApprovalGroup) Forbids(by Person) Refusal {
	switch {
	case g.State != ApprovalAwaited || g.Total.Count == 0:
		return Refusal(fmt.Sprintf("nothing of %s awaits approval", g.ApprovalKey))
	case slices.ContainsFunc(g.QueuedBy, by.Name.Is):
		return "you queued it, in whole or in part, so another approver must decide"
	default:
		return by.Needs(Approver)
	}
}

// ApprovalRequest is a group that awaits approval, as an approver sees it.
type ApprovalRequest struct {
	ApprovalGroup
	Payments []ApprovalLine
	// basis chains a digest of each payment.
	basis Digest
}

// ApprovalLine is one payment of a request.
type ApprovalLine struct {
	Transfer   FactID
	BusinessID BusinessID
	Payment
	NotBefore time.Time
	// InDoubt is set for one that was sent and cannot be found, so that the approval is for a resend.
	InDoubt bool
	// Stopped is the last time that a person cancelled or declined it, if anyone has.
	Stopped *Observation
}

// Add takes in the next payment that awaits approval.
func (q *ApprovalRequest) Add(it *Item) {
	t := it.Transfer
	line := ApprovalLine{Transfer: t.ID, BusinessID: t.BusinessID, Payment: t.Payment, NotBefore: t.NotBefore.In(q.Since.Location()), InDoubt: it.Status.Submission == Unknown}
	releases := 0
	for _, o := range t.Observations {
		if o.Kind == Release {
			releases++
		}
		if o.Kind == Cancel || o.Kind == DeclinePayment {
			line.Stopped = &o
		}
	}
	q.Payments = append(q.Payments, line)
	q.basis = DigestOf(q.basis.String(), string(t.BusinessID), t.Digest.String(), strconv.Itoa(releases))
}

// Basis changes when a payment joins or leaves the request, or comes back to it.
func (q *ApprovalRequest) Basis() string { return q.basis.String() }

// PaymentRuling is a person's answer to a request, with the basis on which they saw it.
type PaymentRuling struct {
	ApprovalKey
	// Kind is ApprovePayment or DeclinePayment.
	Kind        ObservationKind
	By          Person
	Basis, Note string
}

// Answer gives what is to be recorded on each of the request's payments.
func (q *ApprovalRequest) Answer(ruling PaymentRuling, now time.Time) (Observation, error) {
	var fault Refusal
	switch err := CheckNote("the reason", ruling.Note); {
	case ruling.Kind != ApprovePayment && ruling.Kind != DeclinePayment:
		fault = "choose whether to approve or to decline"
	case ruling.Basis != q.Basis():
		fault = "its payments have changed since you saw them, so nothing was decided: look at them again"
	case err != nil && (ruling.Kind == DeclinePayment || ruling.Note != ""):
		fault = Refusal(err.Error())
	}
	if refusal := cmp.Or(q.Forbids(ruling.By), fault); refusal != "" {
		return Observation{}, refusal
	}
	shown := q.Total.Amount.Dollars()
	if q.BatchID != "" {
		shown = fmt.Sprintf("%s, %s totalling %s", q.ApprovalKey, Plural(q.Total.Count, "payment"), shown)
	}
	return Observation{Kind: ruling.Kind, At: now, Actor: ruling.By.Name, Note: PhraseWith(": ", shown, OneLine(ruling.Note))}, nil
}
