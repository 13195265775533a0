package publish

import (
	"context"

	"payrecon/jobs/internal/job"
	"payrecon/sql/ops"
)

// asReport does work outside a run as the report stage would: alone, and with every fact taken in.
// No report may miss an event that was acknowledged.
func (j Jobs) asReport(ctx context.Context, work func(context.Context) error) error {
	return j.Locked(ctx, job.Report, false, func(ctx context.Context) error {
		err := j.Intake.ApplyDeliveries(ctx, ops.Counts{})
		if err == nil {
			err = j.Store.CatchUp(ctx)
		}
		if err == nil {
			err = work(ctx)
		}
		return job.ExplainStop(ctx, err)
	})
}
