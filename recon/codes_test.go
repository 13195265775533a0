package recon_test

import (
	"strings"
	"testing"

	"payrecon/recon"
	"payrecon/recon/report"
)

func withFeeAndFundingCodes(transactionCodes ...string) recon.Judge {
	j := weekLater()
	match := &j.Rules.Match
	match.TransactionCodes, match.FeeCodes, match.FundingCodes, match.MaxFee = transactionCodes, []string{"640"}, []string{"700", "000"}, 500_00
	return j
}

func untiedUnder(code string, amount recon.Cents) recon.Posting {
	return coded(naming(credit(amount), "", ""), code)
}

func TestFeesAndFundingAreKnownByTheirCodes(t *testing.T) {
	for _, j := range []recon.Judge{withFeeAndFundingCodes(), withFeeAndFundingCodes("183")} {
		checkVerdicts(t, j, []verdictCase{
			{"a fee", given{untiedUnder("0640", -500_00)}, "matched"},
			{"its refund", given{untiedUnder("640", 10_00)}, "matched"},
			{"too large a fee", given{untiedUnder("640", -500_01)}, "posting_without_payment"},
			{"too large a refund", given{untiedUnder("640", 500_01)}, "posting_without_payment"},
			{"funding", given{untiedUnder("700", -250_000_00)}, "funding"},
			{"no code is not a code of zeros", given{untiedUnder("", -1_00)}, "posting_without_payment"},
			{"a tied posting is its payment's", given{sentTransfer(), acceptedEvent, coded(debit(100_00), "700")}, "matched"},
		})
		v := j.Verdict(given{untiedUnder("640", -500_01)}.item())
		equal(t, "the limit is named", strings.Contains(v.Reason, "above ledger.max_fee, $500.00"), true)
		equal(t, "nobody is sent to look for its payment", strings.HasPrefix(j.Line(&v).Advice, "Check the charge"), true)
	}
}

func TestFeesAreInTheProofAndFundingIsNot(t *testing.T) {
	lastOfMay := on("2026-05-31")
	rep := reportOn(withFeeAndFundingCodes("183"), recon.Range{lastOfMay - 2, tuesday}, given{
		sentTransfer(), event("DrPmt/Acpt", "TransferFee=0.25"), debit(100_00),
		dated(untiedUnder("640", -10_14), lastOfMay-2), untiedUnder("640", -20),
		untiedUnder("700", -250_000_00), untiedUnder("700", 250_000_00), untiedUnder("700", -5_00), dated(untiedUnder("700", -7_00), tuesday+1),
	}.facts())
	equal(t, "proof", rep.Proof, report.Proof{NetworkNet: -100_00, LedgerNet: -110_34, Bridge: recon.Bridge{Fees: 10_34}})
	equal(t, "funding", rep.UncheckedFunding, report.Funding{Debits: recon.Total{2, 250_005_00}, Credits: recon.Total{1, 250_000_00}})
	equal(t, "fees", rep.Fees, []report.MonthFees{
		{Range: recon.Range{lastOfMay - 2, lastOfMay}, Collected: recon.Total{1, 10_14}},
		{Range: recon.Range{lastOfMay + 1, tuesday}, Stated: recon.Total{1, 25}, Collected: recon.Total{1, 20}},
	})
	equal(t, "outstanding", rep.Days[len(rep.Days)-1].Outstanding.Closing, recon.Total{})
	equal(t, "clean", rep.Clean(), true)
}

func TestAListThatAnEarlierReleaseDidNotRecordRemovesExceptions(t *testing.T) {
	j, facts := withFeeAndFundingCodes(), given{untiedUnder("640", -10_00)}
	change := must(j.Rules.ChangeSince([]recon.Setting{{"match.posting_lag_days", "1"}}))
	id := j.Rules.Institution.ExceptionID(facts.item().Key)
	itemsUnder := func(rules recon.Rules) []*recon.Item { return rules.Group(facts.facts()) }
	equal(t, "removed", change.Removed(j, []recon.ExceptionID{id}, itemsUnder), map[recon.ExceptionID]string{id: "ledger.fee_codes"})
}
