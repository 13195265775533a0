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

// Jobs reports.
type Jobs struct {
	job.Env
	Store     *store.Store
	Reports   *reports.Store
	Intake    Intake
	Reporting Config
	// Fetching are the configured stages without which a report may lack facts.
	Fetching []string
}

// Intake finishes taking in what has arrived, before a report.
type Intake interface {
	ApplyDeliveries(context.Context, ops.Counts) error
	NoteAccounts(context.Context) error
}

// Config is for reports.
type Config struct {
	Dir          string
	FullAccounts bool
	// Settings are listed in each report.
	Settings []recon.Setting
}
