package report

import (
	"fmt"

	"payrecon/recon"
)

// Balance proves one rail's closing balance on one day:
//
//	Network - Books = Reconciling + Difference
type Balance struct {
	Date        recon.Date  `json:"date"`
	Rail        recon.Rail  `json:"rail"`
	Network     recon.Cents `json:"network"`
	Books       recon.Cents `json:"books"`
	Reconciling recon.Cents `json:"reconciling"`
	Difference  recon.Cents `json:"difference"`
	// Groups add up to Reconciling. There is one for each kind that has items, in the order of [recon.ReconcilingKinds].
	Groups []ReconcilingGroup `json:"by_kind,omitzero"`
	// Items add up to Reconciling too. They are in order of kind, and then of date.
	Items []recon.ReconcilingItem `json:"items,omitzero"`
	// NoRail may be either rail's. They reconcile nothing until two people give them one.
	NoRail []recon.ReconcilingItem `json:"no_rail,omitempty"`
}

// ReconcilingGroup is the count and net of a day's reconciling items of one kind.
type ReconcilingGroup struct {
	Kind recon.ReconcilingKind `json:"kind"`
	recon.Total
}

// Proved reports whether the reconciling items account for every cent.
func (b Balance) Proved() bool { return b.Difference == 0 }

// Group is zero for a kind without items.
func (b Balance) Group(kind recon.ReconcilingKind) recon.Total {
	for _, group := range b.Groups {
		if group.Kind == kind {
			return group.Total
		}
	}
	return recon.Total{}
}

// LastBalance is the rail's on the latest day that has one, or nil.
func (r Report) LastBalance(rail recon.Rail) (last *Balance) {
	for i := range r.Balances {
		if r.Balances[i].Rail == rail {
			last = &r.Balances[i]
		}
	}
	return last
}

// BalanceGap is some days of a report on which one rail's balance could not be put to the proof, for one cause.
// A day on which the core does not post needs no proof.
type BalanceGap struct {
	Rail  recon.Rail   `json:"rail"`
	Cause GapCause     `json:"cause"`
	Days  []recon.Date `json:"days"`
}

// GapCause is the first thing that a day lacks.
type GapCause string

// The causes.
const (
	NoRecord         GapCause = "no_record"
	NoClosingBalance GapCause = "no_closing_balance"
	NoBookBalance    GapCause = "no_book_balance"
	LedgerNotCovered GapCause = "ledger_not_covered"
	BeforeStartDate  GapCause = "before_start_date"
)

// Why words the cause as a clause.
func (g BalanceGap) Why() string {
	switch {
	case g.Cause == NoRecord:
		return "no record of the network's is loaded"
	case g.Cause == NoClosingBalance && g.Rail == recon.FedNow:
		return "FedNow's own reports give no closing balance"
	case g.Cause == NoClosingBalance:
		return "the network's record gives no closing balance"
	case g.Cause == NoBookBalance:
		return "the books' balance is not loaded"
	case g.Cause == LedgerNotCovered:
		return "the ledger is not all in"
	default:
		return "nothing before match.start_date is judged"
	}
}

func (g BalanceGap) String() string {
	days := recon.Days{}
	for _, day := range g.Days {
		days[day] = true
	}
	return fmt.Sprintf("The %s balance is not proved for %s: %s.", g.Rail, days, g.Why())
}
