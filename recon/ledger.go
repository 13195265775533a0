package recon

import (
	"cmp"
	"slices"
)

// ledgerView is what a payment's postings come to.
type ledgerView struct {
	// own run in the payment's direction, and reversals against it. Neither holds a separate fee.
	own, reversals []*Posting
	// fees are signed as posted: a separate fee, or the part of a posting that is an added one.
	fees []Movement
	// net is over all accounts, and paid is the same in the payment's direction.
	net, paid Cents
	// home is the account that should hold the payment, and strays are the others that are left with a net.
	home   accountNet
	strays []accountNet
}

type accountNet struct {
	account Account
	net     Cents
}

// isFee reports whether amount is a fee that some fact states, and not the payment itself.
func (it *Item) isFee(amount Cents) bool {
	return !it.network.inbound && slices.Contains(it.network.fees, amount) && amount != it.Amount()
}

// isWhole reports whether amount is the payment's, with or without its fee.
func (it *Item) isWhole(amount Cents) bool {
	return amount == it.Amount() || it.isFee(amount-it.Amount())
}

// timesPosted is how many whole times the payment goes into amount, with its fee never, once or each time.
func (it *Item) timesPosted(amount Cents) Cents {
	whole := it.Amount()
	if whole > 0 && amount%whole == 0 {
		return amount / whole
	}
	for _, fee := range it.network.fees {
		switch {
		case whole == 0 || !it.isFee(fee):
		case amount%(whole+fee) == 0:
			return amount / (whole + fee)
		case (amount-fee)%whole == 0:
			return (amount - fee) / whole
		}
	}
	return 0
}

func viewLedger(it *Item) ledgerView {
	var v ledgerView
	for _, p := range it.Postings {
		v.net += p.Amount
	}
	if it.IsPayment() {
		v.paid, v.own, v.reversals = v.net*it.sign(), v.side(it, it.sign()), v.side(it, -it.sign())
		v.netFees(it)
		v.netAccounts(it)
	} else if it.sum != nil {
		v.viewSum(it)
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
		takeFee(p, p.Amount.Abs()-it.Amount())
	}
	return postings
}

func (v *ledgerView) feeNet() Cents {
	return Movements(v.fees).Sum(func(m Movement) Cents { return m.Amount })
}

// netFees lets a right total say what fee was charged, where the postings taken one by one mislead.
func (v *ledgerView) netFees(it *Item) {
	charged := -max(v.paid-it.Amount(), 0)
	if len(it.Postings) > 1 && (v.paid == 0 || it.isWhole(v.paid)) && v.feeNet() != charged {
		if v.fees = nil; charged != 0 {
			v.fees = []Movement{{OnLedger, AsFee, it.Postings[len(it.Postings)-1].Date, charged}}
		}
	}
}

// feesAsPosted has the fee of every posting that shows one, though a payment owes only one. What else a
// right total says was charged lies in the first posting whose amount shows nothing.
func (v *Verdict) feesAsPosted() (fees Movements) {
	if !v.IsPayment() || len(v.Postings) < 2 {
		return v.ledger.fees
	}
	var unclear Date
	var shown Cents
	for _, p := range v.Postings {
		fee := p.Amount.Abs()
		if !v.isFee(fee) {
			fee -= v.Amount()
		}
		switch {
		case fee == 0:
		case v.isFee(fee):
			fee *= Cents(cmp.Compare(p.Amount, 0))
			fees, shown = append(fees, Movement{OnLedger, AsFee, p.Date, fee}), shown+fee
		default:
			unclear = cmp.Or(unclear, p.Date)
		}
	}
	if rest := v.ledger.feeNet() - shown; rest != 0 && (v.ledger.paid == 0 || v.isWhole(v.ledger.paid)) {
		fees = append(fees, Movement{OnLedger, AsFee, cmp.Or(unclear, v.Postings[len(v.Postings)-1].Date), rest})
	}
	return fees
}

// netAccounts counts a posting without an account, which is a clearing account's, as the customer's.
func (v *ledgerView) netAccounts(it *Item) {
	homes := it.homeAccounts()
	if v.home = (accountNet{homes[0], v.net}); homes[0] != "" &&
		!slices.ContainsFunc(it.Postings, func(p TiedPosting) bool { return p.Account.differsFrom(homes[0]) }) {
		return
	}
	places := map[string]int{}
	for _, p := range it.Postings {
		if at, known := places[p.Account.significant()]; known {
			v.strays[at].net += p.Amount
		} else if p.Account != "" {
			places[p.Account.significant()], v.strays = len(v.strays), append(v.strays, accountNet{p.Account, p.Amount})
		}
	}
	v.strays = slices.DeleteFunc(v.strays, func(a accountNet) bool { return a.net == 0 })
	for _, home := range homes {
		if at := slices.IndexFunc(v.strays, func(a accountNet) bool { return !a.account.differsFrom(home) }); at >= 0 {
			v.home.account = v.strays[at].account
			v.strays = slices.Delete(v.strays, at, at+1)
			break
		}
	}
	for _, stray := range v.strays {
		v.home.net -= stray.net
	}
}

// Corrected reports a matched item that its first postings had left wrong.
func (v *Verdict) Corrected() bool {
	switch l := &v.ledger; {
	case v.IsSummary():
		return v.State == Matched && slices.ContainsFunc(v.Postings, func(p TiedPosting) bool { return p.Date != v.Date })
	case v.State != Matched || len(v.Postings) < 2:
		return false
	case !v.IsPayment():
		return true
	case v.Status.Outcome == Accepted:
		return len(l.own) > 1 || len(l.reversals) > 0 || slices.ContainsFunc(l.fees, func(fee Movement) bool { return fee.Amount > 0 })
	default:
		return len(l.own) > 1 || len(l.reversals) > 1
	}
}
