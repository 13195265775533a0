package recon

import (
	"fmt"
	"slices"
	"strings"
)

// A posting whose text names several payments is shared out among them, and each is then judged as usual.

// batch is the postings that name the same payments, with those that quote one of them.
type batch struct {
	payments []*Item
	postings []*Posting
}

// listed gives the payments that a posting's text names, in order. It is empty if one word could mean several.
func (x paymentIndex) listed(p *Posting, isCommon func(Link) bool) (payments []*Item) {
	var byReceipt []*Item
	for _, word := range p.mentions() {
		if !isCommon(wordNamed(word)) {
			named := x.byTrack[word].and(x.byRequest[word])
			if named.several {
				return nil
			} else if named.payment != nil {
				payments = append(payments, named.payment)
			}
		}
		if quoted := x.byReceipt[word]; quoted.payment != nil && !quoted.several && !isCommon(quoteOf(word)) {
			byReceipt = append(byReceipt, quoted.payment)
		}
	}
	if len(payments) == 0 {
		payments = byReceipt
	}
	slices.SortFunc(payments, (*Item).CompareAsSubject)
	return slices.Compact(payments)
}

// batches gathers them while postings are tied.
type batches struct {
	all []*batch
	// byNames finds one by its payments' keys, and byHandle by what its postings can be quoted as.
	byNames, byHandle map[string]*batch
}

// take keeps a posting whose text names several payments. onlyIfExact is for one that has another
// meaning unless it is for just their sum.
func (b *batches) take(p *Posting, payments []*Item, onlyIfExact bool) bool {
	if len(payments) < 2 || onlyIfExact && sharesOf(payments, p.Amount) == nil {
		return false
	}
	if b.byNames == nil {
		b.byNames, b.byHandle = map[string]*batch{}, map[string]*batch{}
	}
	var names strings.Builder
	for _, it := range payments {
		names.WriteString(string(it.Key) + "\x00")
	}
	found := b.byNames[names.String()]
	if found == nil {
		found = &batch{payments: payments}
		b.byNames[names.String()], b.all = found, append(b.all, found)
	}
	found.postings = append(found.postings, p)
	for _, name := range p.names() {
		b.byHandle[name] = found
	}
	return true
}

// takeCorrections adds the postings that share or quote the receipt of a batch's, and returns the others.
func (b *batches) takeCorrections(untied []*Posting, isCommon func(Link) bool) []*Posting {
	if len(b.all) == 0 {
		return untied
	}
	return slices.DeleteFunc(untied, func(p *Posting) bool {
		for _, word := range append(p.mentions(), p.names()...) {
			if found := b.byHandle[word]; found != nil && !isCommon(quoteOf(word)) {
				found.postings = append(found.postings, p)
				return true
			}
		}
		return false
	})
}

// sharesOf splits an amount that is the payments' sum, with or without their fees, on either side. It is nil for any other.
func sharesOf(payments []*Item, amount Cents) []Cents {
	for _, withFees := range [...]bool{false, true} {
		shares, total := make([]Cents, len(payments)), Cents(0)
		for i, it := range payments {
			if shares[i] = it.sign() * it.Amount(); withFees && it.isFee(FirstOf(it.network.fees)) {
				shares[i] -= it.network.fees[0]
			}
			total += shares[i]
		}
		if total == amount {
			return shares
		}
		if total == -amount {
			for i := range shares {
				shares[i] = -shares[i]
			}
			return shares
		}
	}
	return nil
}

// takeShare ties a part of a posting to the payment.
func (it *Item) takeShare(of *Posting, amount Cents, account Account) {
	if amount != 0 {
		share := *of
		share.Amount, share.Account = amount, account
		it.tie(&share, ByShare)
	}
}

// shareOut gives the payments each posting that is their sum. What is left of a batch becomes one item.
func (g *grouping) shareOut(b *batches, isCommon func(Link) bool) {
	for _, batch := range b.all {
		slices.SortFunc(batch.postings, comparePostings)
		batch.postings = slices.DeleteFunc(batch.postings, func(p *Posting) bool {
			shares := sharesOf(batch.payments, p.Amount)
			for i, share := range shares {
				batch.payments[i].takeShare(p, share, p.Account)
			}
			return shares != nil
		})
	}
	for _, batch := range b.all {
		if len(batch.postings) > 0 {
			g.addSum(batch).unquotable = isCommon(quoteOf(batch.postings[0].handle()))
		}
	}
}

