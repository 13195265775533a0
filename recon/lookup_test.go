package recon_test

import (
	"testing"
	"time"

	"payrecon/recon"
)

var acceptedByRequestID = event("DrPmt/Acpt", "X-Request-ID=req-1", "EventTimeDt=2026-06-02T16:00:00")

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
		"matched without one":          {given{sentTransfer(), noReceipt, naming(debit(100_00), "", "trk-1")}, false},
		"rejected and not refunded":    {given{sentTransfer(), rejectedEvent, debit(100_00)}, true},
		"rejected and never posted":    {given{sentTransfer(), rejectedEvent}, false},
		"in conflict":                  {given{sentTransfer(), acceptedEvent, rejectedEvent}, true},
		"matched, with an event held":  {given{sentTransfer(), acceptedEvent, debit(100_00), event("DrPmt/Rej", "EventUniqueId=")}, true},
		"queued, in an id conflict":    {given{transfer(), transferNo(2, posted, takenAs("trk-1")), acceptedByRequestID}, true},
		"matched, in an id conflict":   {given{sentTransfer(), acceptedEvent, debit(100_00), transferNo(2), event("DrPmt/Rej", "X-Request-ID=req-2")}, false},
		"matched by an event alone":    {given{transfer(), acceptedByRequestID, debit(100_00)}, true},
		"an event without any request": {given{acceptedEvent}, false},
	} {
		j := weekLater()
		equal(t, name, j.NeedsLookup(c.facts.item()), c.want)
		j.Now = noon.Add(recon.LookupWindow)
		equal(t, name+", after 30 days", j.NeedsLookup(c.facts.item()), false)
	}
}

func TestLookupsWanted(t *testing.T) {
	noReceipt := event("DrPmt/Acpt", "TrnRcptId=")
	byText := naming(debit(100_00), "", "trk-1")
	asked := func(id recon.TrackID, status string, receipt recon.ReceiptID) recon.Observation {
		o := foundWith(recon.Details{TrackID: id, Status: status, ReceiptID: receipt})
		o.Asked = id
		return o
	}
	firstPending, secondAccepted := asked("trk-1", "Pending", "rcpt-1"), asked("trk-2", "Accepted", "rcpt-2")
	legacy := func(then ...recon.Observation) recon.Transfer {
		return transfer(append(history{postedLegacy, takenAs("trk-1")}, then...)...)
	}
	for _, c := range []struct {
		name  string
		facts given
		want  bool
	}{
		{"queued", given{transfer()}, false},
		{"refused", given{transfer(posted, answered(422, "70008"))}, false},
		{"in doubt", given{transfer(posted, timedOut)}, true},
		{"absent", given{transfer(thenAbsent(posted, timedOut)...)}, true},
		{"pending", given{sentTransfer()}, true},
		{"settled only by hand", given{sentTransfer(settledAs(recon.Accepted)), byText}, true},
		{"accepted with a receipt", given{sentTransfer(), acceptedEvent}, false},
		{"accepted without a receipt", given{sentTransfer(), noReceipt}, true},
		{"without a receipt, but posted", given{sentTransfer(), noReceipt, byText}, false},
		{"rejected and not refunded", given{sentTransfer(), rejectedEvent, debit(100_00)}, true},
		{"rejected and refunded", given{sentTransfer(), rejectedEvent, debit(100_00), credit(100_00)}, false},
		{"only the refund's receipt", given{sentTransfer(foundWith(recon.Details{Status: "Rejected", ReversalReceiptID: "rcpt-2"}))}, true},
		{"conflict", given{sentTransfer(), acceptedEvent, rejectedEvent}, true},
		{"two track ids", given{sentTransfer(), event("DrPmt/Acpt", "X-Request-ID=req-1", "PmtHubTrakId=trk-2")}, true},
		{"its answer lost, then an event", given{transfer(posted, timedOut), acceptedByRequestID}, true},
		{"its attempt erased, then an event", given{transfer(), acceptedByRequestID}, true},
		{"found only by an event's track id", given{transfer(asked("trk-1", "Accepted", "rcpt-1")), acceptedByRequestID}, true},
		{"found by its request id too", given{transfer(foundAs("Accepted")), acceptedByRequestID}, false},
		{"one of two still pending", given{sentTransfer(firstPending, secondAccepted)}, true},
		{"one of two hidden since its answer", given{transfer(posted, stating(takenAs("trk-1"), firstPending.Details), secondAccepted)}, true},
		{"both of two ended", given{sentTransfer(firstPending, secondAccepted, foundAs("Accepted"))}, false},
		{"pending under an id that then changed", given{sentTransfer(firstPending, asked("trk-2", "Accepted", "rcpt-1"))}, false},
		{"answered under an id that then changed", given{sentTransfer(secondAccepted)}, false},
		{"unknown status", given{sentTransfer(), acceptedEvent, event("DrPmt/Hold")}, true},
		{"unknown status, looked up", given{sentTransfer(foundAs("Accepted")), event("DrPmt/Hold")}, false},
		{"named by a held event", given{sentTransfer(), acceptedEvent, event("DrPmt/Rej", "EventUniqueId=")}, true},
		{"CrPmt/Fail, though refunded", given{legacy(), event("CrPmt/Fail"), credit(100_00)}, true},
		{"CrPmt/Fail, looked up", given{legacy(foundAs("Failed")), event("CrPmt/Fail"), credit(100_00)}, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			var until time.Time
			if c.want {
				until = noon.AddDate(0, 0, 30)
			}
			equal(t, "look up until", c.facts.item().Status.LookUpUntil, until)
		})
	}
}

func TestOnlyNewsIsStored(t *testing.T) {
	for _, c := range []struct {
		name     string
		transfer recon.Transfer
		lookup   recon.Observation
		want     bool
	}{
		{"the same answer", sentTransfer(foundAs("Pending")), foundAs("Pending"), false},
		{"another status", sentTransfer(foundAs("Pending")), foundAs("Accepted"), true},
		{"the same answer to another track id", sentTransfer(renamed("", "trk-2")), renamed("trk-1", "trk-2"), true},
		{"a miss on the way to absence", transfer(posted, timedOut, missedAfter(1)), missedAfter(2), true},
		{"a miss once absent", transfer(thenAbsent(posted, timedOut)...), missedAfter(60), false},
	} {
		equal(t, c.name, given{c.transfer}.item().IsNews(c.lookup), c.want)
	}
}
