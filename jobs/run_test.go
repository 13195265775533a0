package jobs

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"payrecon/jobs/internal/job"
	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/ops"
)

func results(runs []ops.Run) string {
	var words []string
	for _, run := range runs {
		if run.Stage != "notify" {
			words = append(words, run.Stage+":"+string(run.Result))
		}
	}
	return strings.Join(words, " ")
}

func TestPaymentsGoFromTheStagingTableToACleanReport(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	requests := b.queue(12)
	b.run()
	b.night(tuesday + 1)
	b.night(tuesday + 2)

	issued := b.report(tuesday, tuesday+1)
	equal(t, "summary", issued.Summary, report.Summary{Counts: report.Counts{Items: 12, Matched: 12}, Since: 2})
	equal(t, "clean", issued.Clean(), true)
	equal(t, "POSTs", b.traffic().Posts, 12)
	for _, r := range requests {
		for _, private := range []string{r.DebtorAccount, r.CreditorAccount, b.PayCenter.Secret, b.EES.Password} {
			if strings.Contains(b.log.String(), private) {
				t.Errorf("the log shows %s", private)
			}
		}
	}
}

func TestAFailedStageStopsNoLaterOne(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.EES.Password = "wrong"
	b.queue(1)

	result := must(b.Run(t.Context(), RunRequest{}))
	equal(t, "results", results(result.Stages), "pull:failed dispatch:succeeded poll:succeeded ledger:succeeded report:succeeded")
	equal(t, "failed", result.Failed(), []string{"pull"})
	mentions(t, result.Stages[0].Message, "PAYRECON_EES_PASSWORD")
	mentions(t, result.Report.IncompleteBecause, "The pull stage has not succeeded")
	equal(t, "run log", results(must(b.Ops.Runs(t.Context(), 10))),
		"report:succeeded ledger:succeeded poll:succeeded dispatch:succeeded pull:failed")
}

func TestAStageWithoutItsServiceIsSkippedAndSaysWhy(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.EES.URL, b.PayCenter.URL, b.Ledger.Inbox = "", "", ""

	result := b.run(job.Ledger, job.Poll, job.Dispatch, job.Pull)
	equal(t, "results", results(result.Stages), "pull:skipped dispatch:skipped poll:skipped ledger:skipped")
	for i, key := range []string{"ees.url", "paycenter.url", "paycenter.url", "ledger.inbox"} {
		mentions(t, result.Stages[i].Message, key)
	}
}

func TestARerunNeverDispatchesAndKeepsTheNightlyPosition(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.night(tuesday + 1)
	b.queue(1)
	b.clock.advance(48 * time.Hour)
	must(b.sim.WriteExports(b.Ledger.Inbox))

	rerun := must(b.Run(t.Context(), RunRequest{Days: recon.Range{From: tuesday, To: tuesday + 2}}))
	equal(t, "results", results(rerun.Stages), "pull:succeeded dispatch:skipped poll:succeeded ledger:succeeded report:succeeded")
	equal(t, "POSTs", b.traffic().Posts, 0)
	equal(t, "next range", b.run(job.Report).Report.Range, recon.Range{From: tuesday + 1, To: tuesday + 2})
}

func TestAStageNeverOverlapsItself(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	searching, answer := b.holdSearches()
	var processes sync.WaitGroup
	start := func(j Jobs) {
		processes.Go(func() {
			equal(t, "results", results(must(j.Run(t.Context(), RunRequest{Stages: []job.Stage{job.Pull}})).Stages), "pull:succeeded")
		})
	}
	start(b.Jobs)
	await(t, "a search", searching)
	b.reopen(func(*recon.Rules) {})
	start(b.Jobs)
	b.awaitALockWaiter()
	equal(t, "searches by the second process", len(searching), 0)
	passedOver := must(b.Run(t.Context(), RunRequest{Stages: []job.Stage{job.Pull}, skipBusy: true})).Stages[0]
	equal(t, "a run that does not wait", []string{string(passedOver.Result), passedOver.Message}, []string{"skipped", "another run is doing this stage"})
	equal(t, "another stage meanwhile", b.attempt(job.Ledger).Result, ops.Succeeded)
	answer()
	processes.Wait()
}

func TestTheRunLogShowsAStageWhoseProcessDied(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	_, die, err := b.DB.Lock(t.Context(), string(job.Ledger), func() {})
	check(t, err)
	must(b.Ops.BeginRun(t.Context(), "dead", string(job.Ledger), noon))
	shown := func() []string {
		troubled, _, err := b.Ops.RunPage(t.Context(), ops.RunFilter{Troubled: true, Limit: 10})
		check(t, err)
		status := must(b.Ops.Status(t.Context(), []string{string(job.Ledger)}, noon))
		return []string{results(must(b.Ops.Runs(t.Context(), 10))), string(status.Stages[0].Last.Result), results(troubled)}
	}
	equal(t, "while it lives", shown(), []string{"ledger:running", "running", ""})
	die()
	equal(t, "once it is dead", shown(), []string{"ledger:interrupted", "interrupted", "ledger:interrupted"})
	equal(t, "as readers left it", b.runsOf(job.Ledger), []string{"running"})
	b.run(job.Ledger)
	equal(t, "after the next run", b.runsOf(job.Ledger), []string{"interrupted", "succeeded"})
}

func TestIdleRunsAreFoldedWithoutServe(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	for range 3 {
		b.clock.advance(5 * time.Minute)
		b.run(job.Pull, job.Dispatch, job.Poll, job.Ledger, job.Notify)
	}
	equal(t, "run log", results(must(b.Ops.Runs(t.Context(), 99))), "ledger:succeeded poll:succeeded dispatch:succeeded pull:succeeded")
	equal(t, "last success", must(b.Ops.EndedStages(t.Context(), []string{"pull"}, time.Time{}))[0].LastSuccess, b.Clock())
	b.queue(1)
	b.run(job.Dispatch)
	b.run(job.Dispatch)
	equal(t, "around one that sent", len(b.runsOf(job.Dispatch)), 3)
}

func TestASignalStartsNoFurtherStage(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.queue(1)
	ctx, signal := context.WithCancel(t.Context())
	defer signal()

	result, err := b.Run(ctx, RunRequest{Finished: func(ops.Run) { signal() }})
	equal(t, "results", results(result.Stages), "pull:succeeded")
	mentions(t, err, "stopped before it was done")
}

func TestAStageThatIsToldToStopRaisesNoAlarm(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.queue(3)
	ctx, stop := context.WithCancel(t.Context())
	b.intercept(&b.PayCenter.URL, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		stop()
		next.ServeHTTP(w, r)
	})
	result, _ := b.Run(ctx, RunRequest{Stages: []job.Stage{job.Dispatch}})
	equal(t, "failed", result.Failed(), []string{"dispatch"})
	equal(t, "logged", must(b.Ops.Runs(t.Context(), 1))[0].Result, ops.Interrupted)
	equal(t, "told", strings.Join(b.column("SELECT type FROM payrecon.outbox"), " "), "")
}

func TestAProcessThatOutlivesAnUpgradeRunsNoStage(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.queue(1)
	b.column("INSERT INTO payrecon.schema_version (version_id, is_applied) VALUES (9999, true)")
	mentions(t, b.attempt(job.Dispatch).Message, "install the newer release")
	equal(t, "POSTs", b.traffic().Posts, 0)
}
