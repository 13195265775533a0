package crosscheck

import (
	"fmt"

	"payrecon/recon"
)

// totals are what was sent, and what was received. Both are unsigned.
type totals [2]recon.Total

func way(inbound bool) int {
	if inbound {
		return 1
	}
	return 0
}

func (t *totals) add(s *side) { t[way(s.inbound)].Add(s.amount) }

func (t totals) plus(other totals) totals  { return totals{t[0].Plus(other[0]), t[1].Plus(other[1])} }
func (t totals) minus(other totals) totals { return totals{t[0].Minus(other[0]), t[1].Minus(other[1])} }
func (t totals) net() recon.Cents          { return t[1].Amount - t[0].Amount }
func (t totals) size() recon.Cents         { return t[0].Amount.Abs() + t[1].Amount.Abs() }

func (t totals) String() string {
	return fmt.Sprintf("%s sent for %s and %s received for %s", recon.Number(t[0].Count), t[0].Amount.Dollars(), recon.Number(t[1].Count), t[1].Amount.Dollars())
}

// stated are the totals' payments. It is for a record that has totals.
func (r *record) stated() totals {
	all := totals{r.Totals.Sent, r.Totals.Received}
	if r.Totals.WithFunding {
		return all.minus(r.funded())
	}
	return all
}

func (r *record) onlyTotals() bool { return r != nil && !r.HasItems() }

// whole reports items that may be taken for all of the day's.
func (r *record) whole() bool {
	return r != nil && r.HasItems() && (r.Totals == nil || r.stated() == r.items)
}

// excess is what a day's totals have beyond our payments.
func (r *record) excess() totals { return r.stated().minus(r.ours) }

// rulesOut reports that no payment which is left over can have settled on this day.
func (r *record) rulesOut() bool { return r.whole() || r.onlyTotals() && r.excess() == totals{} }

// countOurs adds up, for each day that has only totals, the payments that we take to have settled on it. For a day whose
// items do not add up, it has those that are not among them. It returns the payments that have no rail, by day.
func (w *Window) countOurs() map[recon.Date][]place {
	for _, r := range w.records {
		r.ours = totals{}
	}
	railless := map[recon.Date][]place{}
	for at := range w.payments {
		switch p := &w.payments[at]; {
		case p.other != untied:
			if e := &w.entries[p.other]; e.implied {
				w.records[railDay{e.day, e.rail}].ours.add(&e.side)
			}
		case p.surety != recon.Sure:
		case p.rail == anyRail:
			railless[p.day] = append(railless[p.day], place(at))
		case w.records[railDay{p.day, p.rail}] != nil:
			w.records[railDay{p.day, p.rail}].ours.add(&p.side)
		}
	}
	return railless
}

func (w *Window) sumOf(payments []place) (sum totals) {
	for _, at := range payments {
		sum.add(&w.payments[at].side)
	}
	return sum
}

// implyEntries reads what it can from totals alone. Where they are over by just our payments that have no rail, those are
// theirs. Where they are over or short by one payment, that may have crossed midnight.
func (w *Window) implyEntries() {
	railless := w.countOurs()
	short := map[likeness]bool{}
	for _, r := range w.inOrder() {
		if !r.onlyTotals() {
			continue
		}
		on, excess, unplaced := railOf(r.Rail), r.excess(), w.sumOf(railless[r.Date])
		imply := func(inbound bool, amount recon.Cents) {
			w.entries = append(w.entries, entry{side: side{amount: amount, day: r.Date, other: untied, rail: on, inbound: inbound}, implied: true})
		}
		for _, inbound := range [...]bool{false, true} {
			switch over := excess[way(inbound)]; {
			case over.Count == 1 && over.Amount > 0:
				imply(inbound, over.Amount)
			case over.Count == -1:
				short[likeness{railDay{r.Date, on}, (&side{amount: -over.Amount, inbound: inbound}).signed()}] = true
			case over == unplaced[way(inbound)]:
				for _, at := range railless[r.Date] {
					if p := &w.payments[at]; p.inbound == inbound {
						imply(inbound, p.amount)
					}
				}
			}
		}
	}
	chosen := map[likeness]*payment{}
	for at := 0; at < len(w.payments) && len(short) > 0; at++ {
		p := &w.payments[at]
		if of := (likeness{railDay{p.day, p.rail}, p.signed()}); short[of] && p.other == untied && p.surety == recon.Sure && (chosen[of] == nil || p.order < chosen[of].order) {
			chosen[of] = p
		}
	}
	for _, p := range chosen {
		p.missed = true
	}
}

