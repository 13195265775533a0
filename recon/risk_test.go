package recon_test

import (
	"testing"

	"payrecon/recon"
)

func TestTheMoneyAtRisk(t *testing.T) {
	for _, c := range []struct {
		name  string
		facts given
		want  recon.Cents
	}{
		{"matched", given{sentTransfer(), acceptedEvent, debit(100_00)}, 0},
		{"not posted", given{sentTransfer(), acceptedEvent}, 100_00},
		{"posted a dollar short", given{sentTransfer(), acceptedEvent, debit(99_00)}, 1_00},
		{"posted to another account", given{sentTransfer(), acceptedEvent, onAccount(debit(100_00), "9999")}, 100_00},
		{"a fee that was not refunded", given{withFee(sentTransfer(), 25), rejectedEvent, debit(100_25), credit(100_00)}, 25},
		{"in doubt", given{transfer(posted, timedOut)}, 100_00},
		{"only its event is missing", given{sentTransfer(foundWith(recon.Details{TrackID: "trk-1", Status: "Accepted", ReceiptID: "rcpt-1"})), debit(100_00)}, 0},
		{"held", given{transfer(heldLate)}, 0},
		{"held, but in a held event", given{transfer(heldLate), event("DrPmt/Acpt", "XferAmt=?", "X-Request-ID=req-1")}, 100_00},
	} {
		report := reportOn(weekLater(), recon.Range{tuesday, tuesday + 6}, c.facts.facts())
		equal(t, c.name, []recon.Cents{report.Summary.AtRisk, report.Ages[1].AtRisk}, []recon.Cents{c.want, c.want})
	}
}
