package jobs

import (
	"net/http"
	"path"
	"sync/atomic"
	"testing"
	"time"

	"payrecon/fixtures/simulator"
	"payrecon/jobs/internal/ingest"
	"payrecon/jobs/internal/job"
	"payrecon/recon"
	"payrecon/sql/ops"
)

// pollAfter moves the clock on, polls, and returns how many lookups that took.
func (b *bench) pollAfter(wait time.Duration) int {
	b.t.Helper()
	b.clock.advance(wait)
	before := b.traffic().Lookups
	b.run(job.Poll)
	return b.traffic().Lookups - before
}

func TestPollFollowsOnlyWhatMayHaveLeftAndHasNoEnd(t *testing.T) {
	t.Parallel()
	b := newBenchOn(t, simulator.Config{Seed: 1, Breaks: map[string]simulator.BreakType{
		"PAY-000002": simulator.OutcomeUnknown, "PAY-000003": simulator.NotSent,
	}})
	b.queue(3)
	b.run(job.Dispatch)
	b.fail(simulator.PaidDropped)
	b.queue(1)
	b.run(job.Dispatch)
	b.queue(1)
	must(b.Store.AdmitStaged(t.Context(), noon))

	equal(t, "first lookups", b.pollAfter(time.Minute), 3)
	equal(t, "statuses", b.statuses(), map[string]int{"submitted/accepted": 2, "submitted/pending": 1, "refused/none": 1, "queued/none": 1})
	stored := b.column("SELECT count(*) FROM payrecon.observation")
	equal(t, "later lookups", b.pollAfter(time.Minute), 1)
	equal(t, "observations after the same answer again", b.column("SELECT count(*) FROM payrecon.observation"), stored)
}

func TestPollAsksAboutAConflictAndAHeldEvent(t *testing.T) {
	t.Parallel()
	for _, planted := range []simulator.BreakType{simulator.OutcomeConflict, simulator.HeldEvent, simulator.UnknownStatus} {
		b := newBenchOn(t, simulator.Config{Seed: 1, Breaks: map[string]simulator.BreakType{firstID: planted}})
		b.queue(2)
		b.run(job.Dispatch)
		b.clock.advance(time.Hour)
		b.run(job.Pull)
		equal(t, "lookups for "+string(planted), b.pollAfter(0), 1)
	}
}

func TestThreeNotFoundsThatSpanTheSettingMakeAPaymentAbsent(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.answerPayments(func(n int, w http.ResponseWriter, _ func()) {
		replyWith(w, []int{http.StatusBadGateway, http.StatusUnprocessableEntity}[min(n-1, 1)], errorBody("79999"))
	})
	b.PayCenter.Concurrency = 1
	b.queue(2)
	b.run(job.Dispatch)
	for _, wait := range []time.Duration{time.Hour, time.Minute, 13 * time.Minute} {
		b.pollAfter(wait)
		equal(t, "absent", b.item(firstID).Status.Absent, false)
		equal(t, "statuses", b.statuses(), map[string]int{"unknown/pending": 2})
	}
	b.pollAfter(time.Minute)
	equal(t, "absent", b.item(firstID).Status.Absent, true)
	b.run(job.Dispatch)
	equal(t, "statuses", b.statuses(), map[string]int{"unknown/pending": 1, "refused/none": 1})
	equal(t, "attempts", b.item(firstID).Status.Attempts, 1)
}

func TestLookupsStopAfter30DaysAndTheExceptionSaysWhy(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.fail(simulator.UnpaidDropped)
	b.queue(1)
	b.run(job.Dispatch)
	equal(t, "lookups on the last day", b.pollAfter(30*24*time.Hour-time.Second), 1)
	equal(t, "lookups after it", b.pollAfter(time.Second), 0)
	b.clock.advance(time.Second)
	mentions(t, b.report(tuesday, tuesday).Exceptions[0].Reason, "30 days")
}

