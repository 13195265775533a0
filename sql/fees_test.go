package sql_test

import (
	"testing"

	"payrecon/recon"
	"payrecon/recon/report"
)

func TestStatedFeesAreTheSameWhenRoutinePaymentsAreOnlyCounted(t *testing.T) {
	t.Parallel()
	b := newBank(t).with(func(r *recon.Rules) { r.Match.FeeCodes, r.Match.MaxFee = []string{"640"}, 500_00 })
	withFee := debit(3)
	withFee.Amount -= 25
	b.post(debit(1), debit(2), withFee, recon.Posting{Date: tuesday + 1, Account: "1111", Amount: -50, Code: "640"})
	for n := 1; n <= 3; n++ {
		b.send(n)
		b.hear(accepted(n, "TransferFee=0.25"))
	}
	for _, b.onlyCountsMatched = range []bool{true, false} {
		rep := b.report(week)
		equal(t, "fees", rep.Fees, []report.MonthFees{{Range: week, Stated: recon.Total{Count: 3, Amount: 75}, Collected: recon.Total{Count: 2, Amount: 75}}})
		equal(t, "proof", rep.Proof, report.Proof{NetworkNet: -300_00, LedgerNet: -300_75, Bridge: recon.Bridge{Fees: 75}})
	}
}
