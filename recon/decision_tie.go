package recon

import (
	"cmp"
	"fmt"
	"slices"
)

// A proposed tie is stored on its posting. It is one proposal all the same: both sides show it, either
// can answer it, and neither takes another until it is answered.

// pendingTie is a tie that awaits a second person, with the verdicts on its two sides.
type pendingTie struct {
	*Proposal
	// payment is nil once it has become part of another.
	posting, payment *Verdict
}

// offerTies lets the two sides of each proposed tie find each other, oldest proposal first.
func (g *grouping) offerTies() {
	var postings []*Item
	for key, r := range g.reviews {
		if it := g.byKey[key]; it != nil && r.pending != nil && r.pending.Kind == ProposeTie {
			postings = append(postings, it)
		}
	}
	slices.SortFunc(postings, func(a, b *Item) int { return cmp.Compare(a.review.pending.made.ID, b.review.pending.made.ID) })
	for _, posting := range postings {
		if payment := g.byKey[posting.review.pending.made.Payment]; payment != nil {
			posting.offered, payment.offered = []*Item{payment}, append(payment.offered, posting)
		}
	}
}

// pendingTieOf is the tie that awaits a second person on either side of it. A payment with several shows the oldest.
func (j Judge) pendingTieOf(v *Verdict) *pendingTie {
	postings := v.offered
	if v.review != nil && !v.IsPayment() {
		postings = []*Item{v.Item}
	}
	for _, it := range postings {
		if p := it.reviewed().pending; p == nil || p.Kind != ProposeTie {
			continue
		}
		if posting := j.verdictAlone(it); posting.ownProposal() == it.review.pending {
			tie := &pendingTie{Proposal: it.review.pending, posting: &posting}
			if len(it.offered) > 0 {
				tie.payment = new(j.verdictAlone(it.offered[0]))
			}
			return tie
		}
	}
	return nil
}

// basis is part of both sides', so that nobody approves a tie whose other side has changed since they saw it.
func (t *pendingTie) basis() string {
	basis := t.posting.Basis()
	if t.payment != nil {
		basis += t.payment.Basis()
	}
	return string(t.posting.Key) + basis
}

// otherSide names what the item would be tied to.
func (t *pendingTie) otherSide(v *Verdict) string {
	if v.IsPayment() {
		return t.posting.Label()
	}
	return t.made.Payment.InWords()
}

// seenFrom is the proposal as one side shows it, with what differs, so that no list offers it for approval without that.
func (t *pendingTie) seenFrom(v *Verdict) *Proposal {
	shown, remark := *t.Proposal, "the amount, account and direction agree"
	if differences := t.differences(); len(differences) > 0 {
		remark = Join(differences, "; ")
	}
	shown.Text = PhraseWith(": ", fmt.Sprintf("to %s (%s)", t.otherSide(v), remark), t.made.Note)
	return &shown
}

// forbids is [Verdict.Forbids] for either side.
func (t *pendingTie) forbids(v *Verdict, kind DecisionKind, by Person) Refusal {
	answer := "approve or decline"
	switch {
	case kind == Approve && t.payment == nil:
		return "its payment has become part of another: decline this, and tie it again"
	case kind == Approve, kind == Decline:
		return forbidsAnswer(kind, t.Proposal, by)
	case t.By.Is(by.Name):
		answer = "withdraw"
	case by.Needs(Approver) != "":
		answer = "an approver must approve or decline"
	}
	return Refusal(fmt.Sprintf("a tie to %s, proposed by %s, awaits approval: %s that first", t.otherSide(v), t.By, answer))
}

// Bearer is the item on which a decision of this kind is stored: the posting, for the answer to a tie.
func (v *Verdict) Bearer(kind DecisionKind) *Verdict {
	if v.pendingTie != nil && (kind == Approve || kind == Decline) {
		return v.pendingTie.posting
	}
	return v
}

// CanBeTied reports a payment, or a posting that has none.
func (it *Item) CanBeTied() bool {
	return it.IsPayment() || it.Kind == PostingItem || it.Kind == SumItem && !it.IsSummary()
}

// ForbidsTie says why a person may not propose to tie the item to a payment, or nothing if they may.
func (v *Verdict) ForbidsTie(payment *Verdict, d Decision, by Person) Refusal {
	if v.IsPayment() || !v.CanBeTied() || !payment.IsPayment() {
		return "a tie joins a posting that has no payment to a payment"
	}
	if refusal := v.Forbids(d, by); refusal != "" {
		return refusal
	}
	for _, side := range [...]*Verdict{v, payment} {
		if p := side.proposal(); side.pendingTie != nil || p != nil && p.ApprovedBy == "" {
			return Refusal(side.Label() + " has a proposal that awaits a second person: that must be answered or withdrawn first")
		}
	}
	return ""
}

// tieAdvice stands in for any correction, which the tie may make needless.
func (v *Verdict) tieAdvice() string {
	if v.pendingTie == nil || v.State != Exception {
		return ""
	}
	return fmt.Sprintf("Have the tie to %s approved or declined. Post nothing for it until then.", v.pendingTie.otherSide(v))
}
