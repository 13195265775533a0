package recon

import (
	"fmt"
	"testing"
)

func TestPostingTies(t *testing.T) {
	const guid = "0a1b2c3d-0000-4000-8000-0123456789ab"
	second := transferNo(2, posted, takenAs("TRK2X"), foundWith(Details{ReceiptID: "shared-1", ReversalReceiptID: "rcpt-9"}))
	second.RequestID = guid
	payments := given{sentTransfer(foundWith(Details{ReceiptID: "shared-1"})), acceptedEvent, second}
	payments = append(payments, transferNo(3, posted, takenAs("ref_one")), transferNo(4, posted, takenAs("123")))
	byReference := func(reference string) Posting {
		p := debit(100_00).naming("", "")
		p.Reference = reference
		return p
	}
	for _, c := range []struct {
		name    string
		posting Posting
		want    string
	}{
		{"receipt", debit(100_00), "PAY-1 by receipt id"},
		{"reversal receipt, in another case", credit(100_00).naming("RCPT-9", ""), "PAY-2 by receipt id"},
		{"receipt beats text", debit(100_00).naming("rcpt-1", "TRK2X"), "PAY-1 by receipt id"},
		{"track id as the reference", byReference("trk-1"), "PAY-1 by track id"},
		{"track id within the reference", byReference("RTP trk-1"), "PAY-1 by track id"},
		{"track id of any form as the reference", byReference("REF_ONE"), "PAY-3 by track id"},
		{"small number in the description", debit(100_00).naming("", "invoice 123"), "untied"},
		{"track id in the description", debit(100_00).naming("other", "RTP-TRK2X/sent"), "PAY-2 by track id"},
		{"request id run into other words", debit(100_00).naming("", "REF"+guid+"X"), "PAY-2 by request id"},
		{"both ids of one payment", debit(100_00).naming("", guid+" TRK2X"), "PAY-2 by track id"},
		{"part of a longer id", debit(100_00).naming("", "TRK2X7"), "untied"},
		{"text that names two payments", debit(100_00).naming("", "trk-1 "+guid), "untied"},
		{"receipt that names two payments", debit(100_00).naming("shared-1", "trk-1"), "untied"},
		{"only the same account and amount", debit(100_00).naming("", ""), "untied"},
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
