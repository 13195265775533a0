package job

import (
	"context"
	"errors"
	"fmt"
	"time"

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

// Names gives stages as the database and the commands name them.
func Names(stages []Stage) []string {
	return pg.ArrayOf(stages, func(stage *Stage) string { return string(*stage) })
}

// Skipped is how a stage says that it had nothing to work with.
type Skipped string

func (s Skipped) Error() string { return string(s) }

// ErrStopped is the error of a stage that a signal ended early.
var ErrStopped = errors.New("stopped before it was done: the next run carries on")

// errTimedOut is the error of a stage that took too long.
var errTimedOut = errors.New("it took longer than run.stage_timeout")

// WithStageTimeout ends ctx after limit, if that is set, with a cause that names the setting.
func WithStageTimeout(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	if limit == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, limit, fmt.Errorf("%w (%s): the next run carries on, or raise the limit", errTimedOut, limit))
}

// ExplainStop replaces whatever error a cancelled context caused with why it was cancelled.
func ExplainStop(ctx context.Context, err error) error {
	switch cause := context.Cause(ctx); {
	case err == nil || cause == nil:
		return err
	case errors.Is(cause, pg.ErrLockLost), errors.Is(cause, errTimedOut):
		return cause
	default:
		return ErrStopped
	}
}

// WithStageLock does work while no other process, on any host, runs this stage for this institution.
// With skipBusy it does not wait for one that does, and returns a [Skipped].
func (e Env) WithStageLock(ctx context.Context, stage Stage, skipBusy bool, work func(context.Context) error) error {
	waiting := func() { e.Log.Info(fmt.Sprintf("waiting for another process to finish its %s stage", stage)) }
	if skipBusy {
		waiting = nil
	}
	held, release, err := e.DB.Lock(ctx, string(stage), waiting)
	if errors.Is(err, pg.ErrLockHeld) {
		return Skipped("another run is doing this stage")
	} else if err != nil {
		return err
	}
	defer release()
	if err := e.DB.CheckSchema(held); err != nil {
		return err
	}
	if err := e.TrustTime(held); err != nil {
		return err
	}
	return work(held)
}
