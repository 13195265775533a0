package recon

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

// prove enters a movement of an item in some state, and returns its part in the bridge.
func (p *Proof) prove(m movement, state State) (part Bridge) {
	p.NetworkNet += m.on(onNetwork)
	switch {
	case state == Exception:
		part.Exceptions = m.difference()
	case state == Explained:
		part.Explained = m.difference()
	case m.role == asFee && state != BeforeStart:
		part.Fees = m.difference()
	default:
		part.Timing = m.difference()
	}
	p.add(part)
	return part
}
