package jobs

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"payrecon/fixtures/simulator"
	"payrecon/jobs/internal/ingest"
	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/pay"
	"payrecon/recon"
)

var (
	batchA    = recon.ApprovalKey{BatchID: "A"}
	treasurer = recon.Person{Name: "treasurer", Role: recon.Approver}
)

func (b *bench) approveAbove(amount recon.Cents) *bench {
	b.reopen(func(r *recon.Rules) { r.ApprovalAbove = amount })
	return b
}

// stageIn stages a payment of whole dollars, due after wait.
func (b *bench) stageIn(batch, id string, dollars int, wait time.Duration) {
	b.t.Helper()
	_, err := b.db.ExecContext(b.t.Context(), `
		INSERT INTO payrecon.transfer_staging (institution, environment, staged_at, not_before, batch_id, business_id, notes, amount,
			debtor_name, debtor_account, creditor_name, creditor_account, creditor_routing)
		VALUES ($1, $2, $3, $4, $5, $6, $6, $7, 'Example Co', '1111', 'Sample LLC', '2222', '011000015')`,
		simulator.RoutingNumber, simulator.Environment, b.Clock(), b.Clock().Add(wait), batch, id, dollars)
	check(b.t, err)
}

// see gives the ruling that a person would post from the page as it is now.
func (b *bench) see(key recon.ApprovalKey, kind recon.ObservationKind, by recon.Person) recon.PaymentRuling {
	return recon.PaymentRuling{ApprovalKey: key, Kind: kind, By: by, Note: "checked", Basis: must(b.Reports.ApprovalRequest(b.t.Context(), key)).Basis()}
}

func (b *bench) answer(ruling recon.PaymentRuling) error {
	_, err := b.Reports.AnswerApproval(b.t.Context(), ruling, b.Now())
	return err
}

func (b *bench) approve(key recon.ApprovalKey) {
	b.t.Helper()
	check(b.t, b.answer(b.see(key, recon.ApprovePayment, treasurer)))
}

// dispatchLeaves runs dispatch, and checks which payments have ever been sent.
func (b *bench) dispatchLeaves(sent ...string) {
	b.t.Helper()
	b.run(job.Dispatch)
	equal(b.t, "sent", b.column("SELECT business_id FROM payrecon.transfer_status WHERE sent_at IS NOT NULL ORDER BY 1"), sent)
	equal(b.t, "posts", b.traffic().Posts, len(sent))
}

func TestWhatIsAboveTheAmountLeavesOnlyAfterAnApproverAndThenAnOperator(t *testing.T) {
	t.Parallel()
	b := newBench(t).approveAbove(500_00)
	b.PayCenter.Limits.DailyLimit = 1100_00
	b.stageIn("A", "A-1", 300, 0)
	b.stageIn("A", "A-2", 201, time.Hour)
	b.stageIn("", "large", 501, 0)
	b.stageIn("", "level", 500, 0)
	preview := must(b.Pay().PreviewDispatch(t.Context()))
	equal(t, "listed and held in a dry run", []int{len(preview.Due), len(preview.Holds)}, []int{4, 3})
	b.dispatchLeaves("level")
	mentions(t, b.item("A-2").Status.Reason, "its batch, A, totals $501.00, which is above $500.00")
	mentions(t, must(b.act(recon.Release, "A-1", "large")).Refused, "awaits an approver")

	b.approve(batchA)
	b.dispatchLeaves("level")
	status := must(b.Ops.Status(t.Context(), nil, b.Now()))
	equal(t, "status", []recon.Total{status.AwaitingApproval, status.Approved}, []recon.Total{{Count: 1, Amount: 501_00}, {Count: 2, Amount: 501_00}})
	must(b.act(recon.Release, "A-1", "A-2", "large"))
	b.dispatchLeaves("A-1", "level")
	b.clock.advance(time.Hour)
	b.dispatchLeaves("A-1", "A-2", "level")
	equal(t, "audit log", b.column("SELECT concat_ws('|', actor, action, reason) FROM payrecon.audit WHERE subject = 'A-1' ORDER BY id"),
		[]string{"treasurer|approve payment|batch A, 2 payments totalling $501.00: checked", "operator|release|asked to"})
}

