package recon

import (
	"hash/maphash"
	"math/bits"
	"strings"
)

// PostingIndex finds, for a posting of one export, a posting of another that it may repeat.
//
// The two have the same day, account and amount, and nothing tells them apart. What does so is a
// clearing account that both name, or the first of these that both have: the core's id, the receipt
// id, the reference. Two with the core's id and the same tag are left to their identity.
type PostingIndex[T any] struct {
	// places is by hash, so that it holds none of a posting's text.
	places map[uint64]T
	// seen has each set of ids that a posting came with.
	seen [1 << idKinds]bool
}

const (
	coreIDKind = iota
	receiptKind
	referenceKind
	idKinds
)

// likeness is a posting as one of its ids shows it or, with the kind idKinds, as none does.
type likeness struct {
	date         Date
	account, tag string
	amount       Cents
	// kinds has a bit for each id that the posting has.
	kinds, kind int
	id          string
}

// anyTag files a clearing account's posting a second time, for an export that lacks the account.
const anyTag = "*"

var likenessSeed = maphash.MakeSeed()

func (p *Posting) likeness() (l likeness, ids [idKinds + 1]string) {
	id, tag := p.splitID()
	if at := strings.LastIndex(p.Description, clearingTag); tag == "" && p.Account == "" && at >= 0 {
		tag = p.Description[at:]
	}
	l = likeness{date: p.Date, account: p.Account.significant(), tag: strings.TrimSpace(tag), amount: p.Amount}
	for kind, id := range [...]string{coreIDKind: id, receiptKind: string(p.ReceiptID), referenceKind: p.Reference} {
		if ids[kind] = strings.ToLower(RealID(id)); ids[kind] != "" {
			l.kinds |= 1 << kind
		}
	}
	return l, ids
}

// Add notes a posting, and where it was found.
func (x *PostingIndex[T]) Add(p *Posting, place T) {
	if x.places == nil {
		x.places = map[uint64]T{}
	}
	l, ids := p.likeness()
	x.seen[l.kinds] = true
	if x.add(l, ids, receiptKind, place); l.account == "" {
		if l.tag != "" {
			l.tag = anyTag
		}
		x.add(l, ids, coreIDKind, place)
	}
}

func (x *PostingIndex[T]) add(l likeness, ids [idKinds + 1]string, firstKind int, place T) {
	for l.kind = firstKind; l.kind <= idKinds; l.kind++ {
		if l.id = ids[l.kind]; l.id == "" && l.kind != idKinds {
			continue
		}
		// The first place stays, so that a caller can tell an earlier export's from the present one's.
		key := maphash.Comparable(likenessSeed, l)
		if _, known := x.places[key]; !known {
			x.places[key] = place
		}
	}
}

// Repeated lists the first places of the postings that p may repeat.
func (x *PostingIndex[T]) Repeated(p *Posting) (places []T) {
	l, ids := p.likeness()
	own, ownTag, otherTag := l.kinds, l.tag, ""
	if ownTag == "" {
		otherTag = anyTag
	}
	for _, l.tag = range [...]string{ownTag, otherTag} {
		for kinds, seen := range x.seen {
			l.kinds, l.kind = kinds, min(bits.TrailingZeros(uint(own&kinds)), idKinds)
			if l.id = ids[l.kind]; !seen || l.kind == coreIDKind && l.tag == ownTag {
				continue
			}
			if place, found := x.places[maphash.Comparable(likenessSeed, l)]; found {
				places = append(places, place)
			}
		}
	}
	return places
}
