package jobs

import (
	"context"
	"errors"
	"fmt"

	"payrecon/sql/ops"
)

// asReport does work outside a run as the report stage would: alone, and with every fact taken in.
// No report may miss an event that was acknowledged.
func (j Jobs) asReport(ctx context.Context, work func(context.Context) error) error {
	return j.locked(ctx, Report, false, func(ctx context.Context) error {
		err := j.applyDeliveries(ctx, ops.Counts{})
		if err == nil {
			err = j.Store.CatchUp(ctx)
		}
		if err == nil {
			err = work(ctx)
		}
		return explainStop(ctx, err)
	})
}

// locked does work while no other process, on any host, runs this stage for this institution.
func (j Jobs) locked(ctx context.Context, stage Stage, skipBusy bool, work func(context.Context) error) error {
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	held, release, err := j.DB.Lock(ctx, string(stage), func() {
		if skipBusy {
			giveUp(errBusy)
			return
		}
		j.Log.Info(fmt.Sprintf("waiting for another process to finish its %s stage", stage))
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
	if err := j.DB.CheckSchema(held); err != nil {
		return err
	}
	if err := j.trustTime(held); err != nil {
		return err
	}
	return work(held)
}
