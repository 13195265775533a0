package recon

import (
	"cmp"
	"slices"
)

// movement is money moved on one day. Money out of a customer's account is negative.
type movement struct {
	side   side
	role   movementRole
	date   Date
	amount Cents
}

// side says whose record shows a movement.
type side uint8

const (
	onNetwork side = iota
	onLedger
	// onNeither ends a difference although no money moved: two people explained it, or it is from
	// before the start date.
	onNeither
)

// movementRole is the part that a movement plays in its payment.
type movementRole uint8

const (
	asPayment movementRole = iota
	// asRefund gives back a payment that was not made.
	asRefund
	asFee
)

// on is the amount if that side shows it, and otherwise nothing.
func (m movement) on(s side) Cents {
	if m.side != s {
		return 0
	}
	return m.amount
}

// difference is what the movement adds to the network's net less the ledger's.
func (m movement) difference() Cents { return m.on(onNetwork) - m.on(onLedger) }

// outstanding is what it adds to the difference that is still open, fees aside.
func (m movement) outstanding() Cents {
	if m.role == asFee {
		return 0
	}
	return m.difference() + m.on(onNeither)
}

// movements are all that an item moved, in order of date. Each of a report's sums is taken from them.
type movements []movement

func (list movements) sum(of func(movement) Cents) (sum Cents) {
	for _, m := range list {
		sum += of(m)
	}
	return sum
}

func (list movements) before(day Date) movements {
	if end := slices.IndexFunc(list, func(m movement) bool { return m.date >= day }); end >= 0 {
		return list[:end]
	}
	return list
}

func (list movements) sort() {
	slices.SortFunc(list, func(a, b movement) int { return int(a.date - b.date) })
}

// movements lists what the item moved. It writes over reuse, which may be nil.
func (r Rules) movements(v *Verdict, reuse movements) movements {
	list := reuse[:0]
	if v.State == OtherCode {
		return list
	}
	list = append(list, r.settlements(v.Item)...)
	var refunds []*Posting // in the order of the postings
	if v.Status.Outcome.unpaid() {
		refunds = v.ledger.reversals
	}
	for _, p := range v.Postings {
		role := asPayment
		if len(refunds) > 0 && refunds[0] == p.Posting {
			role, refunds = asRefund, refunds[1:]
		}
		list = append(list, movement{onLedger, role, p.Date, p.Amount})
	}
	// A fee is taken out of the posting that holds it, so the ledger's side still adds up to the postings.
	for _, fee := range v.ledger.fees {
		list = append(list, fee, movement{onLedger, asPayment, fee.date, -fee.amount})
	}
	list.sort()
	if len(list) > 0 && (v.State == Explained || v.State == BeforeStart) {
		closed := max(list[len(list)-1].date, r.explainedOn(v.Item))
		list = append(list, movement{onNeither, asPayment, closed, -list.sum(movement.outstanding)})
	}
	return list
}

// settlements lists what the network moved for the item, by the rail's own dates.
func (r Rules) settlements(it *Item) []movement {
	if it.Status.Outcome != Accepted {
		return nil
	}
	moved := make([]movement, len(it.network.acceptances))
	for i, accepted := range it.network.acceptances {
		if accepted.at.IsZero() {
			accepted.at = it.since
		}
		amount := cmp.Or(accepted.amount, firstOf(it.network.amounts), it.Amount())
		moved[i] = movement{onNetwork, asPayment, r.railDate(it.rail(), accepted.at), it.sign() * amount}
	}
	return moved
}
