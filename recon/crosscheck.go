package recon

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Crosscheck is what setting a network's record beside our own facts showed of one item. A payment
// that the record has just as we do needs none. The last for an item and part stands.
type Crosscheck struct {
	ID FactID
	// Item is a payment, an untied posting, or a [RecordKey]. Part tells apart the acceptances of a payment made twice.
	Item ItemKey
	Part int
	Kind CrosscheckKind
	// Day and Rail are the record's. For what it lacks they are ours.
	Day  Date
	Rail Rail
	// Amount is the entry's, with money sent negative, or else the difference.
	Amount Cents
	// Moved is, for a day that differs, what the network's balance gained that no payment or entry accounts for.
	Moved Cents
	// Reference is the entry's or, for a balance, the id of an item that would account for the difference.
	// Text says what the other fields cannot.
	Reference, Text string
}

// CrosscheckKind says what was found.
type CrosscheckKind string

// The kinds. Withdrawn ends the one before it.
const (
	Withdrawn CrosscheckKind = "withdrawn"
	// OnRecord is a payment or a funding posting that the record has.
	OnRecord CrosscheckKind = "on_record"
	// AwaitsRecord is missing from its own day's items, and OffRecord from the next day's too.
	AwaitsRecord CrosscheckKind = "awaits_record"
	OffRecord    CrosscheckKind = "off_record"
	// LoneEntry has no payment. It is an item of its own, or shares that of an untied posting of its amount,
	// or is the second entry of a payment that was posted twice.
	LoneEntry CrosscheckKind = "lone_entry"
	// LoneFunding has no posting.
	LoneFunding CrosscheckKind = "lone_funding"
	// DayDiffers and BalanceDiffers are items of their own.
	DayDiffers     CrosscheckKind = "day_differs"
	BalanceDiffers CrosscheckKind = "balance_differs"
)

// SecondEntryPart is the part of a payment's [LoneEntry], which is none of its acceptances.
const SecondEntryPart = -1

const recordKeyPrefix = "record:"

// RecordKey names an item that only a network's record gives rise to.
func RecordKey(parts ...string) ItemKey { return ItemKey(recordKeyPrefix + strings.Join(parts, " ")) }

// OfRecord reports a [RecordKey].
func (k ItemKey) OfRecord() bool { return strings.HasPrefix(string(k), recordKeyPrefix) }

// CrosscheckSubject is what a crosscheck is about.
type CrosscheckSubject struct {
	Item ItemKey
	Part int
}

// Subject is the same for those that replace each other.
func (c Crosscheck) Subject() CrosscheckSubject { return CrosscheckSubject{c.Item, c.Part} }

// standingCrosschecks gives each item's in the order of their parts.
func standingCrosschecks(all []Crosscheck) map[ItemKey][]*Crosscheck {
	if len(all) == 0 {
		return nil
	}
	last := make(map[CrosscheckSubject]*Crosscheck, len(all))
	for i := range all {
		if known := last[all[i].Subject()]; known == nil || known.ID < all[i].ID {
			last[all[i].Subject()] = &all[i]
		}
	}
	standing := make(map[ItemKey][]*Crosscheck, len(last))
	for _, c := range slices.SortedFunc(maps.Values(last), func(a, b *Crosscheck) int { return a.Part - b.Part }) {
		if c.Kind != Withdrawn {
			standing[c.Item] = append(standing[c.Item], c)
		}
	}
	return standing
}

func (g *grouping) addRecordItems() {
	for _, key := range slices.Sorted(maps.Keys(g.crosschecks)) {
		if key.OfRecord() {
			g.item(key, RecordItem, g.crosschecks[key][0].ID)
		}
	}
}

// Crosscheck is the item's first of a kind, or nil. Postings that have cancelled each other out have none.
func (it *Item) Crosscheck(kind CrosscheckKind) *Crosscheck {
	if it.Kind == PostingItem && !it.isLonePosting() {
		return nil
	}
	for _, c := range it.crosschecks {
		if c.Kind == kind {
			return c
		}
	}
	return nil
}

// checkOfPart is nil where the record has that acceptance as we do, or has not been seen.
func (it *Item) checkOfPart(part int) *Crosscheck {
	for _, c := range it.crosschecks {
		if c.Part == part {
			return c
		}
	}
	return nil
}

// recordedOtherwise is the entry that ties to an accepted payment with another amount, or nil.
func (it *Item) recordedOtherwise() *Crosscheck {
	for part := range it.network.acceptances {
		if c := it.checkOfPart(part); c != nil && c.Kind == OnRecord && c.Amount != it.accepted(part) {
			return c
		}
	}
	return nil
}

// Recorded lists what the item moved on the rail by the network's own record, which may differ from
// what PayCenter's events say. A payment that no record has checked is taken at its events' word.
// Funding that is tied has its posting too, on the entry's side. The books' other movements are in [Rules.Movements].
func (r Rules) Recorded(it *Item) (list Movements) {
	onNetwork := func(role movementRole, day Date, amount Cents) {
		list = append(list, Movement{OnNetwork, role, day, amount})
	}
	for part, settled := range r.settlements(it) {
		if it.checkOfPart(part) == nil {
			onNetwork(AsPayment, settled.Date, settled.Amount)
		}
	}
	for _, c := range it.crosschecks {
		switch {
		case it.Kind == PostingItem && !it.isLonePosting():
		case c.Kind == OnRecord && it.Kind == PostingItem:
			onNetwork(AsFunding, c.Day, c.Amount)
			list = append(list, Movement{OnLedger, AsFunding, it.Date, c.Amount})
		case c.Kind == OnRecord, c.Kind == LoneEntry:
			onNetwork(AsPayment, c.Day, c.Amount)
		case c.Kind == LoneFunding:
			onNetwork(AsFunding, c.Day, c.Amount)
		case c.Kind == DayDiffers && c.Moved != 0:
			onNetwork(AsPayment, c.Day, c.Moved)
		}
	}
	list.Sort()
	return list
}

// recordRail is the rail on whose record the item was found, or sought.
func (it *Item) recordRail() (rail Rail) {
	for _, c := range it.crosschecks {
		rail = cmp.Or(rail, c.Rail)
	}
	return rail
}
