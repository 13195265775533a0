package recon_test

import (
	"fmt"
	"strings"
	"testing"

	"payrecon/recon"
)

func TestStatus(t *testing.T) {
	lookup := func(d recon.Details) recon.Observation {
		d.TrackID, d.Status = "trk-1", "Accepted"
		return foundWith(d)
	}
	duplicate := stating(answered(409, "70080"), recon.Details{TrackID: "trk-1", Status: "Accepted"})
	refunded := foundWith(recon.Details{Status: "Rejected", ReversalReceiptID: "rcpt-2"})
	for _, c := range []struct {
		name  string
		facts given
		want  string
	}{
		{"queued", given{transfer()}, "queued none untouched"},
		{"refused", given{transfer(posted, answered(422, "70008"))}, "refused none untouched"},
		{"in doubt", given{transfer(posted, timedOut)}, "unknown pending untouched"},
		{"taken", given{sentTransfer()}, "submitted pending debited"},
		{"accepted by an event", given{sentTransfer(), acceptedEvent}, "submitted accepted debited"},
		{"accepted by a lookup", given{sentTransfer(foundAs("ACCEPTED"))}, "submitted accepted debited"},
		{"an event ends the doubt", given{transfer(posted, timedOut), event("DrPmt/Acpt", "X-Request-ID=req-1")}, "submitted accepted debited"},
		{"pending never overwrites", given{sentTransfer(foundAs("Accepted"), foundAs("Pending"))}, "submitted accepted debited"},
		{"a not-found never overwrites", given{sentTransfer(thenAbsent(foundAs("Accepted"))...)}, "submitted accepted debited"},
		{"an unknown word is no outcome", given{sentTransfer(foundAs("Completed"))}, "submitted pending debited"},
		{"a description is no outcome", given{sentTransfer(), event("DrPmt/Hold", "PmtHubActStatDesc=Accepted")}, "submitted pending debited"},
		{"a duplicate's outcome is not trusted", given{transfer(posted, duplicate)}, "submitted pending debited"},

		{"rejected", given{sentTransfer(), rejectedEvent, debit(100_00)}, "submitted rejected awaiting_return"},
		{"failed", given{sentTransfer(foundAs("Failed"))}, "submitted failed awaiting_return"},
		{"rejected and failed", given{sentTransfer(foundAs("Failed")), rejectedEvent}, "submitted rejected awaiting_return"},
		{"returned by a receipt", given{sentTransfer(refunded)}, "submitted rejected returned"},
		{"returned by a credit", given{sentTransfer(), rejectedEvent, credit(100_00)}, "submitted rejected returned"},
		{"a refunded fee is no return", given{withFee(sentTransfer(), 50), rejectedEvent, credit(50)}, "submitted rejected awaiting_return"},

		{"accepted and rejected", given{sentTransfer(), acceptedEvent, rejectedEvent}, "submitted conflict debited"},
		{"accepted and failed", given{sentTransfer(foundAs("Failed")), acceptedEvent}, "submitted conflict debited"},
		{"a person contradicted", given{sentTransfer(settledAs(recon.Rejected)), acceptedEvent}, "submitted conflict debited"},
		{"two rails", given{sentTransfer(), acceptedEvent, event("DrPmt/Acpt", "PmtRailType=FedNow")}, "submitted conflict debited"},
		{"TCH is RTP", given{sentTransfer(), acceptedEvent, event("DrPmt/Acpt", "PmtRailType=TCH")}, "submitted accepted debited"},

		{"asked first, and found the same", given{transfer(lookup(recon.Details{Amount: 100_00, DebtorAccount: "001111"}))}, "submitted accepted debited"},
		{"asked first, and found another amount", given{transfer(lookup(recon.Details{Amount: 99_00}))}, "submitted conflict debited"},
		{"asked first, and found another debtor", given{transfer(lookup(recon.Details{DebtorAccount: "9"}))}, "submitted conflict debited"},
		{"asked first, and found another creditor", given{transfer(lookup(recon.Details{CreditorAccount: "9"}))}, "submitted conflict debited"},
		{"a duplicate of another amount", given{transfer(posted, duplicate, lookup(recon.Details{Amount: 99_00}))}, "submitted conflict debited"},
		{"our own send with another amount", given{sentTransfer(lookup(recon.Details{Amount: 99_00}))}, "submitted accepted debited"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := c.facts.item().Status
			equal(t, "status", fmt.Sprint(s.Submission, " ", s.Outcome, " ", s.Funds), c.want)
		})
	}
}

func TestTransfersThatShareAnIDAreBothInConflict(t *testing.T) {
	sentUnderFirstID := recon.Observation{Kind: recon.SentElsewhere, At: noon, RequestID: "req-1"}
	for name, facts := range map[string]given{
		"track id":                       {sentTransfer(), transferNo(2, posted, takenAs("trk-1"))},
		"request id of one not yet sent": {transfer(), transferNo(2, sentUnderFirstID)},
	} {
		for _, it := range facts.items() {
			if it.Status.Outcome != recon.Conflict || !it.Status.Submission.MayHaveLeft() {
				t.Errorf("sharing a %s, %s is %s and %s", name, it.BusinessID(), it.Status.Submission, it.Status.Outcome)
			}
		}
	}
}

func TestAnUnsentPaymentsReasonWarnsOfAnUnusableEvent(t *testing.T) {
	held := event("DrPmt/Acpt", "EventUniqueId=", "X-Request-ID=req-1")
	for name, unsent := range map[string]recon.Transfer{
		"queued":            transfer(),
		"held by a limit":   transfer(heldLate),
		"held by the event": transfer(given{transfer(), held}.item().HoldForEvent(noon)...),
		"refused":           transfer(posted, answered(422, "70008")),
		"cancelled":         transfer(cancelOrder),
	} {
		it := given{unsent, held}.item()
		equal(t, name+": warnings", strings.Count(it.Status.Reason, recon.NamedByEvent), 1)
		equal(t, name+": keeps its own reason", strings.HasPrefix(it.Status.Reason, given{unsent}.item().Status.Reason), true)
		equal(t, name+": settle warns too", strings.HasPrefix(testRules().Forbids(settledAs(recon.Accepted), it), recon.NamedByEvent), true)
	}
}