func TestAPollThatCouldNotAskFailsAndChangesNothing(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.queue(1)
	b.run(job.Dispatch)
	b.fail(simulator.TryLater)
	run := b.attempt(job.Poll)
	equal(t, "result", run.Result, ops.Failed)
	mentions(t, run.Message, "1 could not be looked up")
	equal(t, "statuses", b.statuses(), map[string]int{"submitted/pending": 1})

	b.fail()
	b.queue(2)
	b.run(job.Dispatch)
	b.fail(simulator.TryLater)
	mentions(t, b.attempt(job.Poll).Message, "stopped after 10 failures")
}

func TestPollAsksByTrackIDAndByRequestIDIfThatFindsNothing(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.queue(1)
	b.run(job.Dispatch)
	trackID := string(b.item(firstID).TrackIDs[0])
	var asked atomic.Int64
	b.intercept(&b.PayCenter.URL, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if path.Base(r.URL.Path) == trackID && asked.Add(1) > 1 {
			replyWith(w, http.StatusNotFound, errorBody("70761"))
			return
		}
		next.ServeHTTP(w, r)
	})
	equal(t, "lookups, and those by track id", []int{b.pollAfter(0), int(asked.Load())}, []int{1, 1})
	b.pollAfter(time.Minute)
	equal(t, "lookups by track id", asked.Load(), 2)
	equal(t, "statuses", b.statuses(), map[string]int{"submitted/accepted": 1})
}

func TestASecondPaymentIsFoundWhenTheFirstOnesEventIsLost(t *testing.T) {
	t.Parallel()
	for name, send := range map[string]func(*bench){
		"answered":        func(b *bench) { b.queue(1); b.run(job.Dispatch) },
		"its answer lost": func(b *bench) { b.fail(simulator.PaidDropped); b.queue(1); b.run(job.Dispatch); b.fail() },
		"its attempt erased by a restore": func(b *bench) {
			requests := b.queue(1)
			b.run(job.Dispatch)
			b.useNewDatabase()
			b.stage(requests...)
			must(b.Store.AdmitStaged(b.t.Context(), noon))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBenchOn(t, simulator.Config{Seed: 1, Breaks: map[string]simulator.BreakType{firstID: simulator.DuplicatePayment}})
			send(b)
			b.clock.advance(time.Minute)
			b.importAcceptanceOf(b.sim.Books().Payments[1])
			equal(t, "before the poll", b.statuses(), map[string]int{"submitted/accepted": 1})
			b.run(job.Poll)
			exceptions := b.report(tuesday, tuesday).Exceptions
			if len(exceptions) != 1 || exceptions[0].Type != recon.DuplicatePayment {
				t.Errorf("exceptions: %+v", exceptions)
			}
			equal(t, "later lookups", b.pollAfter(time.Minute), 0)
		})
	}
}

func (b *bench) importAcceptanceOf(p simulator.Payment) {
	b.importEvent(soundEventHeader, map[string]string{
		"PmtHubActType": "DrPmt", "PmtHubActStat": "Acpt", "PmtHubTrakId": p.TrackIDs[0], "X-Request-ID": p.RequestID, "TrnRcptId": p.ReceiptID,
	})
}

const soundEventHeader = "<EventUniqueId>1</EventUniqueId><EventTimeDt>2026-06-02T16:00:02</EventTimeDt>"

// importEvent imports one payment event of ours. header gives its id and time.
func (b *bench) importEvent(header string, values map[string]string) {
	data := ""
	for name, value := range values {
		data += "<EventDataInfo><Name>" + name + "</Name><Val>" + value + "</Val></EventDataInfo>"
	}
	must(b.Ingest().ImportEvents(b.t.Context(), b.input("event.xml", "<EESEventInfoArray><EESEventInfo><EventNum>800</EventNum>", header,
		"<InstId>"+simulator.RoutingNumber+"</InstId><ProdEnv>PROD</ProdEnv>",
		"<EventDataInfoArray>"+data+"</EventDataInfoArray></EESEventInfo></EESEventInfoArray>"), ingest.ImportOptions{}))
}
