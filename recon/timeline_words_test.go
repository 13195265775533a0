package recon_test

import (
	"testing"

	"payrecon/recon"
)

func toldToFinance(facts given) (lines []string) {
	for _, m := range testRules().Timeline(facts.item()) {
		lines = append(lines, recon.PhraseWith(": ", m.Told.Title, m.Told.Text))
	}
	return lines
}

func TestAHealthyPaymentIsToldWithoutCodesOrAlarm(t *testing.T) {
	equal(t, "timeline", toldToFinance(given{transfer(missedAfter(0), posted, takenAs("trk-1")), acceptedEvent, debit(100_00)}), []string{
		"Requested: $100.00 from ****111 to Sample LLC, ****222",
		"Checked before sending: It had not been sent already.",
		"Sent to PayCenter",
		"PayCenter took it: The network's outcome was still to come.",
		"The network accepted it: $100.00 over RTP.",
		"Debited in the core: $100.00 on account ****111. Tied to it by receipt id.",
	})
}

func TestATroubledPaymentIsToldAsOne(t *testing.T) {
	equal(t, "timeline", toldToFinance(given{transfer(posted, answered(429), posted, answered(500), missedAfter(1)), event("DrPmt/Hold", "X-Request-ID=req-1")})[1:], []string{
		"Sent to PayCenter",
		"PayCenter did not take it: No money moved on this try.",
		"Sent to PayCenter again: This was try number 2.",
		"No clear answer: The payment may have been made, so it is looked up and not sent again.",
		"A status that is not understood: $100.00 over RTP.",
		"Looked up in PayCenter: PayCenter did not have it.",
	})
}
