package recon

import (
	"cmp"
	"slices"
)

// AwaitedLink is a return's link that people have yet to make sure of: one that is proposed, inferred, or both.
type AwaitedLink struct {
	Return, Original LinkSide
	// Inferred is set if this very link counts already, on account, amount and date alone.
	Inferred bool
	// Proposal is nil while nobody has made one. Basis is what a decision quotes.
	Proposal *Proposal
	Basis    string
	// counted is set if the original's returns have it already, by whichever rule.
	counted bool
}

// LinkSide is what a person compares of a return and its original. Its account is masked.
type LinkSide struct {
	ReturnLink
	Direction                       Direction
	Account, Customer, Counterparty string
	// Returned is what its own returns come to now.
	Returned Cents
}

func (it *Item) linkSide() LinkSide {
	side := LinkSide{ReturnLink: *it.asLink(""), Direction: it.Direction(), Account: it.customerAccount().String()}
	side.Customer, side.Counterparty = it.Parties()
	side.Returned, _ = it.Returned()
	return side
}

// AwaitedLinks finds them among items. The original of one is zero if it has become part of another payment.
func AwaitedLinks(items []*Item) (links []AwaitedLink) {
	byKey := make(map[ItemKey]*Item, len(items))
	for _, it := range items {
		byKey[it.Key] = it
	}
	for _, it := range items {
		view := it.returning()
		inferred, pending, key := view.original.Inferred(), view.review.pending, view.originalKey
		if !it.IsPayment() || !inferred && pending == nil {
			continue
		}
		if pending != nil {
			key = pending.made.Payment
		}
		link := AwaitedLink{Return: it.linkSide(), Inferred: inferred && key == view.originalKey, Proposal: pending, Basis: it.ReturnStanding().Basis}
		link.counted = view.original != nil && key == view.originalKey
		if original := byKey[key]; original != nil {
			link.Original = original.linkSide()
		}
		links = append(links, link)
	}
	return links
}

// SortAwaitedLinks puts those first that lack only an approval, and then the oldest.
func SortAwaitedLinks(links []AwaitedLink) {
	peopleLacking := func(l AwaitedLink) int {
		if l.Proposal == nil {
			return 2
		}
		return 1
	}
	slices.SortFunc(links, func(a, b AwaitedLink) int {
		return cmp.Or(peopleLacking(a)-peopleLacking(b), cmp.Compare(a.Return.Date, b.Return.Date), cmp.Compare(a.Return.Payment, b.Return.Payment))
	})
}

// Returned is what the original's returns come to with this one.
func (l AwaitedLink) Returned() Cents {
	if l.counted {
		return l.Original.Returned
	}
	return l.Original.Returned + l.Return.Amount
}

// Evidence is what the proposer wrote.
func (l AwaitedLink) Evidence() string { return l.Proposal.made.Note }

// Allows reports whether a person may take a kind of decision on it.
func (l AwaitedLink) Allows(kind DecisionKind, by Person) bool {
	switch kind {
	case ApproveLink:
		return l.Proposal.Allows(Approve, by)
	case DeclineLink:
		return l.Proposal.Allows(Decline, by)
	default:
		return (kind == ProposeLink || kind == Unlink) && l.Proposal == nil && by.Needs(Preparer) == ""
	}
}
