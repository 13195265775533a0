package crosscheck

import (
	"cmp"
	"math/bits"
	"slices"

	"payrecon/recon"
)

// pairLeft pairs the untied entries with the untied payments that are wanted, which are dated so many days before them.
func (w *Window) pairLeft(later recon.Date, wanted func(*payment) bool) {
	var entries, payments []place
	for at := range w.payments {
		if p := &w.payments[at]; p.other == untied && wanted(p) {
			payments = append(payments, place(at))
		}
	}
	for at := 0; at < len(w.entries) && len(payments) > 0; at++ {
		if w.entries[at].other == untied {
			entries = append(entries, place(at))
		}
	}
	w.pairByAmount(entries, payments, later, allKinds)
}

// pairByAmount pairs one for one, where no id of the given kinds differs. A payment whose rail is known chooses first.
func (w *Window) pairByAmount(entries, payments []place, later recon.Date, kinds uint8) {
	// byLikeness orders an entry against a payment, rails aside.
	byLikeness := func(a, b *side, later recon.Date) int {
		return cmp.Or(cmp.Compare(a.signed(), b.signed()), cmp.Compare(a.day, b.day+later))
	}
	// Within those that are alike, the most demanding come first, and those that demand the same lie together.
	byDemand := func(a, b *side) int {
		if order := byLikeness(a, b, 0); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.rail, b.rail), bits.OnesCount8(b.ids)-bits.OnesCount8(a.ids), cmp.Compare(a.ids, b.ids), cmp.Compare(a.order, b.order))
	}
	entries = slices.DeleteFunc(entries, func(at place) bool { return w.entries[at].other != untied || w.entries[at].repeat })
	payments = slices.DeleteFunc(payments, func(at place) bool { return w.payments[at].other != untied })
	entryAt, paymentAt := func(at place) *side { return &w.entries[at].side }, func(at place) *side { return &w.payments[at].side }
	slices.SortFunc(entries, func(a, b place) int { return cmp.Or(byDemand(entryAt(a), entryAt(b)), cmp.Compare(a, b)) })
	slices.SortFunc(payments, func(a, b place) int { return cmp.Or(byDemand(paymentAt(a), paymentAt(b)), cmp.Compare(a, b)) })
	alike := func(a, b *side) bool { return byLikeness(a, b, 0) == 0 }
	for len(entries) > 0 && len(payments) > 0 {
		switch order := byLikeness(entryAt(entries[0]), paymentAt(payments[0]), later); {
		case order < 0:
			entries = entries[1:]
		case order > 0:
			payments = payments[1:]
		default:
			w.pairAlike(takeRun(&entries, entryAt, alike), takeRun(&payments, paymentAt, alike), kinds)
		}
	}
}

// takeRun cuts from the front of a list those that are the same as its first.
func takeRun(list *[]place, sideAt func(place) *side, same func(a, b *side) bool) []place {
	first, end := sideAt((*list)[0]), 1
	for end < len(*list) && same(first, sideAt((*list)[end])) {
		end++
	}
	run := (*list)[:end]
	*list = (*list)[end:]
	return run
}

// pairAlike takes entries and payments of one amount, direction and day. Each class has one rail and one set of ids.
func (w *Window) pairAlike(entries, payments []place, kinds uint8) {
	sameClass := func(a, b *side) bool { return a.rail == b.rail && a.ids == b.ids }
	var room [4][]place
	classes := room[:0]
	for len(entries) > 0 {
		classes = append(classes, takeRun(&entries, func(at place) *side { return &w.entries[at].side }, sameClass))
	}
	for len(payments) > 0 {
		class := takeRun(&payments, func(at place) *side { return &w.payments[at].side }, sameClass)
		p, size := &w.payments[class[0]], len(class)
		for i := range classes {
			if len(classes[i]) == 0 {
				continue
			}
			if e := &w.entries[classes[i][0]]; p.rail != anyRail && p.rail != e.rail || w.bars(e, e.ids)&p.ids&kinds != 0 {
				continue
			}
			for ; len(class) > 0 && len(classes[i]) > 0; class, classes[i] = class[1:], classes[i][1:] {
				w.tie(classes[i][0], class[0], byAmount)
			}
		}
		for i := 0; i < len(class) && len(class) < size; i++ {
			w.alike[class[i]] = max(w.alike[class[i]], size)
		}
	}
}

// pairPostings gives each of some amounts the first free posting of that amount on one of its days. Both are in order of date.
// It returns the place of each amount's posting, or untied.
func pairPostings(count int, wants func(int) (recon.Cents, recon.Range), postings []posting, amountOf func(posting) recon.Cents) []place {
	free := map[recon.Cents][]place{}
	for at, p := range postings {
		free[amountOf(p)] = append(free[amountOf(p)], place(at))
	}
	found := make([]place, count)
	for i := range found {
		amount, days := wants(i)
		queue := free[amount]
		for len(queue) > 0 && postings[queue[0]].day < days.From {
			queue = queue[1:]
		}
		if found[i] = untied; len(queue) > 0 && days.Has(postings[queue[0]].day) {
			found[i], queue = queue[0], queue[1:]
		}
		if len(free[amount]) > 0 {
			free[amount] = queue
		}
	}
	return found
}

func sortPostings(postings []posting) {
	slices.SortFunc(postings, func(a, b posting) int { return cmp.Or(cmp.Compare(a.day, b.day), cmp.Compare(a.key, b.key)) })
}

// likeness is all that amounts alone can tell of a payment or an entry.
type likeness struct {
	railDay
	signed recon.Cents
}

// overposted has the payments with a posting too many, by the rail and day on which they settled.
func (w *Window) overposted() map[likeness][]*payment {
	all := map[likeness][]*payment{}
	for at := range w.payments {
		if p := &w.payments[at]; p.overposted {
			on := railDay{p.day, p.rail}
			if p.other != untied {
				on = railDay{w.entries[p.other].day, w.entries[p.other].rail}
			}
			all[likeness{on, p.signed()}] = append(all[likeness{on, p.signed()}], p)
		}
	}
	for _, alike := range all {
		slices.SortStableFunc(alike, func(a, b *payment) int { return cmp.Compare(a.order, b.order) })
	}
	return all
}

// takeOverposted gives a lone entry the payment that it may have settled again, so that its second posting may be right.
func (w *Window) takeOverposted(all map[likeness][]*payment, e *entry) *payment {
	for _, day := range [...]recon.Date{e.day, e.day - 1, e.day + 1} {
		like := likeness{railDay{day, e.rail}, e.signed()}
		if alike := all[like]; len(alike) > 0 && (e.repeat || w.bars(e, e.ids)&alike[0].ids == 0) {
			all[like] = alike[1:]
			return alike[0]
		}
	}
	return nil
}