func TestABatchThatComesInPartsIsOneBatchAndAnApprovalCoversWhatWasSeen(t *testing.T) {
	t.Parallel()
	b := newBench(t).approveAbove(500_00)
	b.stageIn("A", "A-1", 400, 0)
	b.dispatchLeaves("A-1")
	b.stageIn("A", "A-2", 400, 0)
	b.dispatchLeaves("A-1")
	seen := b.see(batchA, recon.ApprovePayment, treasurer)
	b.stageIn("A", "A-3", 1, 0)
	b.dispatchLeaves("A-1")
	mentions(t, b.answer(seen), "changed since you saw them")

	b.approve(batchA)
	b.stageIn("A", "A-4", 1, 0)
	must(b.act(recon.Release, "A-2", "A-3"))
	b.dispatchLeaves("A-1", "A-2", "A-3")
	equal(t, "what awaits", must(b.Reports.ApprovalRequest(t.Context(), batchA)).Total, recon.Total{Count: 1, Amount: 1_00})

	must(b.act(recon.Cancel, "A-4"))
	b.clock.advance(recon.BatchWindow + time.Second)
	b.stageIn("A", "next week", 400, 0)
	b.dispatchLeaves("A-1", "A-2", "A-3", "next week")
}

func TestNoSettingCancellationOrOtherReleaseGetsRoundApproval(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.PayCenter.Limits.MaxAmount = 500_00
	b.stageIn("A", "A-1", 600, 0)
	b.stageIn("A", "A-2", 10, 0)
	b.dispatchLeaves()
	b.approveAbove(500_00)
	equal(t, "released from the limit", must(b.act(recon.Release, "A-1", "A-2")).Total.Count, 2)
	b.dispatchLeaves()

	b.approveAbove(0)
	seen := b.see(batchA, recon.ApprovePayment, treasurer)
	must(b.act(recon.Cancel, "A-1"))
	mentions(t, must(b.act(recon.Release, "A-2")).Refused, "awaits an approver")
	b.uncancel("A-1")
	b.dispatchLeaves()
	mentions(t, b.answer(seen), "changed since you saw them")

	b.approve(batchA)
	must(b.act(recon.Cancel, "A-1"))
	b.uncancel("A-1")
	mentions(t, must(b.act(recon.Release, "A-1", "A-2")).Refused, "A-1", "awaits an approver")
	b.dispatchLeaves("A-2")
}

func TestADeclineCancelsAndStopsTheLatePartOfItsBatch(t *testing.T) {
	t.Parallel()
	b := newBench(t).approveAbove(500_00)
	b.stageIn("A", "A-1", 600, 0)
	b.dispatchLeaves()
	decline := b.see(batchA, recon.DeclinePayment, treasurer)
	check(t, b.answer(decline))
	equal(t, "statuses", b.statuses(), map[string]int{"cancelled/none": 1})
	decline.Kind = recon.ApprovePayment
	mentions(t, b.answer(decline), "nothing of batch A awaits approval")
	b.stageIn("A", "A-2", 10, 0)
	b.dispatchLeaves()
	b.uncancel("A-1")
	b.dispatchLeaves()
	mentions(t, must(b.Reports.ApprovalRequest(t.Context(), batchA)).Payments[0].Stopped, "treasurer", "checked")
}

