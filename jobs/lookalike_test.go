package jobs

import (
	"net/http"
	"testing"
	"time"

	"payrecon/fixtures/simulator"
	"payrecon/jobs/internal/ingest"
	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/pay"
	"payrecon/recon"
)

// stageAs stages a request again under each of these ids.
func (b *bench) stageAs(r simulator.Request, ids ...string) {
	b.t.Helper()
	for _, r.BusinessID = range ids {
		b.stage(r)
	}
}

func (b *bench) isHeld(id string, reason ...string) {
	b.t.Helper()
	status := b.item(id).Status
	equal(b.t, id, status.Submission, recon.Held)
	mentions(b.t, status.Reason, reason...)
}

func (b *bench) isSent(ids ...string) {
	b.t.Helper()
	for _, id := range ids {
		equal(b.t, id, b.item(id).Status.Submission, recon.Submitted)
	}
}

// accepted sends new payments until one is accepted.
func (b *bench) accepted() simulator.Request {
	b.t.Helper()
	for range 10 {
		r := b.queue(1)[0]
		b.run(job.Dispatch)
		b.clock.advance(time.Minute)
		if b.run(job.Pull, job.Poll); b.item(r.BusinessID).Status.Outcome == recon.Accepted {
			return r
		}
	}
	b.t.Fatal("no payment was accepted")
	return simulator.Request{}
}

func TestAPayrollUnderNewIdsIsHeldUntilItIsReleased(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	for _, r := range b.queue(3) {
		b.stageAs(r, "AGAIN-"+r.BusinessID, "THIRD-"+r.BusinessID)
	}
	preview := must(b.Pay().PreviewDispatch(t.Context()))
	equal(t, "due and held in a dry run", []int{len(preview.Due), len(preview.Holds)}, []int{9, 6})
	b.run(job.Dispatch)
	equal(t, "POSTs", b.traffic().Posts, 3)
	b.isHeld("AGAIN-"+firstID, "accounts, amount and notes of "+firstID+", which is queued")
	b.isHeld("THIRD-"+firstID, "of "+firstID+",")

	must(b.act(recon.Release, "AGAIN-"+firstID, "THIRD-"+firstID))
	b.run(job.Dispatch)
	b.isSent("AGAIN-"+firstID, "THIRD-"+firstID)
	equal(t, "POSTs after the release", b.traffic().Posts, 5)
}

func TestALookAlikeCountsOnlyWithinTheWindow(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	r := b.accepted()
	b.clock.advance(71 * time.Hour)
	disguised, otherNotes, otherAmount := r, r, r
	disguised.DebtorAccount, disguised.Notes, disguised.CreditorName = "00"+r.DebtorAccount, r.Notes+"\u200b", "Another Spelling"
	otherNotes.Notes, otherAmount.Amount = r.Notes+" 2", r.Amount+1
	b.stageAs(disguised, "SOON")
	b.stageAs(otherNotes, "NOTES")
	b.stageAs(otherAmount, "AMOUNT")
	b.run(job.Dispatch)
	b.isHeld("SOON", r.BusinessID+", which was sent on 2026-06-02")
	b.isSent("NOTES", "AMOUNT")

	b.clock.advance(time.Hour)
	b.stageAs(r, "LATER")
	b.run(job.Dispatch)
	b.isSent("LATER")

	b.reopen(func(rules *recon.Rules) { rules.LookAlikeWindow = 0 })
	b.stageAs(r, "UNCHECKED", "later")
	b.run(job.Dispatch)
	b.isSent("UNCHECKED")
	b.isHeld("later", "its id looks the same as LATER")
}

func TestAPaymentInDoubtHoldsItsLookAlikesAtAnyAge(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.lose(1, simulator.UnpaidServerError)
	b.fail()
	r := simulator.NewGenerator(1).Take(1)[0]
	b.clock.advance(10 * 24 * time.Hour)
	b.stageAs(r, "AGAIN")
	b.run(job.Dispatch)
	b.isHeld("AGAIN", firstID+", which is still in doubt")

	must(b.act(recon.Release, "AGAIN"))
	b.run(job.Dispatch)
	mentions(t, must(b.act(recon.Resend, firstID)).Refused, "AGAIN, which was sent", "may have replaced it")
	equal(t, "payments", len(b.sim.Books().Payments), 1)
}

