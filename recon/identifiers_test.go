package recon

import (
	"fmt"
	"testing"
)

// A release that derived other ids would not find the payments of the one before, and would
// make them again.
func TestRequestIDNeverChanges(t *testing.T) {
	equal(t, "request id", Institution{"123456780", "sandbox"}.RequestID("PAY-1"), "7bbc730d-b5c9-4b59-b655-418298744327")
}

func TestRequestIDDependsOnEachPart(t *testing.T) {
	ids := map[RequestID]bool{
		Institution{"123456780", "sandbox"}.RequestID("PAY-1"):    true,
		Institution{"123456780", "sandbox"}.RequestID("PAY-2"):    true,
		Institution{"123456780", "production"}.RequestID("PAY-1"): true,
		Institution{"011000015", "sandbox"}.RequestID("PAY-1"):    true,
		Institution{"123456780", "sandboxP"}.RequestID("AY-1"):    true,
	}
	equal(t, "different ids", len(ids), 5)
}

func TestNilGUIDIsNoRequestID(t *testing.T) {
	equal(t, "request id", ReadRequestID("{00000000-0000-0000-0000-000000000000}"), "")
}

func TestRoutingNumberCheck(t *testing.T) {
	for number, want := range map[RoutingNumber]bool{
		"011000015": true, "123456780": true,
		"011000016": false, "101000015": false, "11000015": false, "000000000": false, "01100001?": false,
	} {
		equal(t, string(number), number.Valid(), want)
	}
}

func TestAccountNeverPrintsWhole(t *testing.T) {
	for account, want := range map[Account]string{"12345678": "****5678", "001234": "****234", "7": "****", "": ""} {
		equal(t, "printed", fmt.Sprint(account), want)
	}
}
