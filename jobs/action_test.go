package jobs

import (
	"net/http"
	"testing"
	"time"

	"payrecon/fixtures/simulator"
	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/pay"
	"payrecon/recon"
	"payrecon/sql/ops"
)

func (b *bench) act(kind recon.ObservationKind, ids ...string) (pay.Effect, error) {
	b.t.Helper()
	var transfers []recon.FactID
	for _, id := range ids {
		transfers = append(transfers, b.item(id).Transfer.ID)
	}
	return b.Pay().Act(b.t.Context(), pay.Action{Kind: kind, By: "operator", Reason: "asked to"}, transfers)
}

// lose sends n payments under some faults, and polls until any that lookups miss is absent.
func (b *bench) lose(n int, faults ...simulator.Fault) {
	b.t.Helper()
	rates := map[simulator.Fault]float64{}
	for _, fault := range faults {
		rates[fault] = 1
	}
	b.sim.SetFaults(simulator.Faults{Rates: rates, HiddenFor: time.Hour})
	b.queue(n)
	b.attempt(job.Dispatch)
	for range 3 {
		b.run(job.Poll)
		b.clock.advance(8 * time.Minute)
	}
}

func TestAResendLooksOnceMoreAndSendsNothingThatPayCenterHas(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.lose(1, simulator.PaidServerError, simulator.HiddenFromLookups)
	equal(t, "absent", b.item(firstID).Status.Absent, true)
	b.fail(simulator.Outage)
	_, err := b.act(recon.Resend, firstID)
	mentions(t, err, "503")
	b.fail(simulator.ForgottenRequestID)
	mentions(t, must(b.act(recon.Resend, firstID)).Refused, "PayCenter has it after all")
	equal(t, "posts", b.traffic().Posts, 1)
	equal(t, "submission", b.item(firstID).Status.Submission, recon.Submitted)
}

func TestAResendStopsAtTheFirstFailureAndIsNotAbsentAgainAtOnce(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.lose(2, simulator.UnpaidServerError)
	effect, err := b.act(recon.Resend, firstID, "PAY-000002")
	mentions(t, err, "resend "+firstID, "500")
	equal(t, "resent and posts", []int{effect.Total.Count, b.traffic().Posts}, []int{1, 3})
	mentions(t, must(b.act(recon.Resend, firstID)).Refused, "not absent yet")
}

func TestAReleaseLeavesWhatWasCancelledWhileAPersonWasAsked(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.PayCenter.Limits.MaxAmount = 1
	b.queue(2)
	b.run(job.Dispatch)
	must(b.act(recon.Cancel, firstID))
	mentions(t, must(b.act(recon.Release, firstID, "PAY-000002")).Refused, "it was cancelled")
	equal(t, "statuses", b.statuses(), map[string]int{"cancelled/none": 1, "queued/none": 1})
}

func TestAPauseInMidRunLetsNoOtherRequestBegin(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.PayCenter.Concurrency = 1
	b.answerPayments(func(n int, _ http.ResponseWriter, pay func()) {
		if n == 2 {
			equal(t, "pausing", b.Custody.Pause(t.Context(), "operator", "a wrong file", b.Clock()), nil)
		}
		pay()
	})
	b.queue(5)
	run := b.attempt(job.Dispatch)
	equal(t, "result", run.Result, ops.Skipped)
	mentions(t, run.Message, "paused by operator", "a wrong file")
	equal(t, "statuses", b.statuses(), map[string]int{"submitted/pending": 2, "queued/none": 3})
	must(b.Pay().Resume(t.Context(), "operator", "checked"))
	b.run(job.Dispatch)
	equal(t, "posts", b.traffic().Posts, 5)
}

func TestAManualActionIsListedInEachVersionThatFinanceMaySign(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.night(tuesday + 1)
	b.clock.advance(time.Minute)
	check(t, b.Custody.Pause(t.Context(), "operator", "a wrong file", b.Clock()))
	equal(t, "a rerun", len(b.report(tuesday-1, tuesday-1).Actions), 1)
	equal(t, "the rerun that replaces it", len(b.report(tuesday-1, tuesday-1).Actions), 1)
	equal(t, "a rerun of another day", len(b.report(tuesday, tuesday).Actions), 0)
	b.clock.advance(24 * time.Hour)
	equal(t, "a night without its ledger", len(b.run().Report.Actions), 1)
	equal(t, "the night that supersedes it", len(b.night(tuesday+3).Report.Actions), 1)
	equal(t, "the next night", len(b.night(tuesday+4).Report.Actions), 0)
}
