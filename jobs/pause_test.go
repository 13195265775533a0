package jobs

import (
	"context"
	"database/sql"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"payrecon/fixtures/simulator"
	"payrecon/jobs/internal/job"
	"payrecon/recon"
	"payrecon/sql/ops"
)

// holdWriteLock plays a long writer that nothing overtakes, until the returned function is called.
func (b *bench) holdWriteLock() (end func()) {
	t := must(b.DB.Begin(b.t.Context(), sql.LevelReadCommitted))
	b.t.Cleanup(t.Rollback)
	check(b.t, t.Hold(b.t.Context(), b.DB.ScopedLockKey("write")))
	return t.Rollback
}

// writeDuringTheFirstPost begins a long write while the first payment is in flight.
func (b *bench) writeDuringTheFirstPost(then func()) (end *func()) {
	end = new(func())
	b.PayCenter.Concurrency = 1
	b.answerPayments(func(n int, _ http.ResponseWriter, pay func()) {
		if n == 1 {
			*end = b.holdWriteLock()
			then()
		}
		pay()
	})
	return end
}

func TestASignalEndsDispatchDuringALongWriteAndLosesNoAnswer(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.queue(3)
	ctx, signal := context.WithCancel(t.Context())
	defer signal()
	endWrite := b.writeDuringTheFirstPost(signal)
	result, _ := b.Run(ctx, RunRequest{Stages: []job.Stage{job.Dispatch}})
	mentions(t, result.Stages[0].Message, job.ErrStopped.Error())
	equal(t, "answers on disk", b.column("SELECT track_id FROM payrecon.kept_answer"), b.sim.Books().Payments[0].TrackIDs)

	(*endWrite)()
	b.report(tuesday, tuesday)
	equal(t, "statuses", b.statuses(), map[string]int{"submitted/pending": 1, "queued/none": 2})
	equal(t, "lookups of the first", b.sim.Books().ByBusinessID[firstID].Lookups, 1)
}

func TestAPauseTakesEffectDuringALongWriteAndDispatchThenGoesNoFurther(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.queue(3)
	endWrite := b.writeDuringTheFirstPost(func() {
		_, err := b.Pay().Pause(t.Context(), "operator", "a wrong file")
		equal(t, "pausing", err, nil)
	})
	ended := make(chan ops.Run)
	go func() { ended <- b.attempt(job.Dispatch) }()
	b.awaitRow("SELECT 1 FROM payrecon.kept_answer")
	(*endWrite)()
	mentions(t, await(t, "its end", ended).Message, "a wrong file")
	equal(t, "statuses", b.statuses(), map[string]int{"submitted/pending": 1, "queued/none": 2})
}

func TestNothingIsSentWhileTheMarkCannotBeWritten(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.PayCenter.Concurrency = 1
	b.queue(3)
	b.answerPayments(func(n int, _ http.ResponseWriter, pay func()) {
		if pay(); n == 1 {
			equal(t, "blocking the folder", []error{os.RemoveAll(b.markDir), os.WriteFile(b.markDir, nil, 0o600)}, []error{nil, nil})
		}
	})
	for range 2 {
		run := b.attempt(job.Dispatch)
		equal(t, "result", run.Result, ops.Failed)
		mentions(t, run.Message, "paycenter.mark_dir")
	}
	equal(t, "statuses", b.statuses(), map[string]int{"submitted/pending": 1, "queued/none": 2})
}

func TestAnAttemptWhoseMarkFailsToReachTheDiskNeverLeaves(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.queue(1)
	b.intercept(&b.PayCenter.URL, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if marks, _ := filepath.Glob(filepath.Join(b.markDir, ".*")); r.Method == http.MethodGet {
			// This reads as empty, and cannot be synced.
			equal(t, "replacing the mark", []error{os.Remove(marks[0]), os.Symlink(os.DevNull, marks[0])}, []error{nil, nil})
		}
		next.ServeHTTP(w, r)
	})
	mentions(t, b.attempt(job.Dispatch).Message, "paycenter.mark_dir")
	equal(t, "POSTs", b.traffic().Posts, 0)
	equal(t, "submission", b.item(firstID).Status.Submission, recon.Queued)
}

func TestAnotherHostCanResumeADatabaseThatLacksThisOnesMark(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.queue(1)
	b.run(job.Dispatch)
	sender := b.markDir
	b.useNewDatabase()
	laptop := b.Jobs
	b.markDir = sender
	b.reopen(func(*recon.Rules) {})
	b.queue(1)
	for range 2 {
		mentions(t, b.attempt(job.Dispatch).Message, "paused by itself", "lacks what this host last did")
	}
	equal(t, "alerts", b.column("SELECT type FROM payrecon.outbox"), []string{"dispatch.paused"})
	equal(t, "seen from the other host", must(laptop.Ops.Status(t.Context(), nil, b.Clock())).PausedItself, true)
	equal(t, "POSTs", b.traffic().Posts, 1)

	mentions(t, must(laptop.Pay().Resume(t.Context(), "operator", "checked")), "now the database to send from")
	b.run(job.Pull, job.Dispatch)
	equal(t, "POSTs after resuming", b.traffic().Posts, 2)
}

func TestADatabaseThatWasInDoubtHearsOfLostPaymentsBeforeItSends(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.sim.SetFaults(simulator.Faults{HiddenFor: 48 * time.Hour, Rates: map[simulator.Fault]float64{
		simulator.HiddenFromLookups: 1, simulator.ForgottenRequestID: 1,
	}})
	paid := b.queue(1)
	b.run(job.Dispatch)
	sender := b.markDir
	b.useNewDatabase()
	b.markDir = sender
	b.reopen(func(*recon.Rules) {})
	b.clock.advance(time.Hour)
	b.stage(paid...)
	b.queue(1)
	mentions(t, must(b.Pay().Resume(t.Context(), "operator", "restored")), "pull")
	mentions(t, b.attempt(job.Dispatch).Message, "waits for `pull`")
	mentions(t, must(b.Pay().PreviewDispatch(t.Context())).WhyNot, "waits for `pull`")
	equal(t, "POSTs", b.traffic().Posts, 1)

	b.run(job.Pull, job.Dispatch)
	equal(t, "payments", len(b.sim.Books().Payments), 2)

	// A person's own pause loses nothing.
	must(b.Pay().Pause(t.Context(), "operator", "a moment"))
	must(b.Pay().Resume(t.Context(), "operator", "done"))
	b.queue(1)
	b.run(job.Dispatch)
	equal(t, "payments after a pause", len(b.sim.Books().Payments), 3)
}

func TestASignalEndsAPullDuringALongWriteAndLosesNoPage(t *testing.T) {
	t.Parallel()
	b := newPullBench(t, simulator.Faults{ConsumingReads: true})
	ctx, signal := context.WithCancel(t.Context())
	defer signal()
	var endWrite func()
	b.answerSearches(func(n int, w http.ResponseWriter, search func(http.ResponseWriter)) {
		if n == 1 {
			endWrite = b.holdWriteLock()
			signal()
		}
		search(w)
	})
	result, _ := b.Run(ctx, RunRequest{Stages: []job.Stage{job.Pull}})
	mentions(t, result.Stages[0].Message, job.ErrStopped.Error())

	endWrite()
	b.run(job.Pull)
	b.hasEveryEvent()
}
