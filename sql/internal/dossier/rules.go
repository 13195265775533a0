package dossier

import (
	"context"
	"math"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// RuleColumns are for reading and for writing alike.
func RuleColumns(r *recon.StandingRule) pg.Columns {
	c := &r.Condition
	return pg.Columns{
		(*int64)(&r.ID), &r.Name, (*string)(&c.Type), (*string)(&c.Direction), (*string)(&c.Account), &c.Code, &c.Text,
		(*int64)(&r.ItemCap), (*int64)(&r.MonthCap), (*pg.Date)(&r.From), (*pg.Date)(&r.Expires), &r.Note, (*string)(&r.ProposedBy), &r.ProposedAt,
	}
}

// RuleDecisionColumns are for reading and for writing alike.
func RuleDecisionColumns(d *recon.RuleDecision) pg.Columns {
	return pg.Columns{(*string)(&d.Kind), &d.At, (*string)(&d.Actor), &d.Note, (*pg.Date)(&d.From)}
}

// StandingRules gives each with its decisions folded in, oldest first. They are in no dossier.
func StandingRules(ctx context.Context, t *pg.Tx) (rules []*recon.StandingRule, err error) {
	var rule recon.StandingRule
	err = t.Each(ctx, "standing_rules", pg.Columns{t.Scope}, RuleColumns(&rule), func() {
		rule.ProposedAt = rule.ProposedAt.In(t.Rules.Zone)
		rules = append(rules, new(rule))
	})
	if err != nil || len(rules) == 0 {
		return nil, err
	}
	var name string
	var d recon.RuleDecision
	return rules, t.Each(ctx, "standing_rule_decisions", pg.Columns{t.Scope}, append(pg.Columns{&name}, RuleDecisionColumns(&d)...), func() {
		if rule := recon.RuleNamed(rules, name); rule != nil {
			d.At = d.At.In(t.Rules.Zone)
			rule.Apply(d)
		}
	})
}

// LatestWrite asks for the hits as they now stand.
const LatestWrite recon.FactID = math.MaxInt64

// StoredHits are those that a report, or a decision on a rule, left. They point into rules.
func StoredHits(ctx context.Context, t *pg.Tx, rules []*recon.StandingRule, asOf recon.FactID) (recon.RuleHits, error) {
	hits, byID := recon.RuleHits{}, map[recon.FactID]*recon.StandingRule{}
	for _, rule := range rules {
		byID[rule.ID] = rule
	}
	var key recon.ItemKey
	var rule recon.FactID
	var hit recon.RuleHit
	into := pg.Columns{&key, &rule, (*pg.Digest)(&hit.Fingerprint), &hit.Amount, (*pg.Date)(&hit.Days.From), (*pg.Date)(&hit.Days.To)}
	return hits, t.Each(ctx, "standing_rule_hits", pg.Columns{t.Scope, asOf}, into, func() {
		// Outside a snapshot, a rule may be newer than the list.
		if hit.Rule = byID[rule]; hit.Rule != nil {
			hits[key] = hit
		}
	})
}

// HitsAsOf is [StoredHits] for a caller that has not read the rules.
func HitsAsOf(ctx context.Context, t *pg.Tx, write recon.FactID) (recon.RuleHits, error) {
	rules, err := StandingRules(ctx, t)
	if err != nil || len(rules) == 0 {
		return nil, err
	}
	return StoredHits(ctx, t, rules, write)
}
