package jobs

import (
	"testing"
	"time"

	"payrecon/fixtures/simulator"
	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/pay"
	"payrecon/recon"
	"payrecon/sql/reports"
)

func (b *bench) actOn(id string, kind recon.ObservationKind, outcome recon.Outcome) pay.Effect {
	b.t.Helper()
	return must(b.Pay().Act(b.t.Context(), pay.Action{Kind: kind, Outcome: outcome, By: "operator", Reason: "a test"}, []recon.FactID{b.item(id).Transfer.ID}))
}

// ruleOn has someone decide on a payment's exception, which must be allowed.
func (b *bench) ruleOn(id string, kind recon.DecisionKind, by recon.Actor) {
	b.t.Helper()
	record := must(b.Reports.Inspect(b.t.Context(), id, b.Clock()))[0].Record
	refused := must(b.Publish().Decide(b.t.Context(), reports.Ruling{
		By: recon.Person{Name: by, Role: recon.Approver}, Targets: []reports.Target{{ID: record.ID, Basis: record.Basis}},
		Kind: kind, Note: "a test", Code: "requester_told",
	}))
	equal(b.t, "refused", refused, nil)
}

func TestAPaymentCancelledOrHeldAfterARestoreIsFoundIfItWasPaid(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	requests := b.queue(2)
	b.run(job.Dispatch)

	b.useNewDatabase()
	b.stage(append(requests, b.requests.Take(2)...)...)
	must(b.Pay().AdmitStaged(t.Context()))
	b.actOn("PAY-000001", recon.Cancel, "")
	b.actOn("PAY-000003", recon.Cancel, "")
	b.PayCenter.Limits.MaxAmount = 1
	b.run(job.Dispatch, job.Poll)
	equal(t, "statuses", b.statuses(), map[string]int{"submitted/pending": 2, "cancelled/none": 1, "held/none": 1})

	lookups := b.sim.Books().ByRequestID[string(b.item("PAY-000003").RequestID())].Lookups
	b.run(job.Poll)
	equal(t, "lookups of the one never sent", []int{lookups, b.sim.Books().ByRequestID[string(b.item("PAY-000003").RequestID())].Lookups}, []int{1, 1})
}

func TestAPaymentThatFinanceHasClosedIsNotSentUntilItIsReopened(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.queue(1)
	b.fail(simulator.UnpaidGatewayTimeout)
	b.run(job.Dispatch)
	b.fail()
	b.queue(1)
	b.PayCenter.Limits.MaxAmount = 1
	for range 3 {
		b.clock.advance(time.Hour)
		b.run(job.Dispatch, job.Poll)
	}
	b.report(tuesday, tuesday)
	for id, kind := range map[string]recon.ObservationKind{"PAY-000001": recon.Resend, "PAY-000002": recon.Release} {
		b.ruleOn(id, recon.Explain, "preparer")
		b.ruleOn(id, recon.Approve, "approver")
		mentions(t, b.actOn(id, kind, "").Refused, "reopen its exception first")
		b.ruleOn(id, recon.Reopen, "preparer")
		equal(t, id+" once reopened", b.actOn(id, kind, "").Total.Count, 1)
	}
}

func TestAMistypedSettlementCanBeCorrectedUntilItIsApproved(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.queue(1)
	b.fail(simulator.UnpaidGatewayTimeout)
	b.run(job.Dispatch)
	b.actOn("PAY-000001", recon.Settle, recon.Accepted)
	b.actOn("PAY-000001", recon.Settle, recon.Failed)
	equal(t, "statuses", b.statuses(), map[string]int{"unknown/failed": 1})
	b.report(tuesday, tuesday)
	b.ruleOn("PAY-000001", recon.Confirm, "preparer")
	b.ruleOn("PAY-000001", recon.Approve, "approver")
	mentions(t, b.actOn("PAY-000001", recon.Settle, recon.Accepted).Refused, "its outcome is failed already")
}
