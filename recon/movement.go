package recon

import (
	"cmp"
	"slices"
)

// Movement is money moved on one day. Money out of a customer's account is negative.
type Movement struct {
	Side   Side
	Role   movementRole
	Date   Date
	Amount Cents
}

// Side says whose record shows a movement.
type Side uint8

// The sides.
const (
	OnNetwork Side = iota
	OnLedger
	// OnNeither ends a difference although no money moved: two people explained it, or it is from
	// before the start date.
	OnNeither
)

// movementRole is the part that a movement plays in its payment.
type movementRole uint8

// The roles.
const (
	AsPayment movementRole = iota
	// AsRefund gives back a payment that was not made.
	AsRefund
	AsFee
	// AsAllocation hands money that a sum's posting holds to the payments that it stands for.
	AsAllocation
	// AsFunding is the bank's own money, to or from a network. Only [Rules.Recorded] gives it.
	AsFunding
)

// On is the amount if that side shows it, and otherwise nothing.
func (m Movement) On(s Side) Cents {
	if m.Side != s {
		return 0
	}
	return m.Amount
}

// Allocated is the amount if it is an allocation, and otherwise nothing.
func (m Movement) Allocated() Cents {
	if m.Role != AsAllocation {
		return 0
	}
	return m.Amount
}

// Difference is what the movement adds to the network's net less the ledger's.
func (m Movement) Difference() Cents { return m.On(OnNetwork) - m.On(OnLedger) }

// Outstanding is what it adds to the difference that is still open, fees aside.
func (m Movement) Outstanding() Cents {
	if m.Role == AsFee {
		return 0
	}
	return m.Difference() + m.On(OnNeither)
}

// Movements are all that an item moved, in order of date. Each of a report's sums is taken from them.
type Movements []Movement

// Sum adds up one measure.
func (list Movements) Sum(of func(Movement) Cents) (sum Cents) {
	for _, m := range list {
		sum += of(m)
	}
	return sum
}

// Before gives those of earlier days.
func (list Movements) Before(day Date) Movements {
	if end := slices.IndexFunc(list, func(m Movement) bool { return m.Date >= day }); end >= 0 {
		return list[:end]
	}
	return list
}

// Sort puts them in order of date.
func (list Movements) Sort() {
	slices.SortFunc(list, func(a, b Movement) int { return int(a.Date - b.Date) })
}

// Movements lists what the item moved. It writes over reuse, which may be nil.
func (r Rules) Movements(v *Verdict, reuse Movements) Movements {
	return r.movementsWith(v.ledger.fees, v, reuse)
}

func (r Rules) movementsWith(fees []Movement, v *Verdict, reuse Movements) Movements {
	list := reuse[:0]
	if v.State.LeftOut() || v.State == InSummary {
		return list
	}
	list = append(append(list, r.settlements(v.Item)...), r.allocations(v.Item)...)
	var refunds []*Posting // in the order of the postings
	if v.Status.Outcome.Unpaid() {
		refunds = v.ledger.reversals
	}
	for _, p := range v.Postings {
		role := AsPayment
		if r.Match.isFee(v.Item) {
			role = AsFee
		}
		if len(refunds) > 0 && refunds[0] == p.Posting {
			role, refunds = AsRefund, refunds[1:]
		}
		list = append(list, Movement{OnLedger, role, p.Date, p.Amount})
	}
	// A fee is taken out of the posting that holds it, so the ledger's side still adds up to the postings.
	for _, fee := range fees {
		list = append(list, fee, Movement{OnLedger, AsPayment, fee.Date, -fee.Amount})
	}
	list.Sort()
	if len(list) > 0 && (v.State == Explained || v.State == BeforeStart) {
		closed := max(list[len(list)-1].Date, r.ClosedOn(v))
		list = append(list, Movement{OnNeither, AsPayment, closed, -list.Sum(Movement.Outstanding)})
	}
	return list
}

// settlements lists what the network moved for the item, by the rail's own dates. Where its record gives another, that stands.
func (r Rules) settlements(it *Item) []Movement {
	if it.Status.Outcome != Accepted {
		return nil
	}
	moved := make([]Movement, len(it.network.acceptances))
	for part := range moved {
		moved[part] = Movement{OnNetwork, AsPayment, r.acceptedOn(it, part), it.accepted(part)}
		if c := it.checkOfPart(part); c != nil && c.Kind == OnRecord {
			moved[part].Date = c.Day
		}
	}
	return moved
}

// acceptedOn is the rail's date of one acceptance, by our own facts.
func (r Rules) acceptedOn(it *Item, part int) Date {
	at := it.network.acceptances[part].at
	if at.IsZero() {
		at = it.since
	}
	return r.railDate(it.eventRail(), at)
}

// accepted is the amount of one acceptance, with money out negative.
func (it *Item) accepted(part int) Cents {
	return it.sign() * cmp.Or(it.network.acceptances[part].amount, FirstOf(it.network.amounts), it.Amount())
}
