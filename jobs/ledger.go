package jobs

import (
	"context"
	"time"

	"payrecon/jobs/internal/sheet"
	"payrecon/sql/store"
)

// LedgerConfig is for the ledger stage and imports.
type LedgerConfig struct {
	Files sheet.Options
	Inbox string
	// QuietTime is how long a file in the inbox must stay unchanged before it is read.
	QuietTime time.Duration
}

func (c LedgerConfig) side() store.LedgerSide {
	if c.Files.Settlement {
		return store.SettlementSide
	}
	return store.CustomerSide
}

// ledger loads the core's postings.
func (j Jobs) ledger(ctx context.Context, run *store.Run) error { return j.loadInbox(ctx, run) }
