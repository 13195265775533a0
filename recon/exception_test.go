package recon_test

import (
	"testing"

	"payrecon/recon"
)

func TestMatched(t *testing.T) {
	sent := sentTransfer()
	checkVerdicts(t, weekLater(), []verdictCase{
		{"accepted and debited", given{sent, acceptedEvent, debit(100_00)}, "matched"},
		{"leading zeros aside", given{sent, event("DrPmt/Acpt", "CrAcctId=02222"), onAccount(debit(100_00), "001111")}, "matched"},
		{"rejected and refunded", given{sent, rejectedEvent, debit(100_00), credit(100_00)}, "matched"},
		{"rejected and never posted", given{sent, rejectedEvent}, "matched"},
		{"cancelled", given{transfer(cancelOrder)}, "matched"},
		{"cancelled, with a debit that was undone", given{transfer(cancelOrder), naming(debit(100_00), "", "req-1"), naming(credit(100_00), "", "req-1")}, "matched"},
		{"inbound and credited", given{inboundEvent, onAccount(credit(100_00), "2222")}, "matched"},
	})
}

func TestExceptionTypes(t *testing.T) {
	sent, paid := sentTransfer(), debit(100_00)
	secondPayment := event("DrPmt/Acpt", "X-Request-ID=req-1", "PmtHubTrakId=trk-2")
	checkVerdicts(t, weekLater(), []verdictCase{
		{"ids that name two transfers", given{sent, acceptedEvent, paid, transferNo(2, cancelOrder), event("DrPmt/Rej", "X-Request-ID=req-2")}, "matched matched id_conflict"},
		{"such an event ties nothing", given{sent, transferNo(2, cancelOrder), event("DrPmt/Acpt", "X-Request-ID=req-2"), paid}, "outcome_unknown matched id_conflict posting_without_payment"},
		{"event without a unique id", given{sent, acceptedEvent, paid, event("DrPmt/Rej", "EventUniqueId=")}, "matched held_event"},
		{"held, but in a held event", given{transfer(heldLate), event("DrPmt/Acpt", "EventUniqueId=", "X-Request-ID=req-1")}, "outcome_unknown+not_sent held_event"},
		{"refused, but in an event whose ids conflict", given{sent, acceptedEvent, paid, transferNo(2, posted, answered(422, "70008")), event("DrPmt/Acpt", "X-Request-ID=req-2")}, "matched outcome_unknown+not_sent id_conflict"},
		{"accepted and rejected", given{sent, acceptedEvent, rejectedEvent, paid}, "outcome_conflict"},
		{"inbound and outbound", given{inboundEvent, event("DrPmt/Acpt", "EventTimeDt=2026-06-02T16:00:00")}, "outcome_conflict"},

		{"two track ids accepted", given{sent, acceptedEvent, secondPayment, paid}, "duplicate_payment"},
		{"a changed track id", given{sentTransfer(renamed("trk-1", "trk-2")), acceptedEvent, secondPayment, paid}, "matched"},
		{"a track id that changed twice", given{sentTransfer(renamed("trk-1", "trk-2"), renamed("trk-1", "trk-3")), acceptedEvent, paid}, "matched"},

		{"settled by hand", given{sentTransfer(settledAs(recon.Accepted)), naming(paid, "", "trk-1")}, "settled_by_hand"},
		{"settled, then confirmed", given{sentTransfer(settledAs(recon.Accepted)), acceptedEvent, paid}, "matched"},
		{"settled as failed, then rejected", given{sentTransfer(settledAs(recon.Failed)), rejectedEvent}, "matched"},

		{"unknown code beside a known one", given{sent, acceptedEvent, event("DrPmt/Hold"), paid}, "unknown_status"},
		{"unknown code, then a lookup", given{sentTransfer(foundAs("Accepted")), acceptedEvent, event("DrPmt/Hold"), paid}, "matched"},
		{"pending", given{sent}, "outcome_unknown"},
		{"in doubt", given{transfer(posted, timedOut)}, "outcome_unknown"},
		{"nobody asked for it", given{acceptedEvent, paid}, "event_without_request"},

		{"two debits", given{sent, acceptedEvent, paid, paid}, "duplicate_posting"},
		{"two refunds", given{sent, rejectedEvent, paid, credit(100_00), credit(100_00)}, "unexpected_posting"},
		{"accepted, yet reversed", given{sent, acceptedEvent, paid, credit(100_00)}, "unexpected_posting"},
		{"refund without a debit", given{sent, rejectedEvent, credit(100_00)}, "unexpected_posting"},
		{"cancelled, yet debited", given{transfer(cancelOrder), naming(paid, "", "req-1")}, "unexpected_posting"},
		{"queued, yet debited", given{transfer(), naming(paid, "", "req-1")}, "unexpected_posting"},

		{"posting of another amount", given{sent, acceptedEvent, debit(100_01)}, "amount_mismatch"},
		{"event of another amount", given{sent, event("DrPmt/Acpt", "XferAmt=99.99"), paid}, "amount_mismatch"},
		{"event of zero", given{sent, event("DrPmt/Acpt", "XferAmt=0.00"), paid}, "amount_mismatch"},
		{"lookup of another amount", given{sentTransfer(foundWith(recon.Details{Amount: 1})), acceptedEvent, paid}, "amount_mismatch"},
		{"short refund", given{sent, rejectedEvent, paid, credit(99_00)}, "amount_mismatch"},
		{"inbound of no stated amount", given{event("CrPmt/Acpt", "XferAmt="), onAccount(credit(5), "2222")}, "amount_mismatch"},

		{"posted to another account", given{sent, acceptedEvent, onAccount(paid, "9")}, "account_mismatch"},
		{"refunded to another account", given{sent, rejectedEvent, paid, onAccount(credit(100_00), "9")}, "account_mismatch"},
		{"event with another debtor", given{sent, event("DrPmt/Acpt", "DrAcctId=9"), paid}, "account_mismatch"},
		{"lookup with another creditor", given{sentTransfer(foundWith(recon.Details{CreditorAccount: "9"})), acceptedEvent, paid}, "account_mismatch"},
		{"inbound credited to the debtor", given{inboundEvent, credit(100_00)}, "account_mismatch"},

		{"not refunded", given{sent, rejectedEvent, paid}, "missing_reversal"},
		{"not debited", given{sent, acceptedEvent}, "missing_posting"},
		{"inbound not credited", given{inboundEvent}, "missing_posting"},
		{"only a lookup knows", given{sentTransfer(foundAs("Accepted")), naming(paid, "", "trk-1")}, "missing_event"},
		{"stray posting", given{paid}, "posting_without_payment"},

		{"refused", given{transfer(posted, answered(422, "70008"))}, "not_sent"},
		{"held", given{transfer(heldLate)}, "not_sent"},
		{"not admitted", given{recon.Rejection{Origin: "7", StagedAt: noon}}, "not_sent"},
	})
}

