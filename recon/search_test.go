package recon_test

import (
	"fmt"
	"strings"
	"testing"

	"payrecon/recon"
)

func TestAmountsAreReadAsPeopleTypeThem(t *testing.T) {
	t.Parallel()
	const refused = "refused"
	for text, want := range map[string]string{
		"": "", "$ 1,250.5": "1250.50", "-80.25": "80.25", ".99": "0.99", "100 to $250": "100.00..250.00", "250-100": "100.00..250.00",
		"100..": "100.00..", "..250": "0.00..250.00", "0-5": "0.00..5.00",
		"0": refused, "..": refused, "5..0": refused, "1,25": refused, "1.250,00": refused, "1.005": refused, "1e3": refused, "1-2-3": refused, "$": refused,
	} {
		amounts, err := recon.ParseAmountRange(text)
		got := amounts.String()
		if err != nil {
			got = refused
		}
		if got != want {
			t.Errorf("%q is %q, want %q", text, got, want)
		}
	}
}

func TestTheSearchBoxGivesEachMeaningOfANumber(t *testing.T) {
	t.Parallel()
	today, _ := recon.ParseDate("2026-05-28")
	for text, want := range map[string]string{
		"Example Co, $ 12.50 yesterday":  "Example Co||12.50|2026-05-27",
		"4321":                           "|4321||; ||4321.00|; 4321|||",
		"0042 $5":                        "|0042|5.00|; 0042||5.00|",
		"**** 4321 12/31":                "|4321||2025-12-31",
		"2026-05-26":                     "|||2026-05-26",
		"$100-$250":                      "||100.00..250.00|",
		"100-250":                        "||100.00..250.00|; |100250||",
		"($5.25) on May 19th, 2026":      "||5.25|2026-05-19; May 19th|2026|5.25|; May 19th 2026||5.25|",
		"sept 3":                         "|||2025-09-03; sept|3||; sept||3.00|; sept 3|||",
		"ending in x4321, 12.50 dollars": "|4321|12.50|",
		"On":                             "On|||",
		"?!":                             "",
	} {
		var got []string
		for _, f := range recon.ReadSearch(text, today) {
			got = append(got, fmt.Sprintf("%s|%s|%s|%s", f.Name, string(f.Account), f.Amounts, f.Days.From))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%q is %q, want %q", text, got, want)
		}
	}
}