// impliedAlone has, by record, the implied entries that its totals are still over by.
func (w *Window) impliedAlone() map[*record][]place {
	alone := map[*record][]place{}
	for at := range w.entries {
		if e := &w.entries[at]; e.implied && e.other == untied {
			if r := w.records[railDay{e.day, e.rail}]; r.excess()[way(e.inbound)] == (recon.Total{Count: 1, Amount: e.amount}) {
				alone[r] = append(alone[r], place(at))
			}
		}
	}
	return alone
}

// placeRailless lets payments that have no rail account for what the two rails' totals are over by together. It returns,
// by day, those for which neither rail's totals have room.
func (w *Window) placeRailless() map[recon.Date]totals {
	surplus := map[recon.Date]totals{}
	for day, payments := range w.countOurs() {
		one, other, unplaced := w.records[railDay{day, 0}], w.records[railDay{day, 1}], w.sumOf(payments)
		switch {
		case !one.onlyTotals() || !other.onlyTotals():
		case one.rulesOut() && other.rulesOut():
			surplus[day] = unplaced
		case one.excess().plus(other.excess()) == unplaced && one.excess().possible() && other.excess().possible():
			one.ours, other.ours = one.stated(), other.stated()
		}
	}
	return surplus
}

// possible reports whether some payments could add up to t.
func (t totals) possible() bool {
	for _, total := range t {
		if total.Count < 0 || total.Amount < recon.Cents(total.Count) || total.Count == 0 && total.Amount != 0 {
			return false
		}
	}
	return true
}

// difference says how a day's totals differ from what should bear them out. Its Text is empty if they do not.
func (w *Window) difference(r *record) recon.Crosscheck {
	c := recon.Crosscheck{Item: recon.RecordKey("totals", string(r.Rail), r.Date.String()), Kind: recon.DayDiffers, Day: r.Date, Rail: r.Rail}
	switch {
	case r.Totals == nil, r.rulesOut():
	case r.HasItems():
		c.Amount, c.Moved = r.stated().minus(r.items).size(), r.excess().minus(r.items).net()
		c.Text = fmt.Sprintf("The %s totals of %s have %s, but the network's own items have %s.", r.Rail, r.Date, r.stated(), r.items)
	default:
		c.Amount, c.Moved = r.excess().size(), r.excess().net()
		c.Text = fmt.Sprintf("The %s totals of %s have %s, but we have %s.", r.Rail, r.Date, r.stated(), r.ours)
		if r.Totals.WithFunding {
			c.Text += " Theirs include any liquidity transfers."
		}
	}
	if before := w.records[railDay{r.Date - 1, railOf(r.Rail)}]; before != nil && before.Totals != nil && before.Totals.Closing.Given {
		if opening := r.opening(); opening.Given && opening.Amount != before.Totals.Closing.Amount {
			gap := opening.Amount - before.Totals.Closing.Amount
			c.Amount, c.Moved = max(c.Amount, gap.Abs()), c.Moved+gap
			c.Text = recon.PhraseWith(" ", c.Text, fmt.Sprintf("The %s balance does not roll: %s closed at %s, but the figures of %s start from %s.",
				r.Rail, before.Date, before.Totals.Closing.Amount.Dollars(), r.Date, opening.Amount.Dollars()))
		}
	}
	return c
}

// opening is the day's own, or else what its closing balance implies.
func (r *record) opening() recon.Stated {
	switch t := r.Totals; {
	case t == nil:
		return recon.Stated{}
	case t.Opening.Given:
		return t.Opening
	default:
		return recon.Stated{Amount: t.Closing.Amount - r.stated().net() - r.funded().net() + t.Fees, Given: t.Closing.Given}
	}
}
