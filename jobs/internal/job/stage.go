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

// Skipped is how a stage says that it had nothing to work with.
type Skipped string

func (s Skipped) Error() string { return string(s) }

// ErrStopped is the error of a stage that a signal ended early.
var ErrStopped = errors.New("stopped before it was done: the next run carries on")

// errTimedOut is the error of a stage that took too long.
var errTimedOut = errors.New("it took longer than run.stage_timeout")

// errBusy ends the wait for a stage that is not worth waiting for.
const errBusy = Skipped("another run is doing this stage")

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

func NamesOf(stages []Stage) (names []string) {
	for _, stage := range stages {
		names = append(names, string(stage))
	}
	return names
}

// Locked does work while no other process, on any host, runs this stage for this institution.
func (e Env) Locked(ctx context.Context, stage Stage, skipBusy bool, work func(context.Context) error) error {
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	held, release, err := e.DB.Lock(ctx, string(stage), func() {
		if skipBusy {
			giveUp(errBusy)
			return
		}
		e.Log.Info(fmt.Sprintf("waiting for another process to finish its %s stage", stage))
	})
	if err == nil {
		defer release()
	}
	switch {
	case errors.Is(context.Cause(ctx), errBusy):
		return errBusy
	case err != nil:
		return err
	}
	if err := e.DB.CheckSchema(held); err != nil {
		return err
	}
	if err := e.TrustTime(held); err != nil {
		return err
	}
	return work(held)
}
