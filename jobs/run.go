package jobs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"payrecon/recon"
	"payrecon/sql/ops"
	"payrecon/sql/pg"
)

// Stage is one step of a run.
type Stage string

// The stages.
const (
	Pull     Stage = "pull"
	Dispatch Stage = "dispatch"
	Poll     Stage = "poll"
	Ledger   Stage = "ledger"
	Report   Stage = "report"
	Notify   Stage = "notify"
)

// Stages lists every stage, in the order in which they run.
func Stages() []Stage { return []Stage{Pull, Dispatch, Poll, Ledger, Report, Notify} }

// RunRequest says what to run.
type RunRequest struct {
	// Stages are run in their own order, whatever it is here. None means all.
	Stages []Stage
	// Days, when set, makes this a rerun: it never dispatches, and the nightly position stays.
	Days recon.Range
	// Finished is told of each stage as it ends.
	Finished func(ops.Run)
	// StageTimeout, if set, bounds each stage, with its wait for another process.
	StageTimeout time.Duration

	// skipBusy passes over a stage that is running elsewhere, so that the later ones are not held up.
	skipBusy bool
	// again is an incomplete nightly report, whose days the report stage then covers.
	again *recon.Report
}

// Includes reports whether the stage will do any work.
func (r RunRequest) Includes(stage Stage) bool {
	return r.names(stage) && (stage != Dispatch || !r.isRerun())
}

func (r RunRequest) names(stage Stage) bool {
	return len(r.Stages) == 0 || slices.Contains(r.Stages, stage)
}

func (r RunRequest) isRerun() bool { return r.Days != recon.Range{} }

// RunResult is what a run did.
type RunResult struct {
	id     string
	Stages []ops.Run
	// Report is nil if none was issued.
	Report *IssuedReport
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

// skipped is how a stage says that it had nothing to work with.
type skipped string

func (s skipped) Error() string { return string(s) }

// errStopped is the error of a stage that a signal ended early.
var errStopped = errors.New("stopped before it was done: the next run carries on")

// errTimedOut is the error of a stage that took too long.
var errTimedOut = errors.New("it took longer than run.stage_timeout")

// errBusy ends the wait for a stage that is not worth waiting for.
const errBusy = skipped("another run is doing this stage")

// Run runs stages one after another. One that fails does not stop the rest.
func (j Jobs) Run(ctx context.Context, request RunRequest) (RunResult, error) {
	result := RunResult{id: uuid.NewString()[:8]}
	j.Log = j.Log.With("run", result.id)
	if !request.isRerun() {
		if _, err := j.day(ctx, pg.FirstRun, j.Today()); err != nil {
			return result, err
		}
	}
	work := map[Stage]stageFunc{
		Pull: func(j Jobs, ctx context.Context, run *ops.Run) error {
			return cmp.Or(j.applyDeliveries(ctx, run.Counts), j.pull(ctx, run))
		},
		Dispatch: Jobs.dispatch, Poll: Jobs.poll, Ledger: Jobs.ledger, Notify: Jobs.notify,
		Report: func(j Jobs, ctx context.Context, run *ops.Run) (err error) {
			if err := j.applyDeliveries(ctx, run.Counts); err != nil {
				return err
			}
			if request.again != nil {
				result.Report, err = j.reportAgain(ctx, run, request.again)
			} else {
				result.Report, err = j.reportStage(ctx, run, request.Days)
			}
			return err
		},
	}
	if request.isRerun() {
		work[Dispatch] = func(Jobs, context.Context, *ops.Run) error { return skipped("a rerun never dispatches") }
	}
	for _, stage := range Stages() {
		if !request.names(stage) {
			continue
		}
		if ctx.Err() != nil {
			return result, errStopped
		}
		run := j.runStage(ctx, result.id, request, stage, work[stage])
		result.Stages = append(result.Stages, run)
		if request.Finished != nil {
			request.Finished(run)
		}
	}
	return result, nil
}

// stageFunc does a stage's work, and puts its counts and any message in run.
type stageFunc func(j Jobs, ctx context.Context, run *ops.Run) error

func (j Jobs) runStage(ctx context.Context, runID string, request RunRequest, stage Stage, work stageFunc) ops.Run {
	ctx, cancel := withStageTimeout(ctx, request.StageTimeout)
	defer cancel()
	j.Log = j.Log.With("stage", string(stage))
	run := ops.Run{RunID: runID, Stage: string(stage), StartedAt: j.now(), Counts: ops.Counts{}}
	conclude := func(err error) {
		run.EndedAt, run.Result = j.now(), ops.Succeeded
		if reason, skip := errors.AsType[skipped](err); skip {
			run.Result, run.Message = ops.Skipped, string(reason)
		} else if err != nil {
			run.Result, run.Message = ops.Failed, err.Error()
		}
	}
	err := j.locked(ctx, stage, request.skipBusy, func(ctx context.Context) error {
		logged, err := j.Ops.BeginRun(ctx, runID, string(stage), j.now())
		if err != nil {
			return err
		}
		run = logged
		err = j.guarded(func() error {
			if err := j.Store.CatchUp(ctx); err != nil {
				return err
			}
			return work(j, ctx, &run)
		})
		err = explainStop(ctx, err)
		conclude(err)
		// A signal is no failure of the stage's, and a deployment should alarm nobody.
		if logged = run; errors.Is(err, errStopped) {
			logged.Result = ops.Interrupted
		}
		logged.Idle = isIdle(logged)
		return j.persist(ctx, func(ctx context.Context) error { return j.Ops.EndRun(ctx, logged) })
	})
	if err != nil && run.Result != ops.Failed {
		conclude(explainStop(ctx, err))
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

func withStageTimeout(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	if limit == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, limit, fmt.Errorf("%w (%s): the next run carries on, or raise the limit", errTimedOut, limit))
}

// explainStop replaces whatever error a cancelled context caused with why it was cancelled.
func explainStop(ctx context.Context, err error) error {
	switch cause := context.Cause(ctx); {
	case err == nil || cause == nil:
		return err
	case errors.Is(cause, pg.ErrLockLost), errors.Is(cause, errTimedOut):
		return cause
	default:
		return errStopped
	}
}
