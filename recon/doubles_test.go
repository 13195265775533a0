package recon

import "testing"

func TestWhatTellsTwoPostingsApart(t *testing.T) {
	on := func(account Account) Posting { return Posting{Account: account}.FromClearingAccount() }
	for name, c := range map[string]struct {
		a, b    Posting
		repeats bool
	}{
		"only the text":            {Posting{Description: "rent", Code: "1"}, Posting{Description: "RENT MAY"}, true},
		"leading zeros":            {Posting{Account: "0012"}, Posting{Account: "12"}, true},
		"the account":              {Posting{Account: "13"}, Posting{Account: "12"}, false},
		"the day":                  {Posting{Date: 1}, Posting{Date: 2}, false},
		"the side":                 {Posting{Amount: 1}, Posting{Amount: -1}, false},
		"core ids, with a receipt": {Posting{PostingID: "1", ReceiptID: "R1"}, Posting{PostingID: "2", ReceiptID: "R1"}, false},
		"a core id in only one":    {Posting{PostingID: "1"}, Posting{}, true},
		"receipts":                 {Posting{ReceiptID: "R1", Reference: "x"}, Posting{PostingID: "1", ReceiptID: "R2", Reference: "x"}, false},
		"references, one receipt":  {Posting{ReceiptID: "R1", Reference: "x"}, Posting{ReceiptID: "r1", Reference: "y"}, true},
		"references":               {Posting{ReceiptID: "R1", Reference: "x"}, Posting{Reference: "y"}, false},
		"no id that both have":     {Posting{ReceiptID: "R1"}, Posting{Reference: "y"}, true},
		"placeholders":             {Posting{PostingID: "0", ReceiptID: "N/A"}, Posting{PostingID: "1", ReceiptID: "R1"}, true},
		"clearing accounts":        {on("110"), on("120"), false},
		"one clearing account":     {on("110"), Posting{Account: "0110", PostingID: "7"}.FromClearingAccount(), true},
	} {
		for _, pair := range [][2]*Posting{{&c.a, &c.b}, {&c.b, &c.a}} {
			var index PostingIndex[string]
			index.Add(pair[0], "earlier")
			if got := index.Repeated(pair[1]); (len(got) > 0) != c.repeats {
				t.Errorf("differing in %s, it repeats %q", name, got)
			}
		}
	}
}
