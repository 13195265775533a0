package recon_test

import (
	"testing"

	"payrecon/recon"
)

func TestASpanHoldsEveryDayThatAnItemBearsOn(t *testing.T) {
	for name, c := range map[string]struct {
		facts given
		want  recon.Range
	}{
		"queued":                {given{transfer()}, recon.Range{tuesday, tuesday}},
		"postings on each side": {given{sentTransfer(), acceptedEvent, dated(debit(100_00), tuesday-1), dated(credit(100_00), tuesday+3)}, recon.Range{tuesday - 1, tuesday + 3}},
		"a late event":          {given{sentTransfer(), event("DrPmt/Rej", "EventTimeDt=2026-06-05T03:00:00")}, recon.Range{tuesday, tuesday + 2}},
		"past FedNow's cutoff":  {given{sentTransfer(), event("DrPmt/Acpt", "PmtRailType=FedNow", "EventTimeDt=2026-06-02T23:01:00")}, recon.Range{tuesday, tuesday + 1}},
	} {
		equal(t, name, testRules().Span(c.facts.item()), c.want)
	}
}
