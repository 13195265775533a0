// Package publish issues reports, hands them out, and takes decisions on their exceptions. It contacts no service.
package publish

import (
	"context"

	"payrecon/jobs/internal/job"
	"payrecon/recon"
	"payrecon/sql/ops"
	"payrecon/sql/reports"
	"payrecon/sql/store"
)

// Jobs drafts, issues and hands out reports.
type Jobs struct {
	job.Env
	Store     *store.Store
	Reports   *reports.Store
	Intake    Intake
	Reporting Config
	// FetchStages are the configured stages without which a report may lack facts.
	FetchStages []string
}

// Intake finishes taking in what has arrived, before a report.
type Intake interface {
	ApplyDeliveries(context.Context, ops.Counts) error
	NoteAccounts(context.Context) error
}

// Config is for reports.
type Config struct {
	Dir             string
	FullAccounts    bool
	InstitutionName string
	// Settings are listed in each report.
	Settings []recon.Setting
}

// asReport does work outside a run as the report stage would: alone, and with every fact taken in.
// No report may miss an event that was acknowledged.
func (j Jobs) asReport(ctx context.Context, work func(context.Context) error) error {
	return j.WithStageLock(ctx, job.Report, false, func(ctx context.Context) error {
		err := j.takeIn(ctx)
		if err == nil {
			err = work(ctx)
		}
		return job.ExplainStop(ctx, err)
	})
}

func (j Jobs) takeIn(ctx context.Context) error {
	if err := j.Intake.ApplyDeliveries(ctx, ops.Counts{}); err != nil {
		return err
	}
	return j.Store.CatchUp(ctx)
}

// Decide takes a person's decision on some exceptions, and says why it was refused for any. It
// waits for a report that is being made, which would otherwise not know whether to count it.
func (j Jobs) Decide(ctx context.Context, ruling reports.Ruling) (refused map[recon.ExceptionID]recon.Refusal, err error) {
	err = j.asReport(ctx, func(ctx context.Context) (err error) {
		refused, err = j.Reports.Decide(ctx, ruling, j.Now())
		return err
	})
	return refused, err
}