func TestFirstExceptionGivesTheTypeAndOthersAreListed(t *testing.T) {
	sent, paid := sentTransfer(), debit(100_00)
	secondPayment := event("DrPmt/Acpt", "X-Request-ID=req-1", "PmtHubTrakId=trk-2")
	checkVerdicts(t, weekLater(), []verdictCase{
		{
			"everything at once",
			given{sentTransfer(settledAs(recon.Failed)), acceptedEvent, secondPayment, event("DrPmt/Hold"), paid, onAccount(debit(1), "9")},
			"outcome_conflict+duplicate_payment+settled_by_hand+unknown_status+amount_mismatch+account_mismatch",
		},
		{"unknown code and no outcome", given{sent, event("DrPmt/Hold")}, "unknown_status+outcome_unknown"},
		{"inbound with other codes", given{event("DrPmt/Acpt", "OriginalTxnDirection=Inbound")}, "unknown_status+outcome_unknown"},
		{"unclaimed and pending", given{event("CrPmt/Retry")}, "outcome_unknown+event_without_request"},
		{"unclaimed and not posted", given{acceptedEvent}, "event_without_request+missing_posting"},
		{"debited twice and reversed", given{sent, acceptedEvent, paid, paid, credit(1)}, "amount_mismatch"},
		{"neither posting nor event", given{sentTransfer(foundAs("Accepted"))}, "missing_posting+missing_event"},
		{"neither refund nor event", given{sentTransfer(foundAs("Failed")), naming(paid, "", "trk-1")}, "missing_reversal+missing_event"},
		{"held, yet debited", given{transfer(heldLate), naming(paid, "", "req-1")}, "unexpected_posting+not_sent"},
	})
}

func TestFees(t *testing.T) {
	sent, paid := withFee(sentTransfer(), 50), debit(100_00)
	checkVerdicts(t, weekLater(), []verdictCase{
		{"as a second debit", given{sent, acceptedEvent, paid, debit(50)}, "matched"},
		{"added to the debit", given{sent, acceptedEvent, debit(100_50)}, "matched"},
		{"not charged", given{sent, acceptedEvent, paid}, "matched"},
		{"stated by an event", given{sentTransfer(), event("DrPmt/Acpt", "TransferFee=0.50"), debit(100_50)}, "matched"},
		{"stated by a lookup", given{sentTransfer(foundWith(recon.Details{Fee: 50})), acceptedEvent, debit(100_50)}, "matched"},
		{"stated by nobody", given{sentTransfer(), acceptedEvent, debit(100_50)}, "amount_mismatch"},
		{"as large as the payment", given{sentTransfer(), event("DrPmt/Acpt", "TransferFee=100"), paid}, "matched"},
		{"a cent off", given{sent, acceptedEvent, debit(100_51)}, "amount_mismatch"},
		{"both added and separate", given{sent, acceptedEvent, debit(100_50), debit(50)}, "amount_mismatch"},
		{"charged twice", given{sent, acceptedEvent, paid, debit(50), debit(50)}, "amount_mismatch"},
		{"posted without its payment", given{sent, acceptedEvent, debit(50)}, "amount_mismatch"},
		{"refunded on an accepted payment", given{sent, acceptedEvent, paid, debit(50), credit(50)}, "matched"},
		{"refunded with a rejected payment", given{sent, rejectedEvent, paid, debit(50), credit(100_50)}, "matched"},
		{"kept on a rejected payment", given{sent, rejectedEvent, debit(100_50), credit(100_00)}, "missing_reversal"},
		{"refunded as a smaller fee", given{sent, event("DrPmt/Rej", "TransferFee=0.70"), debit(100_70), credit(100_50)}, "amount_mismatch"},
		{"refunded alone", given{sent, rejectedEvent, credit(50)}, "unexpected_posting"},
		{"refunded but never charged", given{sent, rejectedEvent, paid, credit(100_50)}, "unexpected_posting"},
		{"on an inbound payment", given{event("CrPmt/Acpt", "TransferFee=0.50"), onAccount(credit(100_50), "2222")}, "amount_mismatch"},
	})
}
