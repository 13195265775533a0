package report

import "payrecon/recon"

// AgeBand is the open exceptions whose age, in business days, is within some bounds.
type AgeBand struct {
	Label string `json:"label"`
	Count int    `json:"count"`
	// AtRisk is the sum of what each puts at risk.
	AtRisk recon.Cents `json:"at_risk"`
}

func newAgeBands() []AgeBand {
	return []AgeBand{{Label: "0-1"}, {Label: "2-5"}, {Label: "6-30"}, {Label: "over 30"}}
}

func ageBandOf(age int) int {
	for band, oldest := range [...]int{1, 5, 30} {
		if age <= oldest {
			return band
		}
	}
	return 3
}
