package report

import (
	"slices"

	"payrecon/recon"
)

// RailDay is what one rail settled on one day. Amounts are unsigned, except for fees and the net.
type RailDay struct {
	// Rail is empty for payments whose rail no event has named.
	Rail recon.Rail `json:"rail"`
	// Sent and Received are accepted payments, by the rail's own date.
	Sent     recon.Total `json:"sent"`
	Received recon.Total `json:"received"`
	// Rejected are those rejected or failed, by their date. Refunded are their credits, by post date.
	Rejected recon.Total `json:"rejected"`
	Refunded recon.Total `json:"refunded"`
	// Fees are those charged less those refunded, by post date, whether or not the item is matched.
	Fees recon.Total `json:"fees"`
	// Net is received less sent.
	Net recon.Cents `json:"net"`
	// Statement is the network's own total, if one was loaded.
	Statement *recon.StatementLine `json:"statement"`
	// Ties is set if the network's items for the day were loaded.
	Ties *recon.RecordTies `json:"ties,omitempty"`
	// Record is set if either was. The first release's reports have a Statement without it.
	Record *RecordCheck `json:"record,omitempty"`
}

// RecordCheck is what a rail's record of a day showed, beyond its ties.
type RecordCheck struct {
	// Differs is set where the day has a statement_difference, open or explained. Totals that differ
	// from ours without one are accounted for by funding, or by the exceptions of single payments.
	Differs bool `json:"differs"`
	// FundingIn and FundingOut are unsigned.
	FundingIn  recon.Total `json:"funding_in"`
	FundingOut recon.Total `json:"funding_out"`
}

// rail returns the day's figures for a rail, which it adds if they are new.
func (d *Day) rail(rail recon.Rail) *RailDay {
	at := slices.IndexFunc(d.Rails, func(r RailDay) bool { return r.Rail == rail })
	if at < 0 {
		at, d.Rails = len(d.Rails), append(d.Rails, RailDay{Rail: rail})
	}
	return &d.Rails[at]
}

// settle enters a movement in its rail's figures.
func (d *Day) settle(m recon.Movement, e entry) {
	switch {
	case m.Side == recon.OnNetwork && e.inbound:
		d.rail(e.rail).Received.Merge(recon.Total{Count: e.count, Amount: m.Amount})
		d.rail(e.rail).Net += m.Amount
	case m.Side == recon.OnNetwork:
		d.rail(e.rail).Sent.Merge(recon.Total{Count: e.count, Amount: -m.Amount})
		d.rail(e.rail).Net += m.Amount
	case m.Role == recon.AsRefund:
		d.rail(e.rail).Refunded.Merge(recon.Total{Count: e.count, Amount: m.Amount.Abs()})
	case m.Role == recon.AsFee:
		d.rail(e.rail).Fees.Merge(recon.Total{Count: e.count, Amount: -m.Amount})
	}
}
