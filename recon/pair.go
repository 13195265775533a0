package recon

import (
	"cmp"
	"fmt"
	"slices"
)

// PairKey is the same for an untied posting and a payment that lacks one just like it.
type PairKey Digest

// Pairing gives the account, amount and direction of the posting that the item is, or lacks.
func (it *Item) Pairing() (key PairKey, ok bool) {
	pair := func(account Account, amount Cents) (PairKey, bool) {
		return PairKey(DigestOf(account.significant(), amount.String())), account != ""
	}
	switch {
	case it.isLonePosting():
		return pair(it.Postings[0].Account, it.Postings[0].Amount)
	case !it.IsPayment() || it.Status.Outcome == NoOutcome:
		return key, false
	case it.network.inbound && it.Status.Outcome.Unpaid() && !it.hasPosting(it.sign()):
		return key, false // a like credit is more likely that of a second try
	case !it.hasPosting(it.sign()):
		return pair(it.homeAccounts()[0], it.sign()*it.Amount())
	case it.Status.Outcome.Unpaid() && !it.hasPosting(-it.sign()):
		return pair(it.homeAccounts()[0], -it.sign()*it.Amount())
	default:
		return key, false
	}
}

// pairUp ties an untied posting to the one open payment that it fits, unless it was posted
// before the payment was made, or its identifiers name several payments.
func pairUp(posting, payment *Item) (Tie, bool) {
	has, _ := posting.Pairing()
	wanted, lacks := payment.Pairing()
	fits := posting.Kind == PostingItem && payment.IsPayment() && lacks && has == wanted
	return Tie{Posting: posting.Key, Payment: payment.Key, Rule: ByUniquePair},
		fits && !posting.namesSeveral && posting.Date >= payment.Date
}

// Label names the item in a suggestion.
func (it *Item) Label() string {
	if it.Kind != PostingItem {
		return "payment " + cmp.Or(string(it.BusinessID()), string(it.TrackID()), string(it.RequestID()))
	}
	label := "the posting of " + it.Date.String()
	if receipt := it.ReceiptID(); receipt != "" {
		label += " with receipt " + string(receipt)
	}
	return label
}

// Suggest tells of the open items that have the line's account, amount and direction: how many
// there are, and the label of the first.
func (l *Line) Suggest(first string, candidates int) {
	switch {
	case candidates == 1:
		l.Suggestion = fmt.Sprintf("Same account and amount as %s.", first)
	case candidates > 1:
		l.Suggestion = fmt.Sprintf("Same account and amount as %s, and %d more.", first, candidates-1)
	}
}

// OnlyPair finds the tie between two sets of items, if exactly one posting fits exactly one payment.
func OnlyPair(some, others []*Item) (Tie, bool) {
	var ties []Tie
	for _, one := range some {
		for _, other := range others {
			for _, pair := range [...][2]*Item{{one, other}, {other, one}} {
				if tie, fits := pairUp(pair[0], pair[1]); fits && !slices.Contains(ties, tie) {
					ties = append(ties, tie)
				}
			}
		}
	}
	return FirstOf(ties), len(ties) == 1
}
