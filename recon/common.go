package recon

import "slices"

const (
	// maxBearers is how many payments, and how many postings, can bear a receipt that is still an id.
	maxBearers = 20
	// maxMentions is how many postings can hold a word that still names a payment. A track id may be
	// as plain as 2026.
	maxMentions = 100
)

// Census counts what bears each receipt, and the postings that hold each word. Of some facts that
// are closed under links, it never counts more than of them all.
type Census map[Link]bearers

type bearers struct {
	payments, postings int
	// unusable counts the payments that held events, and those with conflicting ids, are about.
	unusable int
	// events counts the items whose events hold it among their other values.
	events int
}

// Census counts the facts' identifiers.
func (r Rules) Census(facts Facts) Census { return r.groupPayments(facts).census() }

// IsCommon reports whether so many share the identifier that it names nothing.
func (c Census) IsCommon(id Link) bool {
	count := c[id]
	if !id.OwnersLink() {
		return max(count.payments, count.postings, count.unusable) > maxBearers || count.events > maxMentions
	}
	return max(count.postings, count.events) > maxMentions
}

// Fell reports whether fewer bear the identifier than did before, as when two payments prove to be one.
func (c Census) Fell(id Link, before Census) bool {
	now, then := c[id], before[id]
	return now.payments < then.payments || now.postings < then.postings || now.unusable < then.unusable || now.events < then.events
}

// MayHaveCommon reports whether that many facts are enough to make an identifier common.
func MayHaveCommon(facts int) bool { return facts > maxBearers }

// OwnersLink reports whether the facts that own a common identifier are still linked by it. A track
// id or request id is lost only to postings' text.
func (l Link) OwnersLink() bool { return l.Kind != receiptLink && l.Kind != quoteLink }

func receiptNamed(id ReceiptID) Link { return Link{Kind: receiptLink, Value: lower(id)} }
func wordNamed(word string) Link     { return Link{Kind: paymentLink, Value: word} }

func (g *grouping) census() Census {
	c := make(Census, len(g.items)+len(g.postings))
	type unusableBearer struct {
		receipt Link
		payment string
	}
	unusable := map[unusableBearer]bool{}
	var receipts []Link
	for _, it := range g.items {
		receipts = receipts[:0]
		for _, id := range it.ReceiptIDs {
			receipts = appendNew(receipts, receiptNamed(id))
		}
		for _, receipt := range receipts {
			count := c[receipt]
			if it.IsPayment() {
				count.payments++
			} else if bearer := (unusableBearer{receipt, it.Events[0].about()}); !unusable[bearer] {
				unusable[bearer] = true
				count.unusable++
			}
			c[receipt] = count
		}
	}
	countPosting := func(id Link) {
		count := c[id]
		count.postings++
		c[id] = count
	}
	for _, p := range g.postings {
		if p.ReceiptID != "" {
			countPosting(receiptNamed(p.ReceiptID))
		}
		if len(g.postings) > maxMentions {
			for _, word := range p.mentions() {
				countPosting(wordNamed(word))
			}
		}
	}
	g.countQuotes(c)
	g.countEventWords(c)
	return c
}

// countQuotes counts, for each name that can be quoted, its bearers and the postings that quote it.
func (g *grouping) countQuotes(c Census) {
	quoters := map[string]int{}
	for _, p := range g.postings {
		for _, word := range p.mentions() {
			quoters[word]++
		}
	}
	count := func(handle string) {
		bearing := c[receiptNamed(ReceiptID(handle))]
		bearing.postings = max(bearing.postings, quoters[lower(handle)])
		c[quoteOf(handle)] = bearing
	}
	for _, it := range g.items {
		for _, id := range it.ReceiptIDs {
			count(string(id))
		}
	}
	for _, p := range g.postings {
		for _, name := range p.names() {
			count(name)
		}
	}
}

// dropCommon takes the common receipts from the payments, and returns the test that it used.
func (g *grouping) dropCommon(known map[Link]bool) (isCommon func(Link) bool) {
	var census Census
	if MayHaveCommon(len(g.items) + len(g.postings)) {
		census = g.census()
	}
	isCommon = func(id Link) bool { return known[id] || census.IsCommon(id) }
	for _, it := range g.items {
		if it.IsPayment() {
			it.ReceiptIDs = slices.DeleteFunc(it.ReceiptIDs, func(id ReceiptID) bool { return isCommon(receiptNamed(id)) })
		}
	}
	return isCommon
}

// namingDetails keeps only the receipts that name the payment.
func (it *Item) namingDetails(d Details) Details {
	if !slices.Contains(it.ReceiptIDs, d.ReceiptID) {
		d.ReceiptID = ""
	}
	if !slices.Contains(it.ReceiptIDs, d.ReversalReceiptID) {
		d.ReversalReceiptID = ""
	}
	return d
}
