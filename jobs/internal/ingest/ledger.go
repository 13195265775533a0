package ingest

import (
	"context"
	"errors"
	"time"

	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/wire/jxchange"
	"payrecon/jobs/internal/wire/sheet"
	"payrecon/recon"
	"payrecon/sql/ops"
	"payrecon/sql/store"
)

// LedgerConfig is for the ledger stage and imports.
type LedgerConfig struct {
	Files sheet.Options
	Inbox string
	// QuietTime is how long a file in the inbox must stay unchanged before it is read.
	QuietTime time.Duration
	// ClosedAt is the time of day, on the morning after a day, by which the core has closed it.
	ClosedAt time.Duration
	JXchange CoreConfig
}

// CoreConfig says what to fetch from the core. The stage fills in the client's RoutingNumber and Now.
type CoreConfig struct {
	jxchange.Config
	// Accounts are searched for every day, as checking and as savings, beside those of the payments.
	Accounts []recon.Account
	// GLAccount, when set, is the one account that is searched, in the general ledger.
	GLAccount recon.Account
	GLBranch  string
	// RetryWait is the first pause before a search is tried again. It has a default.
	RetryWait time.Duration
}

func (c LedgerConfig) side() store.LedgerSide {
	if c.Files.Settlement {
		return store.SettlementSide
	}
	return store.CustomerSide
}

func (j Jobs) closing() recon.Closing {
	return recon.Closing{Zone: j.Rules().Zone, At: j.Ledger.ClosedAt}
}

func (j Jobs) lastClosedDay() recon.Date { return j.closing().LastClosed(j.Now()) }

// LoadLedger loads the core's postings. Files come first, because a day that one covers is not fetched.
func (j Jobs) LoadLedger(ctx context.Context, run *ops.Run) error {
	switch err := j.loadInbox(ctx, run); {
	case j.Ledger.JXchange.URL != "":
		return errors.Join(err, j.fetchHistory(ctx, run))
	case err == nil && j.Ledger.Inbox == "":
		return job.Skipped("ledger.inbox is not set")
	default:
		return err
	}
}
