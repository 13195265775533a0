package publish

import (
	"context"

	"payrecon/recon"
	"payrecon/sql/reports"
)

// Decide takes a person's decision on some exceptions, and says why it was refused for any. It
// waits for a report that is being made, which would otherwise not know whether to count it.
func (j Jobs) Decide(ctx context.Context, ruling reports.Ruling) (refused map[recon.ExceptionID]recon.Refusal, err error) {
	err = j.asReport(ctx, func(ctx context.Context) (err error) {
		refused, err = j.Reports.Decide(ctx, ruling, j.Now())
		return err
	})
	return refused, err
}
