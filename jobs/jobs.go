// Package jobs does payrecon's work: the stages of a run, and the imports.
package jobs

import (
	"log/slog"
	"time"

	"payrecon/jobs/internal/ees"
	"payrecon/jobs/internal/paycenter"
	"payrecon/jobs/internal/sheet"
	"payrecon/recon"
	"payrecon/sql/custody"
	"payrecon/sql/ops"
	"payrecon/sql/pg"
	"payrecon/sql/reports"
	"payrecon/sql/store"
	"payrecon/sql/users"
)

// Jobs works for one institution.
type Jobs struct {
	Stores
	// Now dates all work. The demo and the tests pretend here.
	Now func() time.Time
	// SystemClock is the host's own, which has to agree with the database's. It is time.Now if nil.
	SystemClock func() time.Time
	Log         *slog.Logger
	Config

	// persistFor is how long a fact waits for the database to come back. It has a default.
	persistFor time.Duration
}

// Stores are the parts of one institution's database.
type Stores struct {
	DB      *pg.DB
	Custody *custody.Store
	Store   *store.Store
	Reports *reports.Store
	Ops     *ops.Store
	Users   *users.Store
}

// StoresIn gives the parts of db.
func StoresIn(db *pg.DB) Stores {
	guard := custody.New(db)
	return Stores{db, guard, store.New(db, guard), reports.New(db), ops.New(db, guard), users.New(db)}
}

// Config is what the jobs need of the settings. A service without a URL is not configured.
type Config struct {
	PayCenter PayCenterConfig
	EES       ees.Config
	Ledger    LedgerConfig
	// TransferFiles says how transfers and history files are read, and StatementFiles the network's totals.
	TransferFiles, StatementFiles sheet.Options
	Notify                        NotifyConfig
	Reporting                     ReportConfig
}

// PayCenterConfig is for dispatch and poll.
type PayCenterConfig struct {
	paycenter.Config
	// Legacy follows the older transfers of a bank that has moved on to PIPA.
	Legacy paycenter.Config
	// LegacyShutDown lets such a bank send although its last legacy payments cannot be looked up.
	LegacyShutDown bool
	// Send lets money move.
	Send   bool
	Limits recon.Limits
	// RetryWait is the first pause after a failure. Each later one is about twice as long.
	RetryWait time.Duration
}

// ReportConfig is for reports.
type ReportConfig struct {
	Dir          string
	FullAccounts bool
	// Settings are listed in each report.
	Settings []recon.Setting
}

func (j Jobs) rules() recon.Rules { return j.DB.Rules }

// now is cut to what PostgreSQL keeps, so that a fact reads back as it was written.
func (j Jobs) now() time.Time { return j.Now().Truncate(time.Microsecond) }

// Today is the institution's date.
func (j Jobs) Today() recon.Date { return j.rules().DateOf(j.now()) }
