package recon

import "slices"

// ledgerView sorts a payment's postings by the part that each plays.
type ledgerView struct {
	// own run in the payment's direction, and reversals against it. Neither holds a separate fee.
	own, reversals []*Posting
	// fees are signed as posted: a separate fee, or the part of a posting that is an added one.
	fees []Movement
	// misfit is a posting whose amount is not the payment's, with or without the fee.
	misfit *Posting
	net    Cents
}

// isFee reports whether amount is a fee that some fact states, and not the payment itself.
func (it *Item) isFee(amount Cents) bool {
	return !it.network.inbound && slices.Contains(it.network.fees, amount) && amount != it.Amount()
}

func viewLedger(it *Item) ledgerView {
	var v ledgerView
	for _, p := range it.Postings {
		v.net += p.Amount
	}
	if it.IsPayment() {
		v.own, v.reversals = v.side(it, it.sign()), v.side(it, -it.sign())
	}
	return v
}

// side returns the postings in one direction. The fee is allowed once: separate or added.
func (v *ledgerView) side(it *Item, sign Cents) (postings []*Posting) {
	feeTaken := false
	takeFee := func(p *Posting, fee Cents) bool {
		if feeTaken || !it.isFee(fee) {
			return false
		}
		feeTaken, v.fees = true, append(v.fees, Movement{OnLedger, AsFee, p.Date, sign * fee})
		return true
	}
	for _, p := range it.Postings {
		if (p.Amount < 0) == (sign < 0) && !takeFee(p.Posting, p.Amount.Abs()) {
			postings = append(postings, p.Posting)
		}
	}
	for _, p := range postings {
		if extra := p.Amount.Abs() - it.Amount(); extra != 0 && !takeFee(p, extra) && v.misfit == nil {
			v.misfit = p
		}
	}
	return postings
}
