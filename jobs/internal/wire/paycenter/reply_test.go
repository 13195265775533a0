package paycenter

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"payrecon/recon"
)

var (
	pipa, _   = newContract(Config{})
	legacy, _ = newContract(Config{API: recon.Legacy})
)

var readableReplies = map[string]struct {
	status  int
	body    string
	codes   []recon.ErrorCode
	details recon.Details
}{
	"everything": {status: 200, body: `{"CreditTransfer":{"PmtHubTrakId":" T1 ","Status":"Rejected",
		"Debtor":{"AccountNumber":"0012"},"Creditor":{"Account":{"AccountNumber":12345678901234567890}},
		"X":{"Amount":9999999.99,"TransferFee":"0.25","TransactionReceiptId":"R1","ReversalTransactionReceiptId":"R2"}}}`,
		details: recon.Details{
			TrackID: "T1", Status: "Rejected", Amount: 999999999, Fee: 25, ReceiptID: "R1", ReversalReceiptID: "R2",
			DebtorAccount: "0012", CreditorAccount: "12345678901234567890",
		}},
	"shallowest": {status: 200, body: `{"A":{"B":{"Status":"Pending"}},"C":{"Status":"Accepted"}}`, details: recon.Details{Status: "Accepted"}},
	"exact name": {status: 200, body: `{"status":"Accepted","PmtHubTrackId":"T1"}`},
	"nulls":      {status: 200, body: `{"Status":null,"Amount":null,"TransferFee":0,"Details":null,"Old":{"Status":"Pending"}}`},
	"list":       {status: 200, body: "\uFEFF[" + pending + "]", details: recon.Details{TrackID: "T1", Status: "Pending"}},
	"exponents":  {status: 200, body: `{"Amount":1.0E7,"TransferFee":29e-2}`, details: recon.Details{Amount: 1_000_000_000, Fee: 29}},

	"codes":       {status: 400, body: `{"Details":[{"Code":70712},{"Code":"70728"},{"Code":"AC03"},{}],"ResponseCode":70712}`, codes: []recon.ErrorCode{"70712", "70728", "AC03"}},
	"own code":    {status: 404, body: `{"ResponseCode":"70761"}`, codes: []recon.ErrorCode{"70761"}},
	"HTTP code":   {status: 404, body: `{"ResponseCode":404,"Code":70761}`},
	"word":        {status: 404, body: `{"ResponseCode":"NotFound"}`},
	"error's ids": {status: 500, body: pending},
	"duplicate": {status: 409, body: `{"Status":"Failed","Details":[{"Code":70080}],
		"OriginalTransactionDetails":{"PmtHubTrakId":"T0","Status":"Accepted","Amount":1.00,"TransactionReceiptId":"R0"}}`,
		codes: []recon.ErrorCode{"70080"}, details: recon.Details{TrackID: "T0", Status: "Accepted"}},
	"bare duplicate": {status: 409, body: pending},
}

func TestReadReply(t *testing.T) {
	for name, c := range readableReplies {
		got, err := pipa.readReply(c.status, []byte(c.body))
		if diff := cmp.Diff(recon.Reply{Codes: c.codes, Details: c.details}, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestReadReplyNeverGuesses(t *testing.T) {
	var manyCodes strings.Builder
	for code := range maxCodes + 1 {
		fmt.Fprintf(&manyCodes, `{"Code":%d},`, code)
	}
	for member, says := range map[string]string{
		`"Amount":0.001`:                "fraction of a cent",
		`"Amount":1e-3`:                 "fraction of a cent",
		`"Amount":1e99`:                 "too large",
		`"Amount":1e999999999`:          "not an amount",
		`"Amount":-1`:                   "negative",
		`"Amount":0`:                    "zero",
		`"Amount":{"Value":1}`:          "neither text nor a number",
		`"TransferFee":"free"`:          "TransferFee is not an amount",
		`"PmtHubTrakId":"T2"`:           "twice",
		`"Status":"a\u0000b"`:           "control character",
		`"Status":"` + "\xff" + `"`:     "not UTF-8",
		`"Details":[{"Code":"a b"}]`:    "not a code",
		`"Details":[{"Code":12345678}]`: "not a code",
		`"A":1} {"B":2`:                 "not JSON",

		`"Status":"` + strings.Repeat("x", maxTextBytes+1) + `"`:               "bytes long",
		`"Details":[` + manyCodes.String() + `{}]`:                             "over 32 codes",
		`"A":` + strings.Repeat("[", maxDepth) + strings.Repeat("]", maxDepth): "nested",
	} {
		got, err := pipa.readReply(200, []byte(`{"PmtHubTrakId":"T1",`+member+`}`))
		wantError(t, err, says)
		if !cmp.Equal(got, recon.Reply{}) {
			t.Errorf("%s gave %+v", member, got)
		}
	}
}

func FuzzReadReply(f *testing.F) {
	for _, c := range readableReplies {
		f.Add(false, c.status, []byte(c.body))
	}
	f.Add(true, 201, []byte(legacyPending))
	f.Add(true, 404, []byte(legacyError(`"E1"`)))
	f.Fuzz(func(t *testing.T, isLegacy bool, status int, body []byte) {
		c := pipa
		if isLegacy {
			c = legacy
		}
		got, err := c.readReply(status, body)
		if err != nil && !cmp.Equal(got, recon.Reply{}) || got.Amount < 0 || got.Fee < 0 || len(got.Codes) > maxCodes {
			t.Fatalf("got %+v, %v", got, err)
		}
		for _, text := range []string{
			string(got.TrackID), got.Status, string(got.DebtorAccount), string(got.CreditorAccount),
			string(got.ReceiptID), string(got.ReversalReceiptID),
		} {
			if !utf8.ValidString(text) || strings.ContainsRune(text, 0) || len(text) > maxTextBytes {
				t.Fatalf("%q cannot be stored", text)
			}
		}
	})
}
