package exporters

import "payrecon/recon"

// Each of these reads a value from one part of a line. It is the zero value, which is written as
// nothing, when the line lacks that part.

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

func ofRestatement[V any](read func(*recon.Restatement) V) func(*recon.Line) V {
	return func(l *recon.Line) V { return ifKnown(l.Restated, read) }
}

func ifKnown[Side, V any](side *Side, read func(*Side) V) (value V) {
	if side != nil {
		value = read(side)
	}
	return value
}
