package jobs

import (
	"context"
	"slices"
	"time"

	"payrecon/jobs/internal/job"
	"payrecon/recon"
	"payrecon/sql/ops"
)

// watch is what a keeper remembers about an incomplete report.
type watch struct {
	// inputs are those that were last found to close none of its gaps.
	inputs string
	// days are the report's, unless this keeper has issued it again.
	days     recon.Range
	failures int
	retryAt  time.Time
}

// followUp issues an incomplete nightly report again once one of its reasons is gone. Only a
// draft can tell which days it needs, so one is made whenever the inputs have changed.
func (k *keeper) followUp(ctx context.Context) error {
	report, err := k.Reports.LastNightlyReport(ctx)
	if err == nil && report.Complete && report.Range == k.watch.days {
		return k.announce(ctx)
	}
	if err != nil || report.Version == 0 || report.Complete || k.Now().Before(k.watch.retryAt) {
		return err
	}
	inputs, err := k.Publish().DescribeInputs(ctx, report)
	if err != nil || inputs == k.watch.inputs {
		return err
	}
	return k.alone(ctx, func(ctx context.Context, slot ops.Slot) error {
		if slices.Contains(slot.Pending, string(job.Report)) {
			return nil // the slot's own report will cover these days
		}
		k.watch.failures++
		k.watch.retryAt = k.Now().Add(retryPause(k.watch.failures))
		arrived, err := k.Publish().HasFewerGaps(ctx, report, k.stageTimeout)
		if err != nil {
			return err
		}
		if arrived {
			request := k.request(string(job.Report))
			request.again, request.Finished = &report, func(run ops.Run) { k.note(ctx, run) }
			if result, err := k.Run(ctx, request); err != nil || slices.Contains(result.Failed(), string(job.Report)) {
				return err
			}
		}
		if k.watch = (watch{inputs: inputs}); !arrived {
			k.watch.days = report.Range
		}
		return nil
	})
}

// announce sends the morning mail of a rerun that took the incomplete report's place.
func (k *keeper) announce(ctx context.Context) error {
	k.watch = watch{}
	request := k.request(string(job.Notify))
	if len(request.Stages) == 0 {
		return nil
	}
	request.Finished = func(run ops.Run) { k.note(ctx, run) }
	_, err := k.Run(ctx, request)
	return err
}
