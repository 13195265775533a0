package report

import (
	"slices"
	"strings"

	"payrecon/recon"
)

// RuleTotal is the lines of SectionExplained that one standing rule explains, with what they take of its caps.
type RuleTotal struct {
	Name string `json:"name"`
	recon.Total
}

func (t *Tally) countHit(hit *recon.RuleHit) {
	if hit == nil {
		return
	}
	totals := &t.report.StandingRules
	at, found := slices.BinarySearchFunc(*totals, hit.Rule.Name, func(total RuleTotal, name string) int { return strings.Compare(total.Name, name) })
	if !found {
		*totals = slices.Insert(*totals, at, RuleTotal{Name: hit.Rule.Name})
	}
	(*totals)[at].Add(hit.Amount)
}
