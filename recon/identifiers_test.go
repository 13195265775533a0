package recon_test

import (
	"fmt"
	"testing"

	"payrecon/recon"
)

// A release that derived other ids would not find the payments of the one before, and would
// make them again.
func TestRequestIDNeverChanges(t *testing.T) {
	equal(t, "request id", recon.Institution{"123456780", "sandbox"}.RequestID("PAY-1"), "7bbc730d-b5c9-4b59-b655-418298744327")
}

// These are stored, and compared with what a later release derives. Other values would hold every
// event that comes again, double every posting, and reopen every explanation.
func TestStoredIdentitiesNeverChange(t *testing.T) {
	posting, numbered := coded(naming(debit(100_00), "rcpt-1", "RTP"), "183"), debit(100_00)
	posting.Reference, numbered.PostingID = "trk-1", "7"
	j := weekLater()
	open := j.Verdict(given{sentTransfer(), event("DrPmt/Acpt", "CrAcctId=9"), onAccount(debit(90_00), "7")}.item())
	equal(t, "event", acceptedEvent.Digest.String(), "0eb801547a3e71cf8985fd93d401e16d")
	equal(t, "payment", testPayment().ContentDigest().String(), "d7ba04c6ab5e0411c4e3fc7d04e4b846")
	equal(t, "posting", given{posting}.item().Key, "posting:39147437faa9e926d121910eb27831f8:1")
	equal(t, "posting with an id", given{numbered}.item().Key, "posting:8e8bf0ff7ffb86f239686c4b63166bfd:1")
	equal(t, "exception", j.Line(&open).ID, "XBA687E4E4317F50B")
	equal(t, "finding", open.Fingerprint().String(), "516f1c2ea75d3b9f9b4dc965c1aa5557")
}

func TestRequestIDDependsOnEachPart(t *testing.T) {
	ids := map[recon.RequestID]bool{
		recon.Institution{"123456780", "sandbox"}.RequestID("PAY-1"):    true,
		recon.Institution{"123456780", "sandbox"}.RequestID("PAY-2"):    true,
		recon.Institution{"123456780", "production"}.RequestID("PAY-1"): true,
		recon.Institution{"011000015", "sandbox"}.RequestID("PAY-1"):    true,
		recon.Institution{"123456780", "sandboxP"}.RequestID("AY-1"):    true,
	}
	equal(t, "different ids", len(ids), 5)
}

func TestNilGUIDIsNoRequestID(t *testing.T) {
	equal(t, "request id", recon.ReadRequestID("{00000000-0000-0000-0000-000000000000}"), "")
}

func TestRoutingNumberCheck(t *testing.T) {
	for number, want := range map[recon.RoutingNumber]bool{
		"011000015": true, "123456780": true,
		"011000016": false, "101000015": false, "11000015": false, "000000000": false, "01100001?": false,
	} {
		equal(t, string(number), number.Valid(), want)
	}
}

func TestAccountNeverPrintsWhole(t *testing.T) {
	for account, want := range map[recon.Account]string{"12345678": "****5678", "001234": "****234", "7": "****", "": ""} {
		equal(t, "printed", fmt.Sprint(account), want)
	}
}
