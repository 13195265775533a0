package recon_test

import (
	"slices"
	"strings"
	"testing"

	"payrecon/recon"
	"payrecon/recon/report"
)

func roundingTerms() recon.RuleTerms {
	return recon.RuleTerms{
		Name: "Rounding", Condition: recon.RuleCondition{Type: recon.PostingWithoutPayment}, ItemCap: 100_00, MonthCap: 1000_00, Expires: tuesday + 30, Note: "agreed",
	}
}

func approvedRule(terms recon.RuleTerms) *recon.StandingRule {
	rule := &recon.StandingRule{RuleTerms: terms, ProposedBy: "preparer"}
	rule.Apply(recon.RuleDecision{Kind: recon.ApproveRule, Actor: "approver", At: noon.AddDate(0, 0, -20)})
	return rule
}

// underRules is a judge that has the rules' hits among the facts.
func (g given) underRules(rules ...*recon.StandingRule) recon.Judge {
	j := weekLater()
	claims := j.Rules.NewRuleClaims(rules)
	for _, it := range g.items() {
		claims.Add(new(j.Verdict(it)))
	}
	j.Hits = claims.Hits()
	return j
}

func TestWhatAStandingRuleExplains(t *testing.T) {
	entry := given{coded(naming(debit(5_00), "", "Daily  ROUNDING entry for 98765432"), "0555")}
	twice := given{sentTransfer(), acceptedEvent, event("DrPmt/Acpt", "PmtHubTrakId=trk-2", "X-Request-ID=req-1"), debit(100_00)}
	outbound := recon.RuleCondition{Direction: recon.Outbound}
	for _, c := range []struct {
		name      string
		condition recon.RuleCondition
		facts     given
		want      string
	}{
		{"every part", recon.RuleCondition{recon.PostingWithoutPayment, recon.Outbound, "001111", "555", "daily rounding"}, entry, "explained"},
		{"another type", recon.RuleCondition{Type: recon.MissingPosting}, entry, "posting_without_payment"},
		{"another direction", recon.RuleCondition{Direction: recon.Inbound}, entry, "posting_without_payment"},
		{"another account", recon.RuleCondition{Account: "2222"}, entry, "posting_without_payment"},
		{"no account", recon.RuleCondition{Account: "2222"}, given{onAccount(debit(1), "")}, "posting_without_payment"},
		{"another code", recon.RuleCondition{Code: "556"}, entry, "posting_without_payment"},
		{"another text", recon.RuleCondition{Text: "monthly"}, entry, "posting_without_payment"},
		{"a number as it is shown", recon.RuleCondition{Text: "for ****5432"}, entry, "explained"},
		{"a digit that is hidden", recon.RuleCondition{Text: "65432"}, entry, "posting_without_payment"},
		{"above the cap", outbound, given{debit(100_01)}, "posting_without_payment"},
		{"the cap counts what is at risk", outbound, given{sentTransfer(), acceptedEvent, debit(150_00)}, "explained"},
		{"several things wrong", outbound, given{acceptedEvent}, "event_without_request+missing_posting"},
		{"paid twice", outbound, twice, "duplicate_payment"},
		{"outcomes disagree", outbound, given{sentTransfer(), acceptedEvent, rejectedEvent, debit(100_00)}, "outcome_conflict"},
		{"settled by hand", outbound, given{sentTransfer(settledAs(recon.Failed))}, "settled_by_hand"},
	} {
		terms := roundingTerms()
		terms.Condition = c.condition
		equal(t, c.name, c.facts.verdicts(c.facts.underRules(approvedRule(terms))), []string{c.want})
	}
}

func TestAMonthsCapGoesToItsEarliestItemsInAnyOrderAndRange(t *testing.T) {
	facts := given{
		dated(naming(debit(60_00), "", ""), tuesday-4), // in May
		dated(naming(debit(70_00), "", ""), tuesday-1), dated(naming(debit(40_00), "", ""), tuesday),
		dated(naming(debit(30_00), "", ""), tuesday+1), dated(naming(debit(1), "", ""), tuesday+2),
	}
	terms := roundingTerms()
	terms.MonthCap = 100_00
	for range 2 {
		slices.Reverse(facts)
		j := facts.underRules(approvedRule(terms))
		whole := reportOn(j, recon.Range{tuesday - 4, tuesday + 2}, facts.facts())
		equal(t, "totals", whole.StandingRules, []report.RuleTotal{{Name: "Rounding", Total: recon.Total{3, 160_00}}})
		equal(t, "proof", whole.Proof, report.Proof{LedgerNet: -200_01, Bridge: recon.Bridge{Explained: 160_00, Exceptions: 40_01}})
		equal(t, "outstanding", whole.Days[6].Outstanding.Closing, recon.Total{2, 40_01})
		for _, day := range whole.Days {
			equal(t, "a day alone", reportOn(j, recon.Range{day.Date, day.Date}, facts.facts()).Days[0], day)
		}
	}
}

