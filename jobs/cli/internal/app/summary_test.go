package app

import (
	"strings"
	"testing"
)

func TestSummaryMistakesAreNamed(t *testing.T) {
	const cutoff = "ledger.cutoff = \"18:00\"\n"
	for text, want := range map[string]string{
		`match.summary = [{ codes = ["1"] }]`:                            "ledger.cutoff is not set",
		`ledger.cutoff = "00:00"`:                                        `write midnight as "24:00"`,
		cutoff + `match.summary = [{ rail = "RTP" }]`:                    "number 1 needs codes",
		cutoff + `match.summary = [{ codes = [""] }]`:                    "number 1 needs codes",
		cutoff + `match.summary = [{ codes = ["1"], rail = "ACH" }]`:     `number 1 has rail "ACH"`,
		cutoff + `match.summary = [{ codes = ["1"], direction = "in" }]`: `number 1 has direction "in"`,
		cutoff + `match.summary = [{ codes = ["1"], side = "x" }]`:       "side",

		cutoff + `match.summary = [{ codes = ["1"], rail = "RTP" }, { codes = ["2"], direction = "inbound" }]`: "number 2 takes payments that number 1 takes too",
		cutoff + `match.summary = [{ codes = ["1"], rail = "RTP" }, { codes = ["01"], rail = "FedNow" }]`:      "number 2 has a code that number 1 has too",
		cutoff + "ledger.fee_codes = [\"1\"]\n" + `match.summary = [{ codes = ["1"] }]`:                        "number 1 has a code that is in ledger.fee_codes",
	} {
		if _, err := Parse([]byte(minimal + text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\n got: %v\nwant: %s", text, err, want)
		}
	}
}
