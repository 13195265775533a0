package recon

import "cmp"

// Proof bridges the network's net to the ledger's, with money out negative:
//
//	NetworkNet - LedgerNet = Fees + Timing + Exceptions + Explained + Unexplained
type Proof struct {
	NetworkNet Cents `json:"network_net"`
	// LedgerNet is summed straight from the postings, so a posting that the match lost or
	// counted twice shows as Unexplained.
	LedgerNet Cents `json:"ledger_net"`
	Bridge
	Unexplained Cents `json:"unexplained"`
}

// Bridge says where a difference between network and ledger comes from.
type Bridge struct {
	Fees       Cents `json:"fees"`
	Timing     Cents `json:"timing"`
	Exceptions Cents `json:"exceptions"`
	Explained  Cents `json:"explained"`
}

// Total is the whole difference.
func (b Bridge) Total() Cents { return b.Fees + b.Timing + b.Exceptions + b.Explained }

func (b *Bridge) add(other Bridge) {
	b.Fees += other.Fees
	b.Timing += other.Timing
	b.Exceptions += other.Exceptions
	b.Explained += other.Explained
}

func (p *Proof) close() { p.Unexplained = p.NetworkNet - p.LedgerNet - p.Total() }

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
		moved[i] = movement{r.railDate(it.rail(), accepted.at), it.sign() * amount}
	}
	return moved
}

// differences calls visit with each of the item's dated contributions to the bridge.
func (v *Verdict) differences(settlements []movement, visit func(Date, Bridge)) {
	under := func(amount Cents) Bridge {
		switch v.State {
		case Exception:
			return Bridge{Exceptions: amount}
		case Explained:
			return Bridge{Explained: amount}
		default:
			return Bridge{Timing: amount}
		}
	}
	for _, settled := range settlements {
		visit(settled.date, under(settled.amount))
	}
	for _, p := range v.Postings {
		visit(p.Date, under(-p.Amount))
	}
	if v.State == Matched || v.State == Waiting {
		for _, fee := range v.ledger.fees {
			visit(fee.date, Bridge{Fees: -fee.amount, Timing: fee.amount})
		}
	}
}
