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
	reviews, latest := map[ItemKey]*review{}, map[ItemKey]int{}
	for _, d := range slices.SortedFunc(slices.Values(decisions), func(a, b Decision) int { return cmp.Compare(a.ID, b.ID) }) {
		if reviews[d.Item] == nil {
			reviews[d.Item] = &review{}
		}
		r := reviews[d.Item]
		proposed := r.pending
		r.apply(d, "")
		switch at, approved := latest[d.Item]; {
		case d.Kind == Approve && proposed != nil && r.pending == nil:
			approval := Approval{Item: d.Item, Proposal: *proposed}
			approval.ApprovedBy, approval.ApprovedAt = d.Actor, d.At
			latest[d.Item], approvals = len(approvals), append(approvals, approval)
		case d.Kind == Reopen && approved:
			approvals[at].ReopenedBy, approvals[at].ReopenedAt = d.Actor, d.At
			delete(latest, d.Item)
		}
	}
	return approvals
}
