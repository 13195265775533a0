package exporters

import (
	"testing"

	"payrecon/recon"
	"payrecon/recon/report"
)

func TestTheWorkbookShowsFeesByMonthAndUncheckedFunding(t *testing.T) {
	r := cleanWeek().issue()
	r.report.Fees = []report.MonthFees{{Range: r.report.Range, Stated: recon.Total{Count: 40, Amount: 10_00}, Collected: recon.Total{Count: 1, Amount: 10_14}}}
	r.report.UncheckedFunding.Debits.Add(250_000_00)
	book := r.workbook(t)
	book.wantRun("Settlement", r.report.From.String(), r.report.To.String(), "40", "10.00", "1", "10.14", "-0.14")
	book.wantRun("Summary", "Funding against the network's record", "", "Not checked", "", "The ledger has 1 funding posting that no record of the network's bears out. 1 debit for $250,000.00.")
}

func TestTheSummaryCountsLatePaymentsAndEachStandingRule(t *testing.T) {
	r := cleanWeek().issue()
	r.report.Summary.Late.Add(75_000_00)
	r.report.StandingRules = []report.RuleTotal{{Name: "Rounding", Total: recon.Total{Count: 2, Amount: 30}}}
	book := r.workbook(t)
	book.wantRun("Summary", "Review before signing: no open exceptions, but 1 late payment.")
	book.wantRun("Summary", "Late payments", "1 payment for $75,000.00, which the ledger should hold by now: see the top of the Waiting sheet.")
	book.wantRun("Summary", "Standing rule", "Rounding explains 2 exceptions, for $0.30: see the Explained sheet.")
}
