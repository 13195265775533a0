package recon

import "slices"

// RailDay is what one rail settled on one day. Amounts are unsigned, except for fees and the net.
type RailDay struct {
	// Rail is empty for payments whose rail no event has named.
	Rail Rail `json:"rail"`
	// Sent and Received are accepted payments, by the rail's own date.
	Sent     Total `json:"sent"`
	Received Total `json:"received"`
	// Rejected are those rejected or failed, by their date. Refunded are their credits, by post date.
	Rejected Total `json:"rejected"`
	Refunded Total `json:"refunded"`
	// Fees are those charged less those refunded, by post date, whether or not the item is matched.
	Fees Total `json:"fees"`
	// Net is received less sent.
	Net Cents `json:"net"`
	// Statement is the network's own total, if one was loaded.
	Statement *StatementLine `json:"statement"`
}

// rail returns the day's figures for a rail, which it adds if they are new.
func (d *Day) rail(rail Rail) *RailDay {
	at := slices.IndexFunc(d.Rails, func(r RailDay) bool { return r.Rail == rail })
	if at < 0 {
		at, d.Rails = len(d.Rails), append(d.Rails, RailDay{Rail: rail})
	}
	return &d.Rails[at]
}

// settle enters the item in the figures of each day and rail.
func (t *Tally) settle(v *Verdict, settlements []movement) {
	var outside RailDay
	on := func(date Date) *RailDay {
		if day := t.day(date); day != nil {
			return day.rail(v.rail())
		}
		return &outside
	}
	for _, settled := range settlements {
		rail := on(settled.date)
		if rail.Net += settled.amount; v.network.inbound {
			rail.Received.Add(settled.amount)
		} else {
			rail.Sent.Add(-settled.amount)
		}
	}
	if v.Status.Outcome.unpaid() {
		on(v.Date).Rejected.Add(v.Amount())
		for _, refund := range v.ledger.reversals {
			on(refund.Date).Refunded.Add(refund.Amount.Abs())
		}
	}
	for _, fee := range v.ledger.fees {
		on(fee.date).Fees.Add(-fee.amount)
	}
}