func TestAHitIsListedOnTheDayThatItFallsDue(t *testing.T) {
	facts, terms := given{sentTransfer(), acceptedEvent}, roundingTerms()
	terms.Condition.Type = recon.MissingPosting
	j := facts.underRules(approvedRule(terms))
	rep := reportOn(j, recon.Range{tuesday + 1, tuesday + 1}, facts.facts())
	line := rep.Listed[report.SectionExplained][0]
	equal(t, "why", line.StandingRule+"; "+line.Proposal.String(), "Rounding; standing_rule: Rounding: agreed (explain by preparer; approved by approver)")
	equal(t, "closed", rep.Days[0].Outstanding.Closed, -100_00)
	equal(t, "the day after", reportOn(j, recon.Range{tuesday + 2, tuesday + 2}, facts.facts()).StandingRules, nil)
}

func TestARuleCoversOnlyItsDates(t *testing.T) {
	facts := given{dated(naming(debit(1), "", ""), tuesday-1), dated(naming(debit(2), "", ""), tuesday), dated(naming(debit(3), "", ""), tuesday+1)}
	want := []string{"posting_without_payment", "explained", "posting_without_payment"}
	expired, ended := approvedRule(roundingTerms()), approvedRule(roundingTerms())
	expired.From, expired.Expires, ended.From = tuesday, tuesday, tuesday
	ended.Apply(recon.RuleDecision{Kind: recon.EndRule, Actor: "preparer", From: tuesday + 1})
	equal(t, "expired", facts.verdicts(facts.underRules(expired)), want)
	equal(t, "ended", facts.verdicts(facts.underRules(ended)), want)
	equal(t, "statuses", []recon.RuleStatus{expired.Status(tuesday), expired.Status(tuesday + 1), ended.Status(tuesday + 1)},
		[]recon.RuleStatus{recon.RuleInForce, recon.RuleExpired, recon.RuleEnded})
}

func TestAStoredApprovalByTheProposerCountsForNothing(t *testing.T) {
	rule := &recon.StandingRule{RuleTerms: roundingTerms(), ProposedBy: "preparer"}
	rule.Apply(recon.RuleDecision{Kind: recon.ApproveRule, Actor: "Preparer"})
	equal(t, "status", rule.Status(tuesday), recon.RuleProposed)
}

func TestTermsThatAreRefused(t *testing.T) {
	for want, spoil := range map[string]func(*recon.RuleTerms){
		"the name is empty":                   func(r *recon.RuleTerms) { r.Name = " " },
		"that of another rule":                func(r *recon.RuleTerms) { r.Name = " taken" },
		"the note is empty":                   func(r *recon.RuleTerms) { r.Note = "" },
		"the condition is empty":              func(r *recon.RuleTerms) { r.Condition = recon.RuleCondition{Text: " "} },
		"is balance_difference, which no":     func(r *recon.RuleTerms) { r.Condition.Type = "balance_difference" },
		"is duplicate_payment, which no":      func(r *recon.RuleTerms) { r.Condition.Type = recon.DuplicatePayment },
		"is outcome_conflict, which no":       func(r *recon.RuleTerms) { r.Condition.Type = recon.OutcomeConflict },
		"not a type of exception":             func(r *recon.RuleTerms) { r.Condition.Type = "typo" },
		"neither inbound nor outbound":        func(r *recon.RuleTerms) { r.Condition.Direction = "in" },
		"the account may hold only":           func(r *recon.RuleTerms) { r.Condition.Account = "****1111" },
		"control character":                   func(r *recon.RuleTerms) { r.Condition.Text = "a\x00" },
		"each item must be above zero":        func(r *recon.RuleTerms) { r.ItemCap = 0 },
		"the month must be at least":          func(r *recon.RuleTerms) { r.MonthCap = 99_99 },
		"the expiry must be from today":       func(r *recon.RuleTerms) { r.Expires = tuesday - 1 },
		"must be from today to 2027-06-03":    func(r *recon.RuleTerms) { r.Expires = tuesday + 367 },
		"the first date must be a date on or": func(r *recon.RuleTerms) { r.From = r.Expires + 1 },
	} {
		terms := roundingTerms()
		spoil(&terms)
		others := []*recon.StandingRule{{RuleTerms: recon.RuleTerms{Name: "Taken"}}}
		if got := terms.Tidy().Forbids(recon.Person{"preparer", recon.Preparer}, others, tuesday); !strings.Contains(string(got), want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
