package app

import (
	"fmt"
	"slices"

	"payrecon/recon"
)

// summarySettings is one [[match.summary]] table.
type summarySettings struct {
	Codes     []string        `toml:"codes"`
	Rail      recon.Rail      `toml:"rail"`
	Direction recon.Direction `toml:"direction"`
}

func (s Settings) summaryRules() (rules recon.SummaryRules) {
	for _, rule := range s.Match.Summary {
		rules = append(rules, recon.SummaryRule(rule))
	}
	return rules
}

func (s *Settings) checkSummaries(p *problems) {
	rules := s.summaryRules()
	p.unless(len(rules) == 0 || s.Ledger.Cutoff.sinceMidnight > 0,
		`ledger.cutoff is not set: match.summary needs the time at which the core's day ends, such as "18:00"`)
	for i, rule := range rules {
		name := fmt.Sprintf("match.summary number %d", i+1)
		p.unless(len(rule.Codes) > 0 && !slices.ContainsFunc(rule.Codes, isEmptyOrPadded),
			`%s needs codes: give the entry's transaction codes, without spaces around them, as in ["901"]`, name)
		p.unless(slices.Contains([]recon.Rail{"", recon.RTP, recon.FedNow}, rule.Rail), `%s has rail %q: use "RTP" or "FedNow", or leave it out for both`, name, rule.Rail)
		p.unless(slices.Contains([]recon.Direction{"", recon.Inbound, recon.Outbound}, rule.Direction),
			`%s has direction %q: use "inbound" or "outbound", or leave it out for one net entry`, name, rule.Direction)
		for j, earlier := range rules[:i] {
			p.unless(!rule.Overlaps(earlier), "%s takes payments that number %d takes too: give them different rails or directions, or make them one rule", name, j+1)
			p.unless(!slices.ContainsFunc(rule.Codes, earlier.HasCode), "%s has a code that number %d has too: make them one rule", name, j+1)
		}
		p.unless(!slices.ContainsFunc(slices.Concat(s.Ledger.FeeCodes, s.Ledger.FundingCodes), rule.HasCode),
			"%s has a code that is in ledger.fee_codes or ledger.funding_codes: a posting can be only one of them", name)
	}
}
