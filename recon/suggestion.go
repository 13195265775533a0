package recon

import (
	"cmp"
	"fmt"
	"slices"
)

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
	return firstOf(ties), len(ties) == 1
}
