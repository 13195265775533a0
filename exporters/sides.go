package exporters

import "payrecon/recon"

// ofRequest, ofNetwork and ofLedger read a value from one side of a line. It is the zero value,
// which is written as nothing, when that side knows nothing of the item.

func ofRequest[V any](read func(*recon.RequestSide) V) func(*recon.Line) V {
	return func(l *recon.Line) V { return ifKnown(l.Request, read) }
}

func ofNetwork[V any](read func(*recon.NetworkSide) V) func(*recon.Line) V {
	return func(l *recon.Line) V { return ifKnown(l.Network, read) }
}

func ofLedger[V any](read func(*recon.LedgerSide) V) func(*recon.Line) V {
	return func(l *recon.Line) V { return ifKnown(l.Ledger, read) }
}

func ofProposal[V any](read func(*recon.Proposal) V) func(*recon.Line) V {
	return func(l *recon.Line) V { return ifKnown(l.Proposal, read) }
}

func ifKnown[Side, V any](side *Side, read func(*Side) V) (value V) {
	if side != nil {
		value = read(side)
	}
	return value
}