// addSum sets a batch's postings against what its payments still lack.
func (g *grouping) addSum(b *batch) *Item {
	first := b.postings[0]
	it := g.item(first.Key(), SumItem, first.ID)
	it.sum = &sum{reference: first.sumReference(), home: first.Account, spread: true}
	for _, p := range b.postings {
		it.tie(p, ByShare)
	}
	for _, account := range b.payments[0].homeAccounts() {
		elsewhere := func(payment *Item) bool { return !payment.mayBeOn(account) }
		if slices.ContainsFunc(b.payments, elsewhere) {
			continue
		}
		// A posting that is on an account of theirs settles which of two it is.
		if it.sum.spread = false; !b.payments[0].mayBeOn(it.sum.home) {
			it.sum.home = account
		}
	}
	it.sum.reversed = b.reversed()
	if rail := b.payments[0].Rail(); !slices.ContainsFunc(b.payments, func(payment *Item) bool { return payment.Rail() != rail }) {
		it.sum.rail = rail
	}
	shares := make([]Cents, len(b.payments))
	// Postings that have undone each other stand for nothing.
	undone := it.shortfall() == 0
	for i, payment := range b.payments {
		lacking, certain := g.rules.stillOwed(*payment)
		if it.sum.inDoubt = it.sum.inDoubt || !certain; !undone {
			shares[i] = lacking
		}
		it.sum.payments.Add(shares[i])
	}
	// Until the sum is right, no payment is faulted for the account.
	var account Account
	if held := viewLedger(it); it.shortfall() == 0 && len(held.strays) == 0 {
		account = held.home.account
	}
	for i, payment := range b.payments {
		if shares[i] != 0 {
			payment.takeShare(first, shares[i], account)
			payment.namedBy = it
		}
	}
	return it
}

// reversed reports a posting that runs against one of the payments, be it the batch's or that payment's own.
func (b *batch) reversed() bool {
	credits := map[bool]bool{}
	for _, p := range b.postings {
		credits[p.Amount > 0] = true
	}
	return slices.ContainsFunc(b.payments, func(it *Item) bool { return credits[it.sign() < 0] || it.hasPosting(-it.sign()) })
}

// namesUnknownPayment reports a posting with a word as long as one of the payment's ids that is none of them.
// It may be for several payments, of which only this one is known yet.
func (it *Item) namesUnknownPayment() bool {
	var own []string
	for _, id := range it.TrackIDs {
		own = append(own, lower(id))
	}
	for _, id := range it.RequestIDs {
		own = append(own, lower(id))
	}
	isAnothers := func(word string) bool {
		return !slices.Contains(own, word) && slices.ContainsFunc(own, func(id string) bool { return len(id) == len(word) })
	}
	return slices.ContainsFunc(it.Postings, func(p TiedPosting) bool { return p.Rule != ByShare && slices.ContainsFunc(p.mentions(), isAnothers) })
}

func (it *Item) mayBeOn(account Account) bool {
	return account != "" && slices.ContainsFunc(it.homeAccounts(), func(home Account) bool { return !home.differsFrom(account) })
}

// stillOwed is what a payment's own postings leave to be posted, and whether that is beyond doubt.
// It folds a copy, since the payment's own status must wait for all its postings.
func (r Rules) stillOwed(it Item) (owed Cents, certain bool) {
	r.fold(&it)
	ledger := viewLedger(&it)
	switch outcome := it.Status.Outcome; {
	case outcome == NoOutcome || outcome.Unpaid():
		return -ledger.net, false
	case !it.isWhole(ledger.paid):
		owed = it.sign()*it.Amount() + ledger.feeNet() - ledger.net
	}
	requested := it.Transfer != nil || it.network.inbound || r.Match.OtherChannels
	return owed, requested && it.Status.Outcome == Accepted && it.network.confirmed() && len(it.network.acceptances) == 1 &&
		!it.network.unexplainedCode() && !it.NamedByUnusableEvent() && it.amountInDoubt() == ""
}

// sumReference ends in the posting's handle, by which a correction finds it. A handle that would
// not be read as one word there stands alone.
func (p *Posting) sumReference() string {
	reference := fmt.Sprintf("SUM-%s-%s", p.Date.utc().Format(compactDate), p.handle())
	if slices.Contains((&Posting{Description: reference}).mentions(), lower(p.handle())) {
		return reference
	}
	return p.handle()
}

// batchMismatch is the amount_mismatch of postings that name several payments.
func (q *inquiry) batchMismatch() string {
	if q.sum == nil || q.IsSummary() || q.shortfall() == 0 {
		return ""
	}
	owed := "nothing more"
	if q.sum.payments.Amount != 0 {
		owed = netOf(q.sum.payments.Amount)
	}
	return fmt.Sprintf("%s names %s that need %s, but the ledger has %s.", q.sum.reference, Quantity(q.sum.payments.Count, "payment"), owed, netOf(q.ledger.net))
}
