package recon

import (
	"cmp"
	"fmt"
	"slices"
)

// The decisions that link a return, which is their Item, to its original. A return is seldom an
// exception, so they stand apart from the proposals that end one.
const (
	// ProposeLink also confirms an inferred link. It takes effect when a second person approves.
	ProposeLink DecisionKind = "link_return"
	ApproveLink DecisionKind = "approve_link"
	// DeclineLink turns a proposal down, or withdraws one's own.
	DeclineLink DecisionKind = "decline_link"
	// Unlink undoes a link that two people made, or rejects an inferred one.
	Unlink DecisionKind = "unlink_return"
)

// AboutLink reports whether the decision is about a return's link.
func (k DecisionKind) AboutLink() bool {
	return k == ProposeLink || k == ApproveLink || k == DeclineLink || k == Unlink
}

// linkReview is the fold of the decisions about one return's link.
type linkReview struct {
	pending, approved *Proposal
	// rejected are the originals that it is not to be inferred to return.
	rejected  []ItemKey
	decisions int
}

// original is empty unless two people have linked the return.
func (r linkReview) original() ItemKey {
	if r.approved == nil {
		return ""
	}
	return r.approved.made.Payment
}

// foldLinkReviews applies the two-person rule once more, as [foldReviews] does.
func foldLinkReviews(decisions []Decision) map[ItemKey]linkReview {
	decisions = slices.DeleteFunc(slices.Clone(decisions), func(d Decision) bool { return !d.Kind.AboutLink() })
	slices.SortFunc(decisions, compareDecisions)
	reviews := map[ItemKey]linkReview{}
	for _, d := range slices.CompactFunc(decisions, func(a, b Decision) bool { return a.ID == b.ID }) {
		r := reviews[d.Item]
		switch p := r.pending; {
		case d.Kind == ProposeLink:
			r.pending = &Proposal{Kind: d.Kind, Text: d.Story(), By: d.Actor, At: d.At, made: d}
		case d.Kind == DeclineLink:
			r.pending = nil
		case d.Kind == Unlink && r.approved == nil:
			r.rejected = appendNew(r.rejected, d.Payment)
		case d.Kind == Unlink:
			r.pending, r.approved = nil, nil
		case p != nil && p.made.Payment == d.Payment && !p.By.Is(d.Actor):
			p.ApprovedBy, p.ApprovedAt, r.pending, r.approved = d.Actor, d.At, nil, p
		}
		r.decisions++
		reviews[d.Item] = r
	}
	return reviews
}

// ReturnStanding is what a page needs to show a payment's links, and to take a decision on them.
type ReturnStanding struct {
	ReturnOf *ReturnLink  `json:"return_of,omitempty"`
	Returns  []ReturnLink `json:"returns,omitempty"`
	// Proposal awaits a second person.
	Proposal *Proposal `json:"proposal,omitempty"`
	// Basis changes whenever the link or its proposal does. A decision quotes the one that the person saw.
	Basis string `json:"basis"`
}

// ReturnStanding is nil for an item that is not an accepted payment, unless it has a link or a proposal.
func (it *Item) ReturnStanding() *ReturnStanding {
	if !it.IsPayment() || it.Status.Outcome != Accepted && it.returns == nil {
		return nil
	}
	view := it.returning()
	standing := ReturnStanding{ReturnOf: view.original, Returns: view.returns, Proposal: view.review.pending}
	standing.Basis = DigestOf(string(it.Key), fmt.Sprint(it.Amount(), view.original, view.review.decisions)).String()
	return &standing
}

// LinkSubject is the original that a decision of this kind is about, where the person names none.
func (it *Item) LinkSubject(kind DecisionKind) ItemKey {
	switch view := it.returning(); {
	case kind == Unlink && view.review.approved != nil:
		return view.review.original()
	case (kind == ProposeLink || kind == Unlink) && view.original != nil:
		return view.originalKey
	case kind != ProposeLink && view.review.pending != nil:
		return view.review.pending.made.Payment
	default:
		return ""
	}
}

// ForbidsLink says why a person may not take a decision on the item as a return, or nothing if they
// may. original is nil if it is not known.
func (it *Item) ForbidsLink(original *Item, d Decision, by Person) Refusal {
	if refusal := by.Needs(Preparer); refusal != "" {
		return refusal
	}
	if err := CheckNote("the note", d.Note); err != nil && (d.Note != "" || d.Kind == ProposeLink || d.Kind == Unlink) {
		return Refusal(err.Error())
	}
	switch review := it.returning().review; {
	case d.Kind == Unlink && (review.approved != nil || review.pending == nil && it.ReturnOf().Inferred()):
		return ""
	case d.Kind == Unlink && review.pending != nil:
		return "a proposal awaits approval: decline that first"
	case d.Kind == Unlink:
		return "it has no link that two people made or that was inferred, so there is nothing to undo"
	case d.Kind == DeclineLink:
		return forbidsAnswer(Decline, review.pending, by)
	case d.Kind == ApproveLink:
		return cmp.Or(forbidsAnswer(Approve, review.pending, by), it.cannotReturn(original))
	case review.approved != nil:
		return "two people have linked it already: undo that first"
	case review.pending != nil && !review.pending.By.Is(by.Name):
		return Refusal(fmt.Sprintf("a proposal by %s awaits approval: approve or decline that first", review.pending.By))
	default:
		return it.cannotReturn(original)
	}
}

// Inferred is false for no link at all.
func (l *ReturnLink) Inferred() bool { return l != nil && l.LinkedBy == ReturnInferred }

// rejects reports whether a person has said that the item is not to be taken for the original's return.
func (it *Item) rejects(original *Item) bool {
	return slices.Contains(it.returning().review.rejected, original.Key)
}

func (it *Item) cannotReturn(original *Item) Refusal {
	switch {
	case original == nil:
		return "name the one payment that it returns"
	case it.Status.Outcome != Accepted || !it.mayReturn(original):
		return "a return and its original are accepted payments of opposite directions on one account"
	case it.Date < original.firstDay || original.isReturnOf(it):
		return "a return comes after its original: link the two from the later payment"
	default:
		return ""
	}
}
