package recon

import "testing"

func TestWhichTransfersNeedALookup(t *testing.T) {
	noReceipt := event("DrPmt/Acpt", "TrnRcptId=")
	for name, c := range map[string]struct {
		facts given
		want  bool
	}{
		"queued":                       {given{transfer()}, false},
		"refused":                      {given{transfer(posted, answered(422, "70008"))}, false},
		"in doubt":                     {given{transfer(posted, timedOut)}, true},
		"pending":                      {given{sentTransfer()}, true},
		"accepted with a receipt":      {given{sentTransfer(), acceptedEvent}, false},
		"accepted without one":         {given{sentTransfer(), noReceipt}, true},
		"matched without one":          {given{sentTransfer(), noReceipt, debit(100_00).naming("", "trk-1")}, false},
		"rejected and not refunded":    {given{sentTransfer(), rejectedEvent, debit(100_00)}, true},
		"rejected and never posted":    {given{sentTransfer(), rejectedEvent}, false},
		"in conflict":                  {given{sentTransfer(), acceptedEvent, rejectedEvent}, true},
		"matched, with an event held":  {given{sentTransfer(), acceptedEvent, debit(100_00), event("DrPmt/Rej", "EventUniqueId=")}, true},
		"an event without any request": {given{acceptedEvent}, false},
	} {
		j := weekLater()
		equal(t, name, j.NeedsLookup(c.facts.item()), c.want)
		j.Now = noon.Add(lookupWindow)
		equal(t, name+", after 30 days", j.NeedsLookup(c.facts.item()), false)
	}
}
