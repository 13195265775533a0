// Package crosscheck sets the networks' own records beside our payments, and finds what either side has alone.
//
// A day can have a million of each, so both are held as a few numbers. Entries tie first by id, then by
// amount on their own day, and last by amount with what the days on either side have left.
package crosscheck

import (
	"cmp"
	"slices"

	"payrecon/recon"
)

// Reach is how many days away a fact can change what is found of a day: from a Friday to the Tuesday after a holiday.
const Reach recon.Date = 4

// Owner is the store's name for where a payment or a posting is kept.
type Owner int64

// rail is a place in [recon.Rails], or anyRail.
type rail uint8

const anyRail rail = 2

func railOf(name recon.Rail) rail {
	rails := recon.Rails()
	if at := slices.Index(rails[:], name); at >= 0 {
		return rail(at)
	}
	return anyRail
}

func (r rail) name() recon.Rail {
	if r == anyRail {
		return ""
	}
	return recon.Rails()[r]
}

// place is where an entry or a payment is in its list.
type place int32

const untied place = -1

// side is what an entry and a payment have alike.
type side struct {
	// amount is unsigned.
	amount recon.Cents
	day    recon.Date
	// order comes from its ids, so that which of several alike is left over does not depend on which came first.
	order uint32
	// other is what it is tied to.
	other   place
	rail    rail
	inbound bool
	// ids has a bit for each field of an entry, or kind of a payment's id, that has a value.
	ids uint8
}

func (s *side) signed() recon.Cents {
	if s.inbound {
		return s.amount
	}
	return -s.amount
}

type payment struct {
	owner Owner
	side
	// subject is its place in [Window.subjects], which for a routine payment is the empty first one.
	subject place
	surety  recon.Surety
	// missed is set where a day's totals fall short by just this payment.
	missed bool
	// overposted is set where it has a posting too many.
	overposted bool
}

type entry struct {
	side
	// by is the place of the kind of id that tied it, or byAmount.
	by int8
	// repeat is set where its id names a payment that has an entry already.
	repeat bool
	// implied is set where no item gives it, but a day's totals are over by just this much.
	implied bool
}

const byAmount int8 = -1

// posting is an untied posting, with money out of a customer's account negative.
type posting struct {
	owner  Owner
	key    recon.ItemKey
	day    recon.Date
	amount recon.Cents
}

type railDay struct {
	date recon.Date
	rail rail
}

// record is one rail's record of one day, with what is learnt of it.
type record struct {
	recon.RecordDay
	// first and end bound its entries, which leave out funding.
	first, end place
	funding    []*funding
	// items are the sums of those entries, and ours those of the payments that count on this day.
	items, ours totals
	proven      Proven
}

// Window holds some days' records and the payments around them. Give it all the entries, and then the payments.
type Window struct {
	rules    recon.Rules
	days     recon.Range
	records  map[railDay]*record
	entries  []entry
	payments []payment
	subjects []recon.CrosscheckSubject
	// keys index the entries' ids, and hits are the payments' ids that were found there.
	keys   []key
	sorted bool
	hits   []hit
	// postings have no payment, and fundings have a funding code.
	postings, fundings []posting
	proven             [2]Proven
	// alike counts, for a payment that amounts alone left over, those that were just like it.
	alike map[place]int
}

// NewWindow will say what it finds of days. It needs the records and facts of [Window.Needs].
func NewWindow(rules recon.Rules, days recon.Range) *Window {
	return &Window{rules: rules, days: days, records: map[railDay]*record{}, subjects: make([]recon.CrosscheckSubject, 1), alike: map[place]int{}}
}

// Needs are the days whose facts bear on the window's own.
func (w *Window) Needs() recon.Range {
	return recon.Range{From: w.days.From - Reach, To: w.days.To + Reach}
}

// Entries streams a day's entries, in the same order each time.
type Entries func(recon.RecordDay, func(*recon.Entry) error) error

// AddRecord takes one rail's record of one day.
func (w *Window) AddRecord(day recon.RecordDay, entries Entries) error {
	r, on := &record{RecordDay: day, first: place(len(w.entries))}, railOf(day.Rail)
	w.records[railDay{day.Date, on}] = r
	defer func() { r.end = place(len(w.entries)) }()
	if !day.HasItems() {
		return nil
	}
	for _, page := range day.Pages {
		w.entries = slices.Grow(w.entries, page.Sums.Count())
	}
	return entries(day, func(e *recon.Entry) error {
		if e.Kind == recon.FundingEntry {
			r.funding = append(r.funding, &funding{record: r, amount: e.Amount, reference: referenceOf(e), implied: untied})
			return nil
		}
		added := entry{side: side{amount: e.Amount.Abs(), day: day.Date, other: untied, rail: on, inbound: e.Amount > 0}}
		for field, id := range e.EachID {
			hash := recon.HashID(id)
			w.keys = append(w.keys, newKey(hash, field, place(len(w.entries))))
			added.ids, added.order = added.ids|1<<field, cmp.Or(added.order, uint32(hash>>32))
		}
		r.items.add(&added.side)
		w.entries = append(w.entries, added)
		return nil
	})
}

// AddRoutine takes a payment whose facts need not be loaded. Its findings have no Item.
func (w *Window) AddRoutine(owner Owner, expected recon.Expected) { w.addPayment(owner, 0, expected) }

// AddItem takes any other item.
func (w *Window) AddItem(owner Owner, it *recon.Item) {
	for _, expected := range w.rules.Expected(it) {
		if w.Needs().Has(expected.Day) {
			w.subjects = append(w.subjects, recon.CrosscheckSubject{Item: it.Key, Part: expected.Part})
			w.addPayment(owner, place(len(w.subjects)-1), expected)
		}
	}
	switch isFunding, awaits := w.rules.AwaitsEntry(it); {
	case !awaits || !w.Needs().Has(it.Date):
	case isFunding:
		w.fundings = append(w.fundings, posting{owner, it.Key, it.Date, it.Postings[0].Amount})
	default:
		w.postings = append(w.postings, posting{owner, it.Key, it.Date, it.Postings[0].Amount})
	}
}

func (w *Window) addPayment(owner Owner, subject place, expected recon.Expected) {
	if !w.Needs().Has(expected.Day) {
		return
	}
	if w.payments == nil {
		// There will be about one for each entry, and a list that grows is held twice.
		w.payments = make([]payment, 0, len(w.entries)+len(w.entries)/16)
	}
	added := payment{owner: owner, subject: subject, surety: expected.Surety, overposted: expected.Overposted,
		side: side{amount: expected.Amount, day: expected.Day, other: untied, rail: railOf(expected.Rail), inbound: expected.Inbound}}
	for hash, kind := range expected.IDs.All {
		added.ids, added.order = added.ids|1<<kind, cmp.Or(added.order, uint32(hash>>32))
		w.seek(hash, kind)
	}
	w.payments = append(w.payments, added)
}

func (w *Window) tie(e, p place, by int8) {
	w.entries[e].other, w.entries[e].by, w.payments[p].other = p, by, e
}

// inOrder lists the records by date and rail.
func (w *Window) inOrder() (records []*record) {
	for date := range w.Needs().Days() {
		for on := range anyRail {
			if r := w.records[railDay{date, on}]; r != nil {
				records = append(records, r)
			}
		}
	}
	return records
}

// referenceOf is the id by which a person would ask about the entry.
func referenceOf(e *recon.Entry) string {
	for _, id := range e.EachID {
		return id
	}
	return ""
}
