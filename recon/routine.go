package recon

import "slices"

// Routine is the shape of a payment that matched in the commonest way: accepted once, and posted
// once for the same amount. No clock and no ledger can change that verdict, and only a new fact
// can, so payments of one shape can be counted together from their amounts alone.
type Routine struct {
	Date    Date `json:"date"`
	Settled Date `json:"settled"`
	Posted  Date `json:"posted"`
	Rail    Rail `json:"rail"`
	Inbound bool `json:"inbound"`
	// Events counts its events, which are all dated EventsOn.
	Events   int  `json:"events"`
	EventsOn Date `json:"events_on"`
	// Fee is what its events state, although its posting does not hold it.
	Fee Cents `json:"fee,omitempty"`
	// Summary is set if it has no posting but its share of that entry, whose verdict alone it awaits.
	Summary SummaryKey `json:"summary,omitzero"`
}

// Signed makes money out negative.
func (shape Routine) Signed(amount Cents) Cents {
	if shape.Inbound {
		return amount
	}
	return -amount
}

// Routine gives the item's shape, or zero if it must be judged on its own.
func (r Rules) Routine(it *Item) Routine {
	if it.Status.Outcome != Accepted || len(it.Postings) != 1 && !it.Summed() || len(it.network.acceptances) != 1 || it.review != nil || it.Ordered() || len(it.crosschecks) > 0 {
		return Routine{}
	}
	settled, posted := r.settlements(it)[0], FirstOf(r.allocations(it))
	if !it.Summed() {
		posted.Date, posted.Amount = it.Postings[0].Date, it.Postings[0].Amount
	}
	if posted.Amount != it.sign()*it.Amount() || settled.Amount != posted.Amount {
		return Routine{}
	}
	// A judge with no clock and no ledger matches only what waits for neither.
	if v := (Judge{Rules: r}).Verdict(it); v.State != Matched && !v.onSummary {
		return Routine{}
	}
	shape := Routine{Date: it.Date, Settled: settled.Date, Posted: posted.Date, Rail: it.Rail(), Inbound: it.network.inbound, Events: len(it.Events), Summary: it.Summary}
	shape.Fee, _ = r.StatedFee(it)
	for i, e := range it.Events {
		day := r.DateOf(e.At)
		if i > 0 && day != shape.EventsOn {
			return Routine{}
		}
		shape.EventsOn = day
	}
	return shape
}

// Ordered reports whether an operator has acted on the payment, which a report must then list.
func (it *Item) Ordered() bool {
	return it.Transfer != nil && slices.ContainsFunc(it.Transfer.Observations, func(o Observation) bool { return o.Actor != "" })
}
