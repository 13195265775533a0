package report

import (
	"payrecon/recon"
)

// Rail is zero if the day has no figures for it.
func (d Day) Rail(rail recon.Rail) RailDay {
	for _, figures := range d.Rails {
		if figures.Rail == rail {
			return figures
		}
	}
	return RailDay{Rail: rail}
}

// TotalsDiffer reports a statement_difference, open or explained, or what the first release showed in place of one.
func (r RailDay) TotalsDiffer() bool {
	if r.Record != nil {
		return r.Record.Differs
	}
	return r.DiffersFromStatement()
}

// FundingInTotals is the part of the record's sent and received that is known to be no payment.
func (r RailDay) FundingInTotals() (sent, received recon.Total) {
	if r.Statement == nil || !r.Statement.WithFunding || r.Record == nil {
		return sent, received
	}
	return r.Record.FundingOut, r.Record.FundingIn
}

// LessRecord is our totals less the record's payments. The day must have the record's totals.
func (r RailDay) LessRecord() (sent, received recon.Total) {
	sent, received = r.FundingInTotals()
	return sent.Plus(r.Sent).Minus(r.Statement.Sent), received.Plus(r.Received).Minus(r.Statement.Received)
}

// AgainstRecord says how the day stands against the network's record, in a few words that claim no more than was seen.
func (r RailDay) AgainstRecord() (words string, result CheckResult) {
	var sent, received recon.Total
	if r.Statement != nil {
		sent, received = r.LessRecord()
	}
	equal := sent == recon.Total{} && received == recon.Total{}
	switch {
	case r.Statement == nil && r.Ties == nil:
		return "No record", NotChecked
	case r.TotalsDiffer():
		return "Totals differ", Differs
	case r.Ties == nil && equal:
		return "Totals agree", Agrees
	case r.Ties == nil:
		return "Totals differ, for known causes", DifferencesExplained
	case Untied(*r.Ties) > 0:
		return some(Untied(*r.Ties), "item", " not tied"), Differs
	case !equal || r.Ties.Entries != r.Sent.Count+r.Received.Count:
		return "Items differ", Differs
	default:
		return "All items tied", Agrees
	}
}

// TiesOn adds up a rail's ties over the days that have its items. It is nil if none has.
func TiesOn(days []Day, rail recon.Rail) (sum *recon.RecordTies) {
	for _, day := range days {
		ties := day.Rail(rail).Ties
		if ties == nil {
			continue
		}
		if sum == nil {
			sum = &recon.RecordTies{ByID: map[recon.PaymentIDKind]int{}}
		}
		sum.Entries, sum.ByAmount = sum.Entries+ties.Entries, sum.ByAmount+ties.ByAmount
		for kind, n := range ties.ByID {
			sum.ByID[kind] += n
		}
	}
	return sum
}

// Untied counts the entries that no rule tied.
func Untied(t recon.RecordTies) int {
	left := t.Entries - t.ByAmount
	for _, tied := range t.ByID {
		left -= tied
	}
	return left
}
