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
	account, amount := it.lackedPosting()
	if it.isLonePosting() {
		account, amount = it.Postings[0].Account, it.Postings[0].Amount
	} else if amount == 0 {
		return key, false
	}
	return PairKey(DigestOf(account.significant(), amount.String())), account != ""
}

// lackedPosting is a payment's own posting or its refund, whichever has not come. The amount is zero for neither.
func (it *Item) lackedPosting() (account Account, amount Cents) {
	switch {
	case !it.IsPayment() || it.Status.Outcome == NoOutcome:
	case it.network.inbound && it.Status.Outcome.Unpaid() && !it.hasPosting(it.sign()):
		// A like credit is more likely that of a second try.
	case !it.hasPosting(it.sign()):
		return it.homeAccounts()[0], it.sign() * it.Amount()
	case it.Status.Outcome.Unpaid() && !it.hasPosting(-it.sign()):
		return it.homeAccounts()[0], -it.sign() * it.Amount()
	}
	return "", 0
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

// PaymentName is the id by which people know a payment.
func (it *Item) PaymentName() string {
	return paymentName(it.BusinessID(), it.TrackID(), it.RequestID())
}

// PaymentName is that of the line's item.
func (l Line) PaymentName() string { return paymentName(l.BusinessID, l.TrackID, l.RequestID) }

func paymentName(business BusinessID, track TrackID, request RequestID) string {
	return cmp.Or(string(business), string(track), string(request))
}

// PaymentOrReceipt names the line in a list that has untied postings too.
func (l Line) PaymentOrReceipt() string {
	return cmp.Or(string(l.BusinessID), string(l.TrackID), string(l.ReceiptID))
}

// Label names the item in a sentence.
func (it *Item) Label() string {
	switch {
	case it.IsPayment():
		return "payment " + it.PaymentName()
	case it.IsSummary():
		return "the daily entry " + it.sum.reference
	case it.Kind == RejectionItem:
		return PhraseWith(" ", "the request", string(it.BusinessID()), "that was turned away on", it.Date.String())
	case it.Kind == RecordItem:
		return PhraseWith(" ", "the", cmp.Or(string(it.Rail()), "networks'"), "record of", it.Date.String())
	case len(it.Postings) == 0:
		return PhraseWith(" ", "the event of", it.Date.String(), labelled("with track id", it.TrackID()))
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
