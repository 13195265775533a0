package ingest

import (
	"context"
	"errors"
	"regexp"
	"strings"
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
	// GLCostCenters and GLProducts are the parts of it that clear instant payments.
	GLCostCenters, GLProducts []string
	// RetryWait is the first pause before a search is tried again. It has a default.
	RetryWait time.Duration
}

// Clearing is the search of the clearing account, still without days.
func (c CoreConfig) Clearing() jxchange.Search {
	return jxchange.Search{Account: c.GLAccount, Type: jxchange.GeneralLedger, Branch: c.GLBranch, CostCenters: c.GLCostCenters, Products: c.GLProducts}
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

// LoadLedger loads the inboxes and the core's postings. Files come first, because a day that one covers is not fetched.
func (j Jobs) LoadLedger(ctx context.Context, run *ops.Run) error {
	var err error
	configured := false
	for _, kind := range InboxKinds() {
		err, configured = errors.Join(err, j.loadInbox(ctx, kind, run)), configured || j.Inbox(kind) != ""
	}
	switch {
	case j.Ledger.JXchange.URL != "":
		return errors.Join(err, j.fetchHistory(ctx, run))
	case err == nil && !configured:
		return job.Skipped("ledger.inbox is not set")
	default:
		return err
	}
}

func (j Jobs) loadLedgerFile(ctx context.Context, in *Input, mayGoOn bool, file *store.InboxFile, counts ops.Counts) error {
	day := file.Day
	if in.size == 0 && day != 0 && mayGoOn {
		return stalledError("it is empty, and counts as a day without postings only once it has stayed so for an hour")
	}
	loaded, err := j.ImportLedger(ctx, in, LedgerOptions{ImportOptions: ImportOptions{Route: store.ByStage}, namedDay: day})
	if refusal, refused := errors.AsType[*RefusedError](err); refused && loaded.cutOff && mayGoOn {
		return stalledError(refusal.summary())
	}
	if err != nil {
		return err
	}
	if len(loaded.notClosed) > 0 {
		file.RereadOn = loaded.notClosed.Sorted()[0] + 1
	}
	if len(loaded.unfinished) > 0 {
		j.Log.Info("a ledger file does not cover the days that were not over when it was written", "file", file.Name, "days", loaded.unfinished.String())
	}
	if loaded.Layout.Skipped > 0 {
		counts["skipped_rows"] += loaded.Layout.Skipped
	}
	counts["files"]++
	counts["postings"] += loaded.Added
	return nil
}

var datePattern = regexp.MustCompile(`(?:^|\D)(20\d\d)[-_.]?(\d\d)[-_.]?(\d\d)\b`)

// dateInName is zero unless the name holds exactly one date.
func dateInName(name string) recon.Date {
	found := datePattern.FindAllStringSubmatch(strings.ReplaceAll(name, "_", "-"), -1)
	if len(found) != 1 {
		return 0
	}
	day, _ := recon.ParseDate(strings.Join(found[0][1:], "-")) // digits that are no date give zero
	return day
}