func TestOnePersonCannotQueueAndApproveOrApproveAndRelease(t *testing.T) {
	t.Parallel()
	b := newBench(t).approveAbove(500_00)
	must(b.Ingest().ImportTransfers(t.Context(), b.input("a.csv",
		"business_id,amount,debtor_name,debtor_account,creditor_name,creditor_account,creditor_routing,batch_id",
		"A-1,600.00,Example Co,1111,Sample LLC,2222,011000015,A"), ingest.TransfersOptions{ImportOptions: ingest.ImportOptions{By: "Head Teller (night.desk on host)"}}))
	b.stageIn("A", "A-2", 10, 0)
	b.dispatchLeaves()
	must(b.act(recon.Cancel, "A-2"))
	b.uncancel("A-2")
	for _, name := range []string{"head.teller@bank.example", "Night Desk", "operator", b.column("SELECT session_user")[0]} {
		for _, kind := range []recon.ObservationKind{recon.ApprovePayment, recon.DeclinePayment} {
			mentions(t, b.answer(b.see(batchA, kind, recon.Person{Name: recon.Actor(name), Role: recon.Approver})), "you queued it")
		}
	}
	mentions(t, b.answer(b.see(batchA, recon.ApprovePayment, recon.Person{Name: "clerk", Role: recon.Preparer})), "needs the approver role")
	mentions(t, b.answer(b.see(batchA, recon.Release, treasurer)), "choose whether")
	mentions(t, must(b.act(recon.ApprovePayment, "A-1")).Refused, "is not something")

	b.approve(batchA)
	for _, by := range []recon.Actor{"Treasurer (payrecon on host)", "somebody else (treasurer on host)"} {
		mentions(t, b.actAs(by, recon.Release, "A-1").Refused, "treasurer approved it")
	}
	b.dispatchLeaves()
}

func TestAResendOfWhatWasNeverApprovedNeedsApproval(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.lose(2, simulator.UnpaidServerError)
	b.fail()
	b.approveAbove(1)
	mentions(t, must(b.act(recon.Resend, firstID)).Refused, "needs approval before it is resent")
	b.run(job.Dispatch)
	b.approveAbove(0)
	mentions(t, must(b.act(recon.Resend, firstID)).Refused, "awaits an approver")
	b.approve(recon.ApprovalKey{BusinessID: firstID})
	check(t, b.answer(b.see(recon.ApprovalKey{BusinessID: "PAY-000002"}, recon.DeclinePayment, treasurer)))
	b.run(job.Dispatch)
	equal(t, "statuses", b.statuses(), map[string]int{"unknown/pending": 2})
	mentions(t, b.actAs("treasurer", recon.Resend, firstID).Refused, "treasurer approved it")
	mentions(t, must(b.act(recon.Resend, firstID, "PAY-000002")).Refused, "PAY-000002", "declined")
	equal(t, "posts", b.traffic().Posts, 3)
}

func TestARestoreThatLostAnApprovalAsksAgainAndPaysOnce(t *testing.T) {
	t.Parallel()
	b := newBench(t).approveAbove(500_00)
	for range 2 {
		b.stageIn("A", "A-1", 600, 0)
		b.run(job.Dispatch)
		equal(t, "statuses", b.statuses(), map[string]int{"held/none": 1})
		b.approve(batchA)
		must(b.act(recon.Release, "A-1"))
		b.run(job.Dispatch)
		equal(t, "submission and posts", fmt.Sprint(b.item("A-1").Status.Submission, " ", b.traffic().Posts), "submitted 1")
		b.useNewDatabase()
		b.approveAbove(500_00)
	}
}

func TestDoctorWarnsOfSendingWithNoLimitAndNoApproval(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	warns := func() bool {
		return slices.ContainsFunc(b.examineSending(t.Context()), func(c Check) bool { return c.Name == "limits" && c.Result == CheckWarned })
	}
	equal(t, "with neither", warns(), true)
	for _, limits := range []recon.Limits{{MaxAmount: 1}, {DailyLimit: 1}} {
		b.PayCenter.Limits = limits
		equal(t, "with a limit", warns(), false)
	}
	b.PayCenter.Limits = recon.Limits{}
	b.approveAbove(1)
	equal(t, "with approval", warns(), false)
}

func (b *bench) actAs(by recon.Actor, kind recon.ObservationKind, id string) pay.Effect {
	return must(b.Pay().Act(b.t.Context(), pay.Action{Kind: kind, By: by, Reason: "asked to", Uncancel: true}, []recon.FactID{b.item(id).Transfer.ID}))
}

func (b *bench) uncancel(id string) {
	b.t.Helper()
	equal(b.t, "put back", b.actAs("operator", recon.Release, id).Total.Count, 1)
}
