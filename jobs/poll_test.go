package jobs

import (
	"net/http"
	"testing"
	"time"

	"payrecon/fixtures/simulator"
	"payrecon/sql/store"
)

// pollAfter moves the clock on, polls, and returns how many lookups that took.
func (b *bench) pollAfter(wait time.Duration) int {
	b.t.Helper()
	b.clock.advance(wait)
	before := b.traffic().Lookups
	b.run(Poll)
	return b.traffic().Lookups - before
}

func TestPollFollowsOnlyWhatMayHaveLeftAndHasNoEnd(t *testing.T) {
	t.Parallel()
	b := newBenchOn(t, simulator.Config{Seed: 1, Breaks: map[string]simulator.BreakType{
		"PAY-000002": simulator.OutcomeUnknown, "PAY-000003": simulator.NotSent,
	}})
	b.queue(3)
	b.run(Dispatch)
	b.fail(simulator.PaidDropped)
	b.queue(1)
	b.run(Dispatch)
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
		b.run(Dispatch)
		b.clock.advance(time.Hour)
		b.run(Pull)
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
	b.run(Dispatch)
	for _, wait := range []time.Duration{time.Hour, time.Minute, 13 * time.Minute} {
		b.pollAfter(wait)
		equal(t, "absent", b.item(firstID).Status.Absent, false)
		equal(t, "statuses", b.statuses(), map[string]int{"unknown/pending": 2})
	}
	b.pollAfter(time.Minute)
	equal(t, "absent", b.item(firstID).Status.Absent, true)
	b.run(Dispatch)
	equal(t, "statuses", b.statuses(), map[string]int{"unknown/pending": 1, "refused/none": 1})
	equal(t, "attempts", b.item(firstID).Status.Attempts, 1)
}

func TestLookupsStopAfter30DaysAndTheExceptionSaysWhy(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.fail(simulator.UnpaidDropped)
	b.queue(1)
	b.run(Dispatch)
	equal(t, "lookups on the last day", b.pollAfter(30*24*time.Hour-time.Second), 1)
	equal(t, "lookups after it", b.pollAfter(time.Second), 0)
	b.clock.advance(time.Second)
	mentions(t, b.report(tuesday, tuesday).Exceptions[0].Reason, "30 days")
}

func TestAPollThatCouldNotAskFailsAndChangesNothing(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.queue(1)
	b.run(Dispatch)
	b.fail(simulator.TryLater)
	run := b.attempt(Poll)
	equal(t, "result", run.Result, store.Failed)
	mentions(t, run.Message, "1 could not be looked up")
	equal(t, "statuses", b.statuses(), map[string]int{"submitted/pending": 1})
}
