package recon

import (
	"bytes"
	"cmp"
	"slices"
)

// naming is what some identifiers name: nothing, one payment, or several.
type naming struct {
	// payment is the first named.
	payment *Item
	several bool
}

func (n naming) and(other naming) naming {
	if n.payment == nil {
		return other
	}
	n.several = n.several || other.several || other.payment != nil && other.payment != n.payment
	return n
}

// paymentIndex finds payments by the identifiers that a posting may carry, in lower case.
type paymentIndex struct{ byReceipt, byTrack, byRequest map[string]naming }

func indexPayments(items []*Item) paymentIndex {
	x := paymentIndex{make(map[string]naming, len(items)), make(map[string]naming, len(items)), make(map[string]naming, len(items))}
	for _, it := range items {
		if it.IsPayment() {
			addNames(x.byReceipt, it.ReceiptIDs, it)
			addNames(x.byTrack, it.TrackIDs, it)
			addNames(x.byRequest, it.RequestIDs, it)
		}
	}
	return x
}

func addNames[ID ~string](names map[string]naming, ids []ID, it *Item) {
	for _, id := range ids {
		name := lower(id)
		names[name] = names[name].and(naming{payment: it})
	}
}

// named says which payment a posting names: by its receipt, else in its text.
func (x paymentIndex) named(p *Posting, isCommon func(Link) bool) (naming, TieRule) {
	named := x.byReceipt[lower(p.ReceiptID)]
	if named.payment != nil {
		return named, ByReceipt
	}
	rule, quoted := ByRequestID, naming{}
	for _, word := range p.mentions() {
		if !isCommon(quoteOf(word)) {
			quoted = quoted.and(x.byReceipt[word])
		}
		if isCommon(wordNamed(word)) {
			continue
		}
		byTrack := x.byTrack[word]
		if byTrack.payment != nil {
			rule = ByTrackID
		}
		named = named.and(byTrack).and(x.byRequest[word])
	}
	// A receipt may be as plain as an invoice number, so it is the weakest name in a text.
	if named.payment == nil {
		return quoted, ByReceipt
	}
	return named, rule
}

func comparePostings(a, b *Posting) int {
	if a.Date != b.Date {
		return cmp.Compare(a.Date, b.Date)
	}
	return cmp.Or(bytes.Compare(a.Digest[:], b.Digest[:]), a.Occurrence-b.Occurrence)
}

// readPostings returns each posting once, in order.
func readPostings(postings []Posting) []*Posting {
	sorted := make([]*Posting, len(postings))
	for i := range postings {
		sorted[i] = postings[i].withRealIDs()
	}
	slices.SortFunc(sorted, comparePostings)
	return slices.CompactFunc(sorted, func(a, b *Posting) bool { return comparePostings(a, b) == 0 })
}

func (g *grouping) addPostings(ties []Tie, isCommon func(Link) bool) {
	if len(g.postings) == 0 {
		return
	}
	payments := indexPayments(g.items)
	var nameless []*Posting
	var several batches
	for _, p := range g.postings {
		switch named, rule := payments.named(p, isCommon); {
		case g.followReference(p):
		case named.payment != nil && !named.several && rule == ByReceipt && several.take(p, payments.listed(p, isCommon), true):
		case named.payment != nil && !named.several:
			named.payment.tie(p, rule)
		case g.followApprovedTie(p):
		case named.several && several.take(p, payments.listed(p, isCommon), !g.rules.Match.needsPayment(p)):
		case named.several:
			g.leaveUntied(p).namesSeveral = true
		default:
			nameless = append(nameless, p)
		}
	}

	nameless = g.takeSummaryParts(several.takeCorrections(nameless, isCommon), isCommon)

	recorded := map[ItemKey][]Tie{}
	for _, tie := range slices.SortedFunc(slices.Values(ties), func(a, b Tie) int { return cmp.Compare(a.Payment, b.Payment) }) {
		recorded[tie.Posting] = append(recorded[tie.Posting], tie)
	}
	nameless = slices.DeleteFunc(nameless, func(p *Posting) bool { return len(recorded) > 0 && g.followTie(p, recorded[p.Key()]) })
	for _, p := range g.cancelOut(g.followQuotes(nameless, isCommon), isCommon) {
		g.leaveUntied(p).unquotable = isCommon(quoteOf(p.handle()))
	}
	g.shareOut(&several, isCommon)
}

func (g *grouping) leaveUntied(p *Posting) *Item {
	it := g.item(p.Key(), PostingItem, p.ID)
	it.tie(p, "")
	return it
}

// followApprovedTie applies a tie that two people made, for as long as its payment is known.
func (g *grouping) followApprovedTie(p *Posting) bool {
	if len(g.reviews) == 0 {
		return false
	}
	r := g.reviews[p.Key()]
	if r == nil || r.tie == nil || g.byKey[r.tie.made.Payment] == nil {
		return false
	}
	g.byKey[r.tie.made.Payment].tie(p, ByTwoPeople)
	return true
}

// followTie applies a recorded tie. One made on account and amount is the weakest evidence
// there is, so it gives way as soon as an identifier says otherwise.
func (g *grouping) followTie(p *Posting, ties []Tie) bool {
	for _, tie := range ties {
		payment := g.byKey[tie.Payment]
		if payment != nil && !tie.aboutReturn() && g.rules.Reading.AcceptUniquePairs && !payment.hasPosting(p.Amount) {
			payment.tie(p, tie.Rule)
			return true
		}
	}
	return false
}

func (it *Item) tie(p *Posting, rule TieRule) {
	at, _ := slices.BinarySearchFunc(it.Postings, p, func(a TiedPosting, b *Posting) int { return comparePostings(a.Posting, b) })
	it.Postings = slices.Insert(it.Postings, at, TiedPosting{p, rule})
}

// hasPosting reports whether a posting that is not just the fee runs in the direction of sign.
func (it *Item) hasPosting(sign Cents) bool {
	return slices.ContainsFunc(it.Postings, func(p TiedPosting) bool {
		return (p.Amount < 0) == (sign < 0) && !it.isFee(p.Amount.Abs())
	})
}
