// Package ingest brings facts in: pulled and pushed events, files, the inbox, and the core's history.
package ingest

import (
	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/wire/ees"
	"payrecon/jobs/internal/wire/sheet"
	"payrecon/sql/custody"
	"payrecon/sql/store"
)

// Jobs pulls, receives and imports.
type Jobs struct {
	job.Env
	Store   *store.Store
	Custody *custody.Store
	Config
}

// Config says where facts come from. A service without a URL is not configured.
type Config struct {
	EES    ees.Config
	Ledger LedgerConfig
	// TransferFiles says how transfers and history files are read, and StatementFiles the network's totals.
	TransferFiles, StatementFiles sheet.Options
}