func TestOnePersonsWordThatAPaymentFailedDoesNotFreeItsLookAlike(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.lose(1, simulator.UnpaidServerError)
	b.fail()
	must(b.Pay().Act(t.Context(), pay.Action{Kind: recon.Settle, Outcome: recon.Failed, By: "operator", Reason: "a call"}, []recon.FactID{b.item(firstID).Transfer.ID}))
	b.stageAs(simulator.NewGenerator(1).Take(1)[0], "AGAIN")
	b.run(job.Dispatch)
	b.isHeld("AGAIN", "still in doubt")
}

func TestAPaymentThatWasSurelyNotMadeHoldsNoLookAlike(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.answerPayments(func(n int, w http.ResponseWriter, pay func()) {
		if n == 1 {
			replyWith(w, 422, errorBody("70008"))
			return
		}
		pay()
	})
	r := b.queue(1)[0]
	b.run(job.Dispatch)
	b.stageAs(r, "CANCELLED")
	must(b.Pay().AdmitStaged(t.Context()))
	must(b.act(recon.Cancel, "CANCELLED"))
	b.stageAs(r, "THIRD")
	b.run(job.Dispatch)
	b.isSent("THIRD")

	// The first is earlier, but its twin has been paid meanwhile.
	must(b.act(recon.Release, firstID))
	b.run(job.Dispatch)
	b.isHeld(firstID, "THIRD, which was sent")
}

func TestAReleaseFromALimitDoesNotSendALookAlike(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	r := b.accepted()
	b.PayCenter.Limits.MaxAmount = 1
	b.stageAs(r, "AGAIN")
	for _, reason := range []string{"over the limit", "notes of " + r.BusinessID} {
		b.run(job.Dispatch)
		b.isHeld("AGAIN", reason)
		must(b.act(recon.Release, "AGAIN"))
	}
	b.run(job.Dispatch)
	b.isSent("AGAIN")
}

func TestATwinThatAppearsInMidRunStopsTheSend(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.PayCenter.Concurrency = 1
	r := b.queue(2)[1]
	b.answerPayments(func(_ int, _ http.ResponseWriter, pay func()) {
		history := b.input("sent.csv", "business_id,amount,debtor_account,creditor_account,creditor_routing,notes,sent_at,track_id",
			"OLD-7,"+r.Amount.String()+","+r.DebtorAccount+","+r.CreditorAccount+","+r.CreditorRouting+","+r.Notes+",2026-06-02T11:00:00-04:00,trk-old")
		_, err := b.Ingest().ImportTransfers(t.Context(), history, ingest.TransfersOptions{Sent: true})
		equal(t, "importing", err, nil)
		pay()
	})
	b.run(job.Dispatch)
	b.isHeld(r.BusinessID, "OLD-7, which was sent")
	equal(t, "POSTs", b.traffic().Posts, 1)
}

func TestAnIdThatOnlyLooksLikeAnotherIsNeverSentUnasked(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	_, err := b.Ingest().ImportTransfers(t.Context(), b.input("sent.csv", "business_id,amount,debtor_account,sent_at,track_id",
		"OLD-\u200b1,5.00,1111,2026-01-05T11:00:00Z,trk-1", "BARRED-1,faulty,1111,2026-01-05T11:00:00Z,trk-2"), ingest.TransfersOptions{Sent: true, SkipInvalid: true})
	check(t, err)
	ids := []string{"INV-1", "inv-1", "INV\u20131", "ＩＮＶ-1", "INV -1", "OLD-1", "barred-1", "INV1", "INV-2", "Straße-1", "STRASSE-1", "STRAẞE-1"}
	for i, r := range b.requests.Take(len(ids)) {
		b.stageAs(r, ids[i])
	}
	b.run(job.Dispatch)
	b.isSent("INV-1", "INV1", "INV-2", "Straße-1")
	b.isHeld("STRASSE-1", "its id looks the same as Straße-1")
	b.isHeld("STRAẞE-1", "its id looks the same as Straße-1")
	for _, id := range ids[1:5] {
		b.isHeld(id, "its id looks the same as INV-1")
	}
	b.isHeld("OLD-1", "looks the same as OLD-")
	b.isHeld("barred-1", "BARRED-1, and a history file lists it as sent")

	must(b.act(recon.Release, "inv-1"))
	b.run(job.Dispatch)
	b.isSent("inv-1")
	equal(t, "POSTs", b.traffic().Posts, 5)
}
