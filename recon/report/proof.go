package report

import "payrecon/recon"

// Proof bridges the network's net to the ledger's, with money out negative:
//
//	NetworkNet - LedgerNet = Fees + Timing + Exceptions + Explained + Unexplained
type Proof struct {
	NetworkNet recon.Cents `json:"network_net"`
	// LedgerNet is summed straight from the postings, so a posting that the match lost or
	// counted twice shows as Unexplained.
	LedgerNet recon.Cents `json:"ledger_net"`
	recon.Bridge
	Unexplained recon.Cents `json:"unexplained"`
}

func (p *Proof) close() { p.Unexplained = p.NetworkNet - p.LedgerNet - p.Total() }

// prove enters a movement of an item in some state, and returns its part in the bridge.
func (p *Proof) prove(m recon.Movement, state recon.State) (part recon.Bridge) {
	p.NetworkNet += m.On(recon.OnNetwork)
	switch {
	case state == recon.Exception:
		part.Exceptions = m.Difference()
	case state == recon.Explained:
		part.Explained = m.Difference()
	case m.Role == recon.AsFee && state != recon.BeforeStart:
		part.Fees = m.Difference()
	default:
		part.Timing = m.Difference()
	}
	p.Add(part)
	return part
}
