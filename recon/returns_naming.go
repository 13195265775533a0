package recon

import (
	"maps"
	"slices"
	"strings"
)

// networkReference is the event's, unless it only repeats another of its ids.
func (e *Event) networkReference() string {
	if strings.EqualFold(e.NetworkID, string(e.TrackID)) || strings.EqualFold(e.NetworkID, string(e.RequestID)) {
		return ""
	}
	return strings.ToLower(RealID(e.NetworkID))
}

// appendReturnLinks adds the links by which a return's event finds its original. A network reference
// is owned as a quote, so one that many payments bear links none of them.
func (e *Event) appendReturnLinks(links []Link) []Link {
	if reference := e.networkReference(); reference != "" {
		links = append(appendNew(links, quoteOf(reference)), Link{paymentLink, reference, true})
	}
	for _, word := range e.Mentions {
		links = append(links, Link{paymentLink, word, true}, Link{quoteLink, word, true})
	}
	return links
}

// references lists the network references of the item's events.
func (it *Item) references() (references []string) {
	for _, e := range it.Events {
		references = appendNew(references, e.networkReference())
	}
	return references
}

// eventWords lists the values of the item's events that could name another payment, but for its own
// track ids and request ids.
func (it *Item) eventWords() []string {
	words := it.references()
	for _, e := range it.Events {
		words = append(words, e.Mentions...)
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// countEventWords counts the bearers of each network reference, and the items whose events hold each word.
func (g *grouping) countEventWords(c Census) {
	bearers := map[string]int{}
	for _, it := range g.items {
		for _, reference := range it.references() {
			bearers[reference]++
		}
		for _, word := range it.eventWords() {
			for _, id := range [...]Link{wordNamed(word), quoteOf(word)} {
				count := c[id]
				count.events++
				c[id] = count
			}
		}
	}
	if len(bearers) == 0 {
		return
	}
	quoters := map[string]int{}
	for _, p := range g.postings {
		for _, word := range p.mentions() {
			quoters[word]++
		}
	}
	for reference, payments := range bearers {
		count := c[quoteOf(reference)]
		count.payments, count.postings = max(count.payments, payments), max(count.postings, quoters[reference])
		c[quoteOf(reference)] = count
	}
}

// returnFinder links returns to their originals, by what names them.
type returnFinder struct {
	*grouping
	// twoWay are the only payments that could be a return or an original.
	twoWay   []*Item
	isCommon func(Link) bool
	// These hold payments, under identifiers in lower case.
	byID, byReference, byReceipt index[string]
}

// findReturns makes the links that need no posting, and ties each posting that names both a return
// and its original.
func (g *grouping) findReturns(decisions []Decision, isCommon func(Link) bool) *returnFinder {
	for key, review := range foldLinkReviews(decisions) {
		if it := g.byKey[key]; it != nil {
			it.takePart().review = review
		}
	}
	twoWay := g.twoWayPayments()
	f := &returnFinder{g, twoWay, isCommon, index[string]{}, index[string]{}, index[string]{}}
	if len(twoWay) == 0 {
		return f
	}
	for _, it := range g.items {
		if it.IsPayment() {
			addLower(f.byID, it.TrackIDs, it)
			addLower(f.byID, it.RequestIDs, it)
			addLower(f.byReference, it.references(), it)
			addLower(f.byReceipt, it.ReceiptIDs, it)
		}
	}
	for _, it := range twoWay {
		g.rules.fold(it) // for its outcome and its time, which come before any posting
	}
	for _, it := range twoWay {
		if original := g.byKey[it.returning().review.original()]; original != nil && it.mayReturn(original) {
			it.link(original, ReturnByPeople)
		} else if named := f.originalsInEvents(it); len(named) == 1 {
			it.link(named[0], ReturnByEvent)
		}
	}
	g.postings = slices.DeleteFunc(g.postings, f.tieIfNamesBoth)
	return f
}

func addLower[ID ~string](x index[string], ids []ID, it *Item) {
	for _, id := range ids {
		x.add(lower(id), it)
	}
}

// twoWayPayments lists the payments of the accounts that have both paid and been paid.
func (g *grouping) twoWayPayments() (payments []*Item) {
	type flow struct {
		account string
		inbound bool
	}
	seen := make(map[flow]bool, len(g.items))
	for _, it := range g.items {
		for _, account := range it.homeAccounts() {
			if it.IsPayment() && account != "" {
				seen[flow{account.significant(), it.network.inbound}] = true
			}
		}
	}
	for _, it := range g.items {
		if it.IsPayment() && slices.ContainsFunc(it.homeAccounts(), func(a Account) bool { return seen[flow{a.significant(), !it.network.inbound}] }) {
			payments = append(payments, it)
		}
	}
	return payments
}

func (it *Item) link(original *Item, rule ReturnRule) {
	view := it.takePart()
	view.original, view.originalKey = original.asLink(rule), original.Key
	original.takePart()
}

func (it *Item) isReturnOf(original *Item) bool {
	return it.ReturnOf() != nil && it.returns.originalKey == original.Key
}

// bearers lists the payments that have the word as a track id, request id or network reference.
func (f *returnFinder) bearers(word string) (payments []*Item) {
	if len(f.byID[word]) > 0 && !f.isCommon(wordNamed(word)) {
		payments = f.byID[word]
	}
	if len(f.byReference[word]) > 0 && !f.isCommon(quoteOf(word)) {
		payments = slices.Concat(payments, f.byReference[word])
	}
	return payments
}

// namedInEvents lists the payments that any value of the item's events names, itself among them.
func (f *returnFinder) namedInEvents(it *Item) (payments []*Item) {
	for _, id := range it.TrackIDs {
		payments = append(payments, f.byID[lower(id)]...)
	}
	for _, id := range it.RequestIDs {
		payments = append(payments, f.byID[lower(id)]...)
	}
	for _, word := range it.eventWords() {
		payments = append(payments, f.bearers(word)...)
	}
	return payments
}

// originalsInEvents takes the later of two payments that name each other, as by a shared id, for the return.
func (f *returnFinder) originalsInEvents(it *Item) (originals []*Item) {
	for _, other := range f.namedInEvents(it) {
		if it.mayReturn(other) && (it.follows(other) || it.Date == other.Date && !slices.Contains(f.namedInEvents(other), it)) {
			originals = appendNew(originals, other)
		}
	}
	return originals
}

// postingNames are the payments that a posting names.
type postingNames struct {
	// inText are named by a track id, request id or network reference, and all by a receipt too.
	inText, all []*Item
	// alone are named by an identifier that no other payment has.
	alone []*Item
}

func (f *returnFinder) namesOf(p *Posting) (names postingNames) {
	add := func(payments []*Item) {
		for _, it := range payments {
			names.all = appendNew(names.all, it)
		}
		if len(payments) > 0 && !slices.ContainsFunc(payments, func(it *Item) bool { return it != payments[0] }) {
			names.alone = appendNew(names.alone, payments[0])
		}
	}
	add(f.byReceipt[lower(p.ReceiptID)])
	for _, word := range p.mentions() {
		bearers := f.bearers(word)
		names.inText = append(names.inText, bearers...)
		if add(bearers); len(f.byReceipt[word]) > 0 && !f.isCommon(quoteOf(word)) {
			add(f.byReceipt[word])
		}
		if len(names.all) > 2 {
			break
		}
	}
	return names
}

// tieIfNamesBoth gives a posting that names a return and its original, and nothing else, to the return.
func (f *returnFinder) tieIfNamesBoth(p *Posting) bool {
	names := f.namesOf(p)
	if len(names.all) != 2 {
		return false
	}
	back, original := names.all[0], names.all[1]
	if original.isReturnOf(back) || !back.isReturnOf(original) && original.follows(back) {
		back, original = original, back
	}
	if !back.isReturnOf(original) {
		// One posting for the net of two payments says nothing of a return.
		isNet := p.Amount == back.sign()*back.Amount()+original.sign()*original.Amount()
		if isNet || back.ReturnOf() != nil || !back.mayReturn(original) || !slices.Contains(names.inText, original) {
			return false
		}
	}
	// The original's own posting is not made the return's by an id that they share, or against its receipt.
	hasReceipt := slices.Contains(f.byReceipt[lower(p.ReceiptID)], original)
	if (p.Amount < 0) == (original.sign() < 0) && (!slices.Contains(names.alone, back) || hasReceipt && p.Date <= back.Date) {
		original.tie(p, ByReturn)
		return true
	}
	if slices.Contains(f.byReceipt[lower(p.ReceiptID)], back) {
		back.tie(p, ByReceipt)
	} else {
		back.tie(p, ByReturn)
	}
	return true
}

// finish makes the links that postings give, once those are tied.
func (f *returnFinder) finish(ties []Tie) {
	for _, it := range f.twoWay {
		if it.ReturnOf() == nil {
			f.linkByPostings(it)
		}
	}
	f.handOverPostings()
	f.noteStrayCredits()
	f.followInferences(ties)
	f.sumReturns()
}

func (f *returnFinder) linkByPostings(it *Item) {
	originals := map[*Item]bool{}
	for _, p := range it.Postings {
		if p.Rule == ByShare {
			continue // it names the others because it is theirs too
		}
		for _, word := range p.mentions() {
			for _, other := range f.bearers(word) {
				if it.mayReturn(other) && it.mayFollow(other) && !other.isReturnOf(it) {
					originals[other] = true
					other.takePart() // one more posting could make or break the link
				}
			}
		}
	}
	if len(originals) == 1 {
		it.link(slices.Collect(maps.Keys(originals))[0], ReturnByPosting)
	}
}
