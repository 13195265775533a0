package recon

import (
	"cmp"
	"slices"
	"time"
)

// Approval is a proposal that a second person approved, whatever has become of it since.
type Approval struct {
	Item ItemKey
	Proposal
	// ReopenedBy is empty unless a person undid it.
	ReopenedBy Actor
	ReopenedAt time.Time
}

// Approvals replays all the decisions on some items, and lists each approval that took effect, oldest first.
func Approvals(decisions []Decision) (approvals []Approval) {
	reviews, confirmed, place := map[ItemKey]*review{}, map[ItemKey]*Proposal{}, map[*Proposal]int{}
	for _, d := range slices.SortedFunc(slices.Values(decisions), compareDecisions) {
		if reviews[d.Item] == nil {
			reviews[d.Item] = &review{}
		}
		r := reviews[d.Item]
		was := *r
		r.apply(d, "")
		undo := func(p *Proposal) { approvals[place[p]].ReopenedBy, approvals[place[p]].ReopenedAt = d.Actor, d.At }
		if d.Kind == Approve && was.pending != nil && r.pending == nil {
			approval := Approval{Item: d.Item, Proposal: *was.pending}
			approval.ApprovedBy, approval.ApprovedAt = d.Actor, d.At
			if place[was.pending], approvals = len(approvals), append(approvals, approval); approval.Kind == Confirm {
				confirmed[d.Item] = was.pending
			}
		}
		if closing := cmp.Or(was.explanation, was.tie); d.Kind == Reopen && closing != nil {
			undo(closing)
		}
		if was.settlementApproved && !r.settlementApproved {
			undo(confirmed[d.Item])
		}
	}
	return approvals
}
