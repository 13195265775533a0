package recon

import (
	"cmp"
	"fmt"
	"slices"
)

// A correcting posting may quote the receipt of another posting, and then belongs where that one does.

// handle is what another posting quotes to name this one: its receipt if a text can hold that, or else a name made for it.
func (p *Posting) handle() string {
	if receipt := string(RealID(p.ReceiptID)); isIDWord(receipt) {
		return receipt
	}
	return fmt.Sprintf("P%XN%d", p.Digest[:6], p.Occurrence)
}

// names are all that the posting answers to, in lower case: its handle, and its receipt if that is another.
func (p *Posting) names() []string {
	return appendNew([]string{lower(p.handle())}, lower(RealID(p.ReceiptID)))
}

func quoteOf(handle string) Link { return Link{Kind: quoteLink, Value: lower(handle)} }

// quotes lists the words by which the posting may name another.
func (p *Posting) quotes(isCommon func(Link) bool) []string {
	own := p.names()
	return slices.DeleteFunc(p.mentions(), func(word string) bool { return slices.Contains(own, word) || isCommon(quoteOf(word)) })
}

// followQuotes ties each posting that quotes the postings of one payment, and returns the others.
func (g *grouping) followQuotes(untied []*Posting, isCommon func(Link) bool) []*Posting {
	if len(untied) == 0 {
		return nil
	}
	quoters := map[string][]*Posting{}
	for _, p := range untied {
		for _, word := range p.quotes(isCommon) {
			quoters[word] = append(quoters[word], p)
		}
	}
	// reach has the payments that each can be traced to, through any chain of quotes.
	reach := map[*Posting]naming{}
	var trace func(from *Posting, named naming)
	trace = func(from *Posting, named naming) {
		for _, name := range from.names() {
			for _, p := range quoters[name] {
				if now := reach[p].and(named); now != reach[p] {
					reach[p] = now
					trace(p, now)
				}
			}
		}
	}
	for _, it := range g.items {
		for i := 0; it.IsPayment() && len(quoters) > 0 && i < len(it.Postings); i++ {
			trace(it.Postings[i].Posting, naming{payment: it})
		}
	}
	return slices.DeleteFunc(untied, func(p *Posting) bool {
		switch named := reach[p]; {
		case named.several:
			g.leaveUntied(p).namesSeveral = true
		case named.payment != nil:
			named.payment.tie(p, ByReceipt)
		default:
			return false
		}
		return true
	})
}

// cancelOut makes one item of untied postings that share or quote a receipt and net to nothing on
// one account. It returns the others.
func (g *grouping) cancelOut(untied []*Posting, isCommon func(Link) bool) []*Posting {
	cancelled := map[*Posting]bool{}
	for _, kin := range kinAmong(untied, isCommon) {
		for _, set := range cancelling(kin) {
			if !slices.ContainsFunc(set, g.rules.Match.needsPayment) {
				continue
			}
			it := g.item(set[0].Key(), PostingItem, set[0].ID)
			for _, p := range set {
				it.tie(p, ByReceipt)
				cancelled[p] = true
			}
		}
	}
	return slices.DeleteFunc(untied, func(p *Posting) bool { return cancelled[p] })
}

// kinAmong sorts postings, in their order, into the sets on one account that receipts connect. It leaves out those that are alone.
func kinAmong(postings []*Posting, isCommon func(Link) bool) (sets [][]*Posting) {
	type bearer struct{ account, handle string }
	first, roots := map[bearer]int{}, make([]int, len(postings))
	root := func(i int) int {
		for roots[i] != i {
			roots[i], i = roots[roots[i]], roots[i]
		}
		return i
	}
	for i, p := range postings {
		roots[i] = i
		for _, name := range p.names() {
			if key := (bearer{p.Account.significant(), name}); !isCommon(quoteOf(name)) {
				first[key] = cmp.Or(first[key], i+1)
			}
		}
	}
	for i, p := range postings {
		for _, word := range append(p.quotes(isCommon), p.names()...) {
			if place := first[bearer{p.Account.significant(), word}]; place != 0 {
				one, other := root(i), root(place-1)
				roots[max(one, other)] = min(one, other)
			}
		}
	}
	sets = make([][]*Posting, len(postings))
	for i, p := range postings {
		sets[root(i)] = append(sets[root(i)], p)
	}
	return slices.DeleteFunc(sets, func(set []*Posting) bool { return len(set) < 2 })
}

// cancelling is all of kin if they net to nothing, and otherwise each pair of them that does.
func cancelling(kin []*Posting) (sets [][]*Posting) {
	var net Cents
	unpaired := map[Cents][]*Posting{}
	for _, p := range kin {
		if net += p.Amount; len(unpaired[-p.Amount]) > 0 {
			sets, unpaired[-p.Amount] = append(sets, []*Posting{unpaired[-p.Amount][0], p}), unpaired[-p.Amount][1:]
		} else {
			unpaired[p.Amount] = append(unpaired[p.Amount], p)
		}
	}
	if net == 0 {
		return [][]*Posting{kin}
	}
	return sets
}
