package recon_test

import (
	"testing"

	"payrecon/recon"
)

func TestWhatTellsTwoPostingsApart(t *testing.T) {
	on := func(account recon.Account) recon.Posting {
		return recon.Posting{Account: account}.FromClearingAccount()
	}
	for name, c := range map[string]struct {
		a, b    recon.Posting
		repeats bool
	}{
		"only the text":            {recon.Posting{Description: "rent", Code: "1"}, recon.Posting{Description: "RENT MAY"}, true},
		"leading zeros":            {recon.Posting{Account: "0012"}, recon.Posting{Account: "12"}, true},
		"the account":              {recon.Posting{Account: "13"}, recon.Posting{Account: "12"}, false},
		"the day":                  {recon.Posting{Date: 1}, recon.Posting{Date: 2}, false},
		"the side":                 {recon.Posting{Amount: 1}, recon.Posting{Amount: -1}, false},
		"core ids, with a receipt": {recon.Posting{PostingID: "1", ReceiptID: "R1"}, recon.Posting{PostingID: "2", ReceiptID: "R1"}, false},
		"a core id in only one":    {recon.Posting{PostingID: "1"}, recon.Posting{}, true},
		"receipts":                 {recon.Posting{ReceiptID: "R1", Reference: "x"}, recon.Posting{PostingID: "1", ReceiptID: "R2", Reference: "x"}, false},
		"references, one receipt":  {recon.Posting{ReceiptID: "R1", Reference: "x"}, recon.Posting{ReceiptID: "r1", Reference: "y"}, true},
		"references":               {recon.Posting{ReceiptID: "R1", Reference: "x"}, recon.Posting{Reference: "y"}, false},
		"no id that both have":     {recon.Posting{ReceiptID: "R1"}, recon.Posting{Reference: "y"}, true},
		"placeholders":             {recon.Posting{PostingID: "0", ReceiptID: "N/A"}, recon.Posting{PostingID: "1", ReceiptID: "R1"}, true},
		"clearing accounts":        {on("110"), on("120"), false},
		"the account's column":     {on("110"), on(""), true},
		"that column, with one id": {recon.Posting{Account: "110", PostingID: "7"}.FromClearingAccount(), recon.Posting{PostingID: "7"}, true},
		"that column, and the id":  {recon.Posting{Account: "110", PostingID: "7"}.FromClearingAccount(), recon.Posting{PostingID: "8"}, false},
		"that column, and receipt": {recon.Posting{Account: "110", ReceiptID: "R1"}.FromClearingAccount(), recon.Posting{ReceiptID: "R2"}, false},
		"one clearing account":     {on("110"), recon.Posting{Account: "0110", PostingID: "7"}.FromClearingAccount(), true},
	} {
		for _, pair := range [][2]*recon.Posting{{&c.a, &c.b}, {&c.b, &c.a}} {
			var index recon.PostingIndex[string]
			index.Add(pair[0], "earlier")
			if got := index.Repeated(pair[1]); (len(got) > 0) != c.repeats {
				t.Errorf("differing in %s, it repeats %q", name, got)
			}
		}
	}
}
