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

// settle enters a movement in its rail's figures.
func (d *Day) settle(m movement, e entry) {
	switch {
	case m.side == onNetwork && e.inbound:
		d.rail(e.rail).Received.Merge(Total{e.count, m.amount})
		d.rail(e.rail).Net += m.amount
	case m.side == onNetwork:
		d.rail(e.rail).Sent.Merge(Total{e.count, -m.amount})
		d.rail(e.rail).Net += m.amount
	case m.role == asRefund:
		d.rail(e.rail).Refunded.Merge(Total{e.count, m.amount.Abs()})
	case m.role == asFee:
		d.rail(e.rail).Fees.Merge(Total{e.count, -m.amount})
	}
}
