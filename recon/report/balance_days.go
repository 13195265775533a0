package report

import (
	"slices"

	"payrecon/recon"
)

// BalanceDay is what one version says of a rail's balance on a day.
type BalanceDay struct {
	recon.RailDate
	// Balance is nil if the day was not put to the proof, and Why then says why.
	Balance *Balance
	Why     string
	// Needless is set if the day has no proof and needs none.
	Needless bool
}

// BalanceOn takes one of the report's days. The zero report stands for a day that none gives.
func (r Report) BalanceOn(at recon.RailDate) BalanceDay {
	day := BalanceDay{RailDate: at}
	proved := slices.IndexFunc(r.Balances, func(b Balance) bool { return b.Date == at.Date && b.Rail == at.Rail })
	gap := slices.IndexFunc(r.BalanceGaps, func(g BalanceGap) bool { return g.Rail == at.Rail && slices.Contains(g.Days, at.Date) })
	switch {
	case r.Version == 0:
		day.Why = "no report has been issued yet"
	case proved >= 0:
		day.Balance = &r.Balances[proved]
	case gap >= 0:
		day.Why = r.BalanceGaps[gap].Why()
	case slices.ContainsFunc(r.Days, func(d Day) bool { return d.Date == at.Date && !d.BusinessDay }):
		day.Why, day.Needless = "the core does not post then, so no proof is needed", true
	default:
		day.Why = "the report says nothing of any balance: rerun it"
	}
	return day
}
