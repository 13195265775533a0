package recon

import "testing"

func TestTheMoneyAtRisk(t *testing.T) {
	for _, c := range []struct {
		name  string
		facts given
		want  Cents
	}{
		{"matched", given{sentTransfer(), acceptedEvent, debit(100_00)}, 0},
		{"not posted", given{sentTransfer(), acceptedEvent}, 100_00},
		{"posted a dollar short", given{sentTransfer(), acceptedEvent, debit(99_00)}, 1_00},
		{"posted to another account", given{sentTransfer(), acceptedEvent, debit(100_00).onAccount("9999")}, 100_00},
		{"a fee that was not refunded", given{withFee(sentTransfer(), 25), rejectedEvent, debit(100_25), credit(100_00)}, 25},
		{"in doubt", given{transfer(posted, timedOut)}, 100_00},
		{"only its event is missing", given{sentTransfer(foundWith(Details{TrackID: "trk-1", Status: "Accepted", ReceiptID: "rcpt-1"})), debit(100_00)}, 0},
		{"held", given{transfer(heldLate)}, 0},
		{"held, but in a held event", given{transfer(heldLate), event("DrPmt/Acpt", "XferAmt=?", "X-Request-ID=req-1")}, 100_00},
	} {
		report := reportOn(weekLater(), Range{tuesday, tuesday + 6}, c.facts.facts())
		equal(t, c.name, []Cents{report.Summary.AtRisk, report.Ages[1].AtRisk}, []Cents{c.want, c.want})
	}
}

func TestEachAgeHasItsBand(t *testing.T) {
	for age, want := range map[int]string{0: "0-1", 1: "0-1", 2: "2-5", 5: "2-5", 6: "6-30", 30: "6-30", 31: "over 30"} {
		equal(t, "band", newAgeBands()[ageBandOf(age)].Label, want)
	}
}
