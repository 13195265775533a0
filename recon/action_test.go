package recon_test

import (
	"strings"
	"testing"
	"time"

	"payrecon/recon"
)

func TestWhatAPersonMayDoToATransfer(t *testing.T) {
	lost, ownerOfTheTrackID := thenAbsent(posted, timedOut), transferNo(2, posted, takenAs("trk-1"))
	for _, c := range []struct {
		name    string
		facts   given
		after   time.Duration
		allowed string
	}{
		{"queued", given{transfer()}, 0, "cancel"},
		{"held", given{transfer(heldLate)}, 0, "cancel release"},
		{"held, on its last day", given{transfer(heldLate)}, recon.LookupWindow - time.Hour, "cancel release"},
		{"held for 30 days", given{transfer(heldLate)}, recon.LookupWindow, "cancel"},
		{"held for 30 days, with a release between", given{transfer(heldLate, releaseOrder, heldLate)}, recon.LookupWindow, "cancel"},
		{"held, and in a held event", given{transfer(heldLate), event("DrPmt/Acpt", "EventUniqueId=", "X-Request-ID=req-1")}, 0, "cancel"},
		{"cancelled, and in a held event", given{transfer(cancelOrder), event("DrPmt/Acpt", "XferAmt=?", "X-Request-ID=req-1")}, 0, ""},
		{"held, and in an event whose ids conflict", given{transfer(heldLate), ownerOfTheTrackID, acceptedByRequestID}, 0, "cancel"},
		{"absent, but in an event whose ids conflict", given{transfer(lost...), ownerOfTheTrackID, acceptedByRequestID}, 0, "settle"},
		{"named by a history file", given{transfer(barredByFile)}, 0, "cancel"},
		{"cancelled", given{transfer(cancelOrder)}, 0, "release"},
		{"refused by the legacy API", given{transfer(postedLegacy, answered(422, "99999"))}, 0, "cancel"},
		{"in flight", given{transfer(posted)}, 0, ""},
		{"in doubt", given{transfer(posted, timedOut)}, 0, "settle"},
		{"missed twice", given{transfer(posted, timedOut, missedAfter(1), missedAfter(16))}, 0, "settle"},
		{"absent", given{transfer(lost...)}, 0, "resend settle"},
		{"absent for 30 days", given{transfer(lost...)}, recon.LookupWindow, "settle"},
		{"absent from the legacy API", given{transfer(thenAbsent(postedLegacy, timedOut)...)}, 0, "settle"},
		{"absent, and another system's", given{transfer(thenAbsent(sentElsewhereAs(""))...)}, 0, "settle"},
		{"absent, but posted", given{transfer(lost...), naming(debit(100_00), "", "req-1")}, 0, "settle"},
		{"absent, but in a held event", given{transfer(thenAbsent(posted, timedOut)...), event("DrPmt/Acpt", "EventUniqueId=", "X-Request-ID=req-1")}, 0, "settle"},
		{"settled", given{transfer(append(thenAbsent(posted, timedOut), settledAs(recon.Failed))...)}, 0, ""},
		{"submitted", given{sentTransfer()}, 0, "settle"},
		{"accepted", given{sentTransfer(), acceptedEvent}, 0, ""},
		{"rejected", given{sentTransfer(), rejectedEvent}, 0, ""},
	} {
		var allowed []string
		for _, kind := range []recon.ObservationKind{recon.Cancel, recon.Release, recon.Resend, recon.Settle, recon.Attempted} {
			if testRules().Forbids(recon.Observation{Kind: kind, At: noon.Add(c.after), Outcome: recon.Failed}, c.facts.item()) == "" {
				allowed = append(allowed, string(kind))
			}
		}
		equal(t, c.name, strings.Join(allowed, " "), c.allowed)
	}
	equal(t, "settled as pending", testRules().Forbids(settledAs(recon.Pending), given{sentTransfer()}.item()), "pending is not a final outcome")
	legacy := testRules()
	legacy.Reading.API = recon.Legacy
	equal(t, "resent through the legacy API", legacy.Forbids(recon.Observation{Kind: recon.Resend, At: noon}, given{transfer(lost...)}.item()) != "", true)
}
