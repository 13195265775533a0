package recon

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// ByStandingRule is the code of an explanation that a standing rule gives. No person can choose it.
const ByStandingRule ReasonCode = "standing_rule"

// RuleHit is one exception that a standing rule explains.
type RuleHit struct {
	Rule *StandingRule
	// Fingerprint is that of the finding which was counted, and Amount what it takes of the caps.
	Fingerprint Digest
	Amount      Cents
	// Days run from the first on which the item bears to the one on which it is closed.
	Days Range
}

// RuleHits are all that the standing rules explain.
type RuleHits map[ItemKey]RuleHit

// applyStandingRule closes an exception that the judge's hits have, as it now is.
func (q *inquiry) applyStandingRule(v *Verdict) {
	if q.overdue() {
		v.fellDue = q.due
	}
	if hit, found := q.Hits[q.Key]; found && v.openToRules() && hit.Fingerprint == v.Fingerprint() {
		v.State, v.Hit = Explained, new(hit)
	}
}

// openToRules is false for an item with several things wrong, of which a rule's authors foresaw one at
// most, and for one that people have taken in hand by explaining or reopening it.
func (v *Verdict) openToRules() bool {
	r := v.reviewed()
	return v.State == Exception && len(v.also) == 0 && !slices.Contains(beyondRules, v.Type) && !r.reopened && r.explanation == nil
}

// ClosedOn is the day on which people or a standing rule explained the item, or zero.
func (r Rules) ClosedOn(v *Verdict) Date {
	if v.Hit != nil {
		return v.Hit.Days.To
	}
	return r.ExplainedOn(v.Item)
}

// proposal shows the rule as the explanation that it stands in for.
func (r *StandingRule) proposal() *Proposal {
	return &Proposal{
		Kind: Explain, Code: ByStandingRule, Text: r.Name + ": " + r.Note,
		By: r.ProposedBy, At: r.ProposedAt, ApprovedBy: r.ApprovedBy, ApprovedAt: r.ApprovedAt,
	}
}

// AsIfApproved lets a judge show what a proposed rule would explain. The result must never be stored.
func (r *StandingRule) AsIfApproved(now time.Time) {
	r.ApprovedBy, r.ApprovedAt = "a second person", now
}

func (c RuleCondition) holdsFor(v *Verdict) bool {
	account := v.customerAccount()
	if account == "" && len(v.Postings) > 0 {
		account = v.Postings[0].Account
	}
	fits := func(p TiedPosting) bool {
		has := func(text string) bool {
			// Hidden digits do not count, or a rule's hits would give them away one by one.
			return strings.Contains(strings.ToLower(OneLine(p.Account.maskText(text))), strings.ToLower(c.Text))
		}
		return (c.Code == "" || SameCode(c.Code, p.Code)) && (has(p.Reference) || has(p.Description))
	}
	return (c.Type == "" || c.Type == v.Type) && (c.Direction == "" || c.Direction == v.Direction()) &&
		(c.Account == "" || account != "" && !account.differsFrom(c.Account)) &&
		(c.Code == "" && c.Text == "" || slices.ContainsFunc(v.Postings, fits))
}

// RuleClaims shares the standing rules' monthly caps out. It must be given every exception, of any
// date, so that what it explains depends on neither the order of the facts nor a report's range.
type RuleClaims struct {
	rules    Rules
	approved []*StandingRule
	claims   []ruleClaim
}

// ruleClaim is an exception with the rules that would explain it but for their monthly caps.
type ruleClaim struct {
	key   ItemKey
	since time.Time
	hit   RuleHit
	rules []*StandingRule
}

// NewRuleClaims is nil if no rule has been approved. An older rule comes before a newer one.
func (r Rules) NewRuleClaims(standing []*StandingRule) *RuleClaims {
	approved := slices.DeleteFunc(slices.Clone(standing), func(rule *StandingRule) bool { return rule.ApprovedBy == "" })
	if len(approved) == 0 {
		return nil
	}
	slices.SortFunc(approved, func(a, b *StandingRule) int {
		return cmp.Or(a.ApprovedAt.Compare(b.ApprovedAt), cmp.Compare(a.ID, b.ID))
	})
	return &RuleClaims{rules: r, approved: approved}
}

// Add takes the verdict of a judge that has no hits, and reports whether any rule might explain it.
func (c *RuleClaims) Add(v *Verdict) bool {
	if !v.openToRules() {
		return false
	}
	// Where nothing is at risk, the caps would otherwise limit nothing.
	amount := cmp.Or(v.AtRisk(c.rules.Movements(v, nil)), v.Amount())
	var fitting []*StandingRule
	for _, rule := range c.approved {
		if (Range{rule.From, rule.Through()}).Has(v.Date) && 0 < amount && amount <= rule.ItemCap && rule.Condition.holdsFor(v) {
			fitting = append(fitting, rule)
		}
	}
	if len(fitting) == 0 {
		return false
	}
	days := c.rules.Span(v.Item)
	days.To = max(days.To, c.rules.becameException(v))
	c.claims = append(c.claims, ruleClaim{v.Key, v.since, RuleHit{Fingerprint: v.Fingerprint(), Amount: amount, Days: days}, fitting})
	return true
}

// becameException is the day on which the wait for what an item lacks ran out, or zero. A hit is
// closed no sooner, so that the first report to find it lists it, and no earlier day changes.
func (r Rules) becameException(v *Verdict) Date {
	switch v.Type {
	case OutcomeUnknown, EventWithoutRequest:
		return r.DateOf(v.since.Add(r.Match.OutcomeGrace))
	case MissingEvent:
		return r.DateOf(v.since.Add(r.Match.EventGrace))
	default:
		return v.fellDue
	}
}

// Hits takes the exceptions in order of time, and gives each to the first rule that has room for it in its month.
func (c *RuleClaims) Hits() RuleHits {
	type ruleMonth struct {
		rule  *StandingRule
		month Date
	}
	slices.SortFunc(c.claims, func(a, b ruleClaim) int { return cmp.Or(a.since.Compare(b.since), cmp.Compare(a.key, b.key)) })
	hits, used := RuleHits{}, map[ruleMonth]Cents{}
	for _, claim := range c.claims {
		month, hit := c.rules.DateOf(claim.since).Month(), claim.hit
		at := slices.IndexFunc(claim.rules, func(rule *StandingRule) bool { return used[ruleMonth{rule, month}]+hit.Amount <= rule.MonthCap })
		if at < 0 {
			continue
		}
		hit.Rule = claim.rules[at]
		hit.Days.To = max(hit.Days.To, c.rules.DateOf(hit.Rule.ApprovedAt))
		used[ruleMonth{hit.Rule, month}] += hit.Amount
		hits[claim.key] = hit
	}
	return hits
}
