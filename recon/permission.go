package recon

import (
	"cmp"
	"fmt"
	"slices"
)

// Forbids says why a person may not take a decision on the item, or nothing if they may.
func (v *Verdict) Forbids(d Decision, by Person) Refusal {
	if refusal := cmp.Or(by.Needs(Preparer), d.fault()); refusal != "" {
		return refusal
	}
	proposal := v.proposal()
	switch {
	case d.Kind == AddNote, d.Kind == Assign:
		return ""
	case d.Kind == Reopen:
		return v.forbidsReopen()
	case v.pendingTie != nil:
		return v.pendingTie.forbids(v, d.Kind, by)
	case d.Kind == GiveRail && v.forbidsRail(d.Rail) != "":
		return v.forbidsRail(d.Rail)
	case v.State != Exception && !d.aboutRail(proposal):
		return "it is not open any more"
	case d.Kind == Attach:
		return proposal.forbidsEvidence(d.Evidence, by)
	case d.Kind == Check && !v.NeedsCheck():
		return "it has no correction that waits for a check"
	case d.Kind == Check:
		return ""
	case d.Kind == Approve, d.Kind == Decline:
		return forbidsAnswer(d.Kind, proposal, by)
	case d.Kind == Confirm && !v.awaitsSettlement():
		return "it has no outcome recorded by hand to confirm"
	case d.Kind == Confirm && proposal.NeedsConfirming():
		return ""
	case d.Kind != Confirm && v.awaitsSettlement():
		return "a second person must first approve the outcome that was recorded by hand"
	case proposal != nil && !proposal.By.Is(by.Name):
		return Refusal(fmt.Sprintf("a proposal by %s awaits approval: approve or decline that first", proposal.By))
	default:
		return ""
	}
}

func (v *Verdict) forbidsReopen() Refusal {
	switch {
	case v.Closed() || v.reviewed().settlementApproved:
		return ""
	case slices.ContainsFunc(v.Postings, func(p TiedPosting) bool { return p.Rule == ByTwoPeople }):
		return "a tie is undone on its posting: reopen that"
	default:
		return "nothing about it was approved, so there is nothing to undo"
	}
}

// Allows reports whether a person may [Approve] or [Decline] it. It may be nil.
func (p *Proposal) Allows(answer DecisionKind, by Person) bool {
	return p != nil && p.ApprovedBy == "" && by.Needs(Preparer) == "" && forbidsAnswer(answer, p, by) == ""
}

func forbidsAnswer(kind DecisionKind, proposal *Proposal, by Person) Refusal {
	switch {
	case proposal == nil:
		return "nothing has been proposed for it"
	case kind == Decline && proposal.NeedsConfirming():
		return "an outcome recorded by hand cannot be declined: leave it open, with a note"
	case proposal.NeedsConfirming():
		return "a command cannot tell who recorded this outcome: one person must confirm it here, and someone else must approve it"
	case !proposal.By.Is(by.Name):
		return by.Needs(Approver)
	case kind == Approve:
		return "you proposed it, so someone else must approve it"
	default:
		return ""
	}
}

// fault says what the decision lacks in itself.
func (d Decision) fault() Refusal {
	needsNote := d.Kind == AddNote || d.Kind == Explain || d.Kind == Confirm || d.Kind == Check || d.Kind == Reopen || d.Kind == GiveRail
	switch err := CheckNote("the note", d.Note); {
	case !slices.Contains([]DecisionKind{Assign, AddNote, Explain, ProposeTie, Confirm, Check, Approve, Decline, Reopen, GiveRail, Attach}, d.Kind):
		return Refusal(fmt.Sprintf("%.40q is not a decision", d.Kind))
	case err != nil && (needsNote || d.Note != ""):
		return Refusal(err.Error())
	case d.Kind == Explain && !slices.Contains(ReasonCodes(), d.Code):
		return "an explanation needs a reason code"
	case d.Owner != "" && CheckNote("the owner", d.Owner) != nil:
		return "the owner is not a name"
	default:
		return ""
	}
}

// ForbidsOnTied is Forbids for an exception whose item is no longer among items. Only a posting
// that two people tied can still be noted or reopened, and payment is then what it is tied to.
func ForbidsOnTied(items map[ItemKey]*Item, d Decision, by Person) (payment *Item, refusal Refusal) {
	for _, it := range items {
		if slices.ContainsFunc(it.Postings, func(p TiedPosting) bool { return p.Rule == ByTwoPeople && p.Key() == d.Item }) {
			payment = it
		}
	}
	if payment == nil || d.Kind != Reopen && d.Kind != AddNote {
		return payment, "it is not open any more"
	}
	return payment, cmp.Or(by.Needs(Preparer), d.fault())
}
