package jobs

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"

	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/publish"
	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/ops"
	"payrecon/sql/pg"
)

// RunRequest says what to run.
type RunRequest struct {
	// Stages are run in their own order, whatever it is here. None means all.
	Stages []job.Stage
	// Days, when set, makes this a rerun: it never dispatches, and the nightly position stays.
	Days recon.Range
	// Finished is told of each stage as it ends.
	Finished func(ops.Run)
	// StageTimeout, if set, bounds each stage, with its wait for another process.
	StageTimeout time.Duration

	// skipBusy passes over a stage that is running elsewhere, so that the later ones are not held up.
	skipBusy bool
	// again is an incomplete nightly report, whose days the report stage then covers.
	again *report.Report
}

// Includes reports whether the stage will do any work.
func (r RunRequest) Includes(stage job.Stage) bool {
	return r.names(stage) && (stage != job.Dispatch || !r.isRerun())
}

func (r RunRequest) names(stage job.Stage) bool {
	return len(r.Stages) == 0 || slices.Contains(r.Stages, stage)
}

func (r RunRequest) isRerun() bool { return r.Days != recon.Range{} }

// RunResult is what a run did.
type RunResult struct {
	id     string
	Stages []ops.Run
	// Report is nil if none was issued.
	Report *publish.Issued
}

// Failed lists the stages that failed.
func (r RunResult) Failed() (stages []string) {
	for _, run := range r.Stages {
		if run.Result == ops.Failed {
			stages = append(stages, run.Stage)
		}
	}
	return stages
}

// Run runs stages one after another. One that fails does not stop the rest.
func (j Jobs) Run(ctx context.Context, request RunRequest) (RunResult, error) {
	result := RunResult{id: uuid.NewString()[:8]}
	j.Log = j.Log.With("run", result.id)
	if !request.isRerun() {
		if _, err := j.DB.InitDay(ctx, pg.FirstRun, j.Today()); err != nil {
			return result, err
		}
	}
	for _, stage := range job.Stages() {
		if !request.names(stage) {
			continue
		}
		if ctx.Err() != nil {
			return result, job.ErrStopped
		}
		run := j.runStage(ctx, request, stage, &result)
		result.Stages = append(result.Stages, run)
		if request.Finished != nil {
			request.Finished(run)
		}
	}
	return result, nil
}

// work does one stage, and puts its counts and any message in run.
func (j Jobs) work(ctx context.Context, request RunRequest, stage job.Stage, run *ops.Run, result *RunResult) (err error) {
	if err := j.Store.CatchUp(ctx); err != nil {
		return err
	}
	if (stage == job.Pull || stage == job.Ledger) && request.Includes(job.Dispatch) && !request.Includes(job.Report) {
		// These would wait for an import, and payments behind them. A report needs them, and does wait.
		if importing, err := j.Store.Importing(ctx); err != nil || importing {
			return cmp.Or[error](err, job.Skipped("an import is running"))
		}
	}
	switch stage {
	case job.Pull:
		return cmp.Or(j.Ingest().ApplyDeliveries(ctx, run.Counts), j.Ingest().Pull(ctx, run))
	case job.Dispatch:
		if request.isRerun() {
			return job.Skipped("a rerun never dispatches")
		}
		return j.Pay().Dispatch(ctx, run)
	case job.Poll:
		return j.Pay().Poll(ctx, run)
	case job.Ledger:
		return j.Ingest().LoadLedger(ctx, run)
	case job.Report:
		result.Report, err = j.Publish().RunStage(ctx, run, request.Days, request.again)
		return err
	default:
		// What is in the outbox goes even if the watch fails.
		return cmp.Or(j.watchLiquidity(ctx), j.Notifier().Deliver(ctx, run))
	}
}

func (j Jobs) runStage(ctx context.Context, request RunRequest, stage job.Stage, result *RunResult) ops.Run {
	ctx, cancel := job.WithStageTimeout(ctx, request.StageTimeout)
	defer cancel()
	j.Log = j.Log.With("stage", string(stage))
	run := ops.Run{RunID: result.id, Stage: string(stage), StartedAt: j.Now(), Counts: ops.Counts{}}
	conclude := func(err error) {
		run.EndedAt, run.Result = j.Now(), ops.Succeeded
		if reason, skip := errors.AsType[job.Skipped](err); skip {
			run.Result, run.Message = ops.Skipped, string(reason)
		} else if err != nil {
			run.Result, run.Message = ops.Failed, err.Error()
		}
	}
	err := j.WithStageLock(ctx, stage, request.skipBusy, func(ctx context.Context) error {
		logged, err := j.Ops.BeginRun(ctx, result.id, string(stage), j.Now())
		if err != nil {
			return err
		}
		run = logged
		err = job.ExplainStop(ctx, j.Guarded(func() error { return j.work(ctx, request, stage, &run, result) }))
		conclude(err)
		// A signal is no failure of the stage's, and a deployment should alarm nobody.
		if logged = run; errors.Is(err, job.ErrStopped) {
			logged.Result = ops.Interrupted
		}
		logged.Idle = isIdle(logged)
		return j.Persist(ctx, func(ctx context.Context) error { return j.Ops.EndRun(ctx, logged) })
	})
	if err != nil && run.Result != ops.Failed {
		conclude(job.ExplainStop(ctx, err))
	}
	return run
}

// countsOfLooking are those that a stage has even when it changes nothing.
var countsOfLooking = []string{"pages", "looked_up", "other_api", "queued"}

// isIdle reports whether a run found nothing to do.
func isIdle(run ops.Run) bool {
	for name, count := range run.Counts {
		if count != 0 && !slices.Contains(countsOfLooking, name) {
			return false
		}
	}
	return run.Result == ops.Succeeded || run.Result == ops.Skipped
}
