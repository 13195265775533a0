package jobs

import (
	"testing"

	"payrecon/recon"
)

func TestTheJobsProposeApproveAndEndAStandingRule(t *testing.T) {
	t.Parallel()
	jobs, ctx := newBench(t).Publish(), t.Context()
	preparer, approver := recon.Person{Name: "preparer", Role: recon.Preparer}, recon.Person{Name: "approver", Role: recon.Approver}
	terms := recon.RuleTerms{Name: "Rounding", Condition: recon.RuleCondition{Code: "555"}, ItemCap: 1_00, MonthCap: 10_00, Expires: tuesday + 30, Note: "agreed"}
	after := func(err error) recon.RuleStatus {
		t.Helper()
		check(t, err)
		return must(jobs.Reports.StandingRules(ctx, jobs.Now()))[0].Status
	}
	equal(t, "proposed", after(jobs.ProposeRule(ctx, preparer, terms)), recon.RuleProposed)
	equal(t, "approved", after(jobs.ApproveRule(ctx, approver, terms.Name, "")), recon.RuleInForce)
	equal(t, "ended", after(jobs.EndRule(ctx, preparer, terms.Name, 0, "the core is fixed")), recon.RuleEnded)
}
