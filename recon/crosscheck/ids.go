package crosscheck

import (
	"cmp"
	"slices"
	"sort"

	"payrecon/recon"
)

// key is one id of an entry. Its halves keep it to twelve bytes.
type key struct {
	high, low uint32
	entry     place
}

func newKey(hash recon.IDHash, field recon.EntryField, entry place) key {
	return key{uint32(hash >> 32), uint32(hash) | uint32(field), entry}
}

func (k key) hash() recon.IDHash {
	return (recon.IDHash(k.high)<<32 | recon.IDHash(k.low)) &^ recon.IDHashLabel
}

func (k key) field() recon.EntryField {
	return recon.EntryField(recon.IDHash(k.low) & recon.IDHashLabel)
}

// hit is an id of a payment that the entries' keys have too, from that place on.
type hit struct {
	keys, payment place
	kind          int8
}

// seek looks for an id of the payment that is about to be added.
func (w *Window) seek(hash recon.IDHash, kind int) {
	if !w.sorted {
		w.sorted = true
		slices.SortFunc(w.keys, func(a, b key) int { return cmp.Compare(a.hash(), b.hash()) })
	}
	if at, found := slices.BinarySearchFunc(w.keys, hash, func(k key, hash recon.IDHash) int { return cmp.Compare(k.hash(), hash) }); found {
		w.hits = append(w.hits, hit{place(at), place(len(w.payments)), int8(kind)})
	}
}

// Proven has a bit for each direction, field of an entry and kind of payment's id that have tied on a rail.
type Proven uint64

const (
	kindCount = 5
	allKinds  = 1<<kindCount - 1
	// Text is left out: no word of it is known to be the id, so it can differ from none.
	provenPerDirection = kindCount * int(recon.EntryText)
)

func provenBit(inbound bool, field recon.EntryField, kind int8) Proven {
	if field == recon.EntryText {
		return 0
	}
	bit := Proven(1) << (int(field)*kindCount + int(kind))
	if inbound {
		bit <<= provenPerDirection
	}
	return bit
}

// bars gives the kinds of id that some fields of an entry are known to hold. A payment that has another id of
// such a kind is not the entry's. The other direction counts only until this one has tied, since they may be named differently.
func (w *Window) bars(e *entry, fields uint8) (kinds uint8) {
	own, other := w.proven[e.rail]&(1<<provenPerDirection-1), w.proven[e.rail]>>provenPerDirection
	if e.inbound {
		own, other = other, own
	}
	for proven := cmp.Or(own, other); proven != 0; proven, fields = proven>>kindCount, fields>>1 {
		if fields&1 != 0 {
			kinds |= uint8(proven & allKinds)
		}
	}
	return kinds
}

func (s *side) compareReach(inbound bool, on rail, day recon.Date) int {
	switch {
	case s.inbound == inbound:
		return cmp.Or(cmp.Compare(s.rail, on), cmp.Compare(s.day, day))
	case inbound:
		return -1
	default:
		return 1
	}
}

// eachShared yields the keys and the hits of each id that both sides have, the strongest kind first.
func (w *Window) eachShared(yield func([]key, []hit) bool) {
	for hits := w.hits; len(hits) > 0; {
		first, count, end := hits[0], 1, hits[0].keys+1
		for count < len(hits) && hits[count].keys == first.keys && hits[count].kind == first.kind {
			count++
		}
		for int(end) < len(w.keys) && w.keys[end].hash() == w.keys[first.keys].hash() {
			end++
		}
		if !yield(w.keys[first.keys:end], hits[:count]) {
			return
		}
		hits = hits[count:]
	}
}

// named is the one payment among hits that agrees with the entry on rail and direction, and lies within a day of it.
func (w *Window) named(e *entry, hits []hit) place {
	found := untied
	for _, on := range [...]rail{e.rail, anyRail} {
		from := func(day recon.Date) int {
			return sort.Search(len(hits), func(i int) bool { return w.payments[hits[i].payment].compareReach(e.inbound, on, day) >= 0 })
		}
		switch near := hits[from(e.day-1):from(e.day+2)]; {
		case len(near) > 1, len(near) == 1 && found != untied:
			return untied
		case len(near) == 1:
			found = near[0].payment
		}
	}
	return found
}

func (w *Window) tieByID() {
	slices.SortFunc(w.hits, func(a, b hit) int {
		if order := cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.keys, b.keys)); order != 0 {
			return order
		}
		other := &w.payments[b.payment]
		return w.payments[a.payment].compareReach(other.inbound, other.rail, other.day)
	})
	for keys, hits := range w.eachShared {
		if len(keys) > 1 {
			// Of several entries for one payment, the one most like it is its own.
			slices.SortFunc(keys, func(a, b key) int { return w.compareLikeness(&w.entries[a.entry], &w.entries[b.entry], hits) })
		}
		for _, k := range keys {
			w.tieKey(k, hits)
		}
	}
	for keys, hits := range w.eachShared {
		if len(hits) > 1 {
			w.pairSharers(keys, hits)
		}
	}
	w.keys, w.hits = nil, nil
}

func (w *Window) compareLikeness(a, b *entry, hits []hit) int {
	distance := func(e *entry) recon.Cents {
		at := w.named(e, hits)
		if at == untied {
			return 0
		}
		p := &w.payments[at]
		return 2*(e.amount-p.amount).Abs() + recon.Cents(e.day-p.day).Abs()
	}
	return cmp.Or(cmp.Compare(distance(a), distance(b)), cmp.Compare(a.order, b.order), cmp.Compare(a.day, b.day), cmp.Compare(a.amount, b.amount))
}

func (w *Window) tieKey(k key, hits []hit) {
	e, kind := &w.entries[k.entry], hits[0].kind
	if e.other != untied {
		return
	}
	switch at := w.named(e, hits); {
	case at == untied:
	case w.bars(e, e.ids&^(1<<k.field()))&w.payments[at].ids&(1<<kind-1) != 0:
		// A stronger id of each, in another field, differs.
	case w.payments[at].other != untied:
		e.repeat = true
	default:
		w.tie(k.entry, at, kind)
		if w.days.Has(e.day) {
			bit := provenBit(e.inbound, k.field(), kind)
			w.records[railDay{e.day, e.rail}].proven |= bit
			w.proven[e.rail] |= bit
		}
	}
}

// pairSharers pairs by amount those that bear one id which ties nothing, since theirs do not differ.
func (w *Window) pairSharers(keys []key, hits []hit) {
	var entries, payments []place
	for _, k := range keys {
		entries = append(entries, k.entry)
	}
	for _, h := range hits {
		if w.payments[h.payment].surety != recon.NotKnownMade {
			payments = append(payments, h.payment)
		}
	}
	slices.Sort(entries)
	w.pairByAmount(slices.Compact(entries), payments, 0, allKinds&^(1<<hits[0].kind))
}
