package report

import "payrecon/recon"

// MonthFees sets the fees that events stated beside those that the ledger collected, over the days
// of one calendar month that are in the range.
type MonthFees struct {
	recon.Range
	// Stated are those of accepted payments, by the rail's own date.
	Stated recon.Total `json:"stated"`
	// Collected are those charged less those refunded, by post date, with a payment or apart from any.
	Collected recon.Total `json:"collected"`
}

// feesByMonth leaves out the months that have none.
func feesByMonth(days []Day) (months []MonthFees) {
	var month MonthFees
	for i, day := range days {
		month.Range = month.Including(day.Date)
		month.Stated.Merge(day.StatedFees)
		for _, rail := range day.Rails {
			month.Collected.Merge(rail.Fees)
		}
		if i+1 < len(days) && days[i+1].Date.Month() == day.Date.Month() {
			continue
		}
		if month.Stated.Count+month.Collected.Count > 0 {
			months = append(months, month)
		}
		month = MonthFees{}
	}
	return months
}

func (t *Tally) stateFees(fee recon.Cents, settled recon.Date, payments int) {
	if day := t.day(settled); day != nil && fee != 0 {
		day.StatedFees.Merge(recon.Total{Count: payments, Amount: fee * recon.Cents(payments)})
	}
}

// Funding is postings that move the bank's own money to or from a network. Its two sides are
// unsigned and apart, so that a drawdown does not hide a prefunding.
type Funding struct {
	Debits  recon.Total `json:"debits"`
	Credits recon.Total `json:"credits"`
}

// leaveOut takes an item that is no payment's out of the ledger's net, and counts it apart.
func (t *Tally) leaveOut(v *recon.Verdict) {
	for _, p := range v.Postings {
		day, funding := t.day(p.Date), &t.report.UncheckedFunding
		if day == nil {
			continue
		}
		day.Proof.LedgerNet -= p.Amount
		switch {
		case v.State == recon.OtherCode:
			t.report.Inputs.OtherCodes.Add(p.Amount)
		case v.Crosscheck(recon.OnRecord) != nil:
		case p.Amount < 0:
			funding.Debits.Add(-p.Amount)
		default:
			funding.Credits.Add(p.Amount)
		}
	}
}
