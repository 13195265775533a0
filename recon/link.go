package recon

import (
	"slices"
	"strings"
)

// Link is an identifier through which one fact can change what another means. Two facts are
// linked when they share one and at least one of them owns it. [Rules.Group] gives the right
// items for any set of facts that is closed under links, so that is all a store has to load.
// One that is in [Facts.Common] need not be followed.
type Link struct {
	Kind  LinkKind
	Value string
	// Mention is set when the fact only refers to the identifier. Postings do, and so a word
	// that all of them repeat does not chain them together.
	Mention bool
}

// LinksRevision must change whenever a stored fact comes to have more links, or they are indexed in another way.
const LinksRevision = "3"

// LinkKind keeps equal texts of different meaning apart.
type LinkKind byte

// The kinds. Their values are stored, and there is room for no more.
const (
	paymentLink LinkKind = iota
	receiptLink
	// quoteLink is a receipt as the text of a posting may give it.
	quoteLink
	// EventLink is an EventUniqueId.
	EventLink
)

// LinksTo lists the links under which a fact would own the identifier that a person typed, or a
// posting bear it as its receipt.
func LinksTo(id string) []Link {
	links := appendLink(appendLink(nil, paymentLink, ReadRequestID(id)), receiptLink, id)
	return append(links, (&Posting{ReceiptID: ReceiptID(id)}).Links()...)
}

// KnownAs returns a test for the items of facts that have a request id, track id or receipt which a
// person typed. A common receipt is none of theirs.
func (r Rules) KnownAs(facts Facts, id string) func(*Item) bool {
	id = strings.Trim(strings.TrimSpace(id), "{}")
	receipt := receiptNamed(ReceiptID(id))
	isReceipt := id != "" && !facts.Common[receipt] && !r.Census(facts).IsCommon(receipt)
	return func(it *Item) bool {
		return hasID(it.RequestIDs, id) || hasID(it.TrackIDs, id) || isReceipt && (hasID(it.ReceiptIDs, id) ||
			slices.ContainsFunc(it.Postings, func(p TiedPosting) bool { return strings.EqualFold(string(p.ReceiptID), id) }))
	}
}

// HasPosting reports whether one of the item's postings has an id of the core's that a person typed.
func (it *Item) HasPosting(id string) bool {
	return slices.ContainsFunc(it.Postings, func(p TiedPosting) bool {
		own, _ := p.splitID()
		return strings.EqualFold(own, id)
	})
}

func hasID[ID ~string](ids []ID, id string) bool {
	return slices.ContainsFunc(ids, func(other ID) bool { return strings.EqualFold(string(other), id) })
}

func appendLink[T ~string](links []Link, kind LinkKind, id T) []Link {
	if RealID(id) == "" {
		return links
	}
	if links == nil {
		links = make([]Link, 0, 2) // few facts have one alone
	}
	return appendNew(links, Link{Kind: kind, Value: lower(id)})
}

func appendReceipt(links []Link, id ReceiptID) []Link {
	return appendLink(appendLink(links, receiptLink, id), quoteLink, id)
}

// Links lists the transfer's identifiers, with those of its observations.
func (t *Transfer) Links() []Link {
	links := appendLink(nil, paymentLink, t.RequestID)
	for i := range t.Observations {
		o := &t.Observations[i]
		d := o.realDetails()
		links = appendLink(appendLink(links, paymentLink, o.RequestID), paymentLink, d.TrackID)
		links = appendReceipt(appendReceipt(links, d.ReceiptID), d.ReversalReceiptID)
	}
	return links
}

// Links lists the event's identifiers.
func (e *Event) Links() []Link {
	links := appendLink(appendLink(make([]Link, 0, 7+2*len(e.Mentions)), paymentLink, e.RequestID), paymentLink, e.TrackID)
	return e.appendReturnLinks(appendLink(appendReceipt(links, e.ReceiptID), EventLink, e.UniqueID))
}

// Name is the same for every version of one event. One without an EventUniqueId goes by its content.
func (e *Event) Name() Link {
	if RealID(e.UniqueID) == "" {
		return Link{Kind: EventLink, Value: e.Digest.String()}
	}
	return Link{Kind: EventLink, Value: lower(e.UniqueID)}
}

// Links lists what the posting mentions, and the name by which it can be quoted.
func (p *Posting) Links() []Link {
	links := appendLink(nil, receiptLink, p.ReceiptID)
	for _, word := range p.mentions() {
		links = append(links, wordNamed(word), quoteOf(word))
	}
	for i := range links {
		links[i].Mention = true
	}
	for _, name := range p.names() {
		links = append(links, quoteOf(name))
	}
	return links
}
