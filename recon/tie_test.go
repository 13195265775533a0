package recon_test

import (
	"fmt"
	"testing"

	"payrecon/recon"
)

func TestPostingTies(t *testing.T) {
	const guid = "0a1b2c3d-0000-4000-8000-0123456789ab"
	second := transferNo(2, posted, takenAs("TRK2X"), foundWith(recon.Details{ReceiptID: "shared-1", ReversalReceiptID: "rcpt-9"}))
	second.RequestID = guid
	payments := given{sentTransfer(foundWith(recon.Details{ReceiptID: "shared-1"})), acceptedEvent, second}
	payments = append(payments, transferNo(3, posted, takenAs("ref_one")), transferNo(4, posted, takenAs("123")))
	byReference := func(reference string) recon.Posting {
		p := naming(debit(100_00), "", "")
		p.Reference = reference
		return p
	}
	for _, c := range []struct {
		name    string
		posting recon.Posting
		want    string
	}{
		{"receipt", debit(100_00), "PAY-1 by receipt id"},
		{"reversal receipt, in another case", naming(credit(100_00), "RCPT-9", ""), "PAY-2 by receipt id"},
		{"receipt beats text", naming(debit(100_00), "rcpt-1", "TRK2X"), "PAY-1 by receipt id"},
		{"track id as the reference", byReference("trk-1"), "PAY-1 by track id"},
		{"track id within the reference", byReference("RTP trk-1"), "PAY-1 by track id"},
		{"track id of any form as the reference", byReference("REF_ONE"), "PAY-3 by track id"},
		{"small number in the description", naming(debit(100_00), "", "invoice 123"), "untied"},
		{"track id in the description", naming(debit(100_00), "other", "RTP-TRK2X/sent"), "PAY-2 by track id"},
		{"request id run into other words", naming(debit(100_00), "", "REF"+guid+"X"), "PAY-2 by request id"},
		{"both ids of one payment", naming(debit(100_00), "", guid+" TRK2X"), "PAY-2 by track id"},
		{"part of a longer id", naming(debit(100_00), "", "TRK2X7"), "untied"},
		{"text that names two payments", naming(debit(100_00), "", "trk-1 "+guid), "PAY-2 by named among others"},
		{"receipt that names two payments", naming(debit(100_00), "shared-1", "trk-1"), "untied"},
		{"only the same account and amount", naming(debit(100_00), "", ""), "untied"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := "untied"
			for _, it := range append(given{c.posting}, payments...).items() {
				if it.IsPayment() && len(it.Postings) > 0 {
					got = fmt.Sprint(it.BusinessID(), " by ", it.Postings[0].Rule)
				}
			}
			equal(t, "tie", got, c.want)
		})
	}
}
