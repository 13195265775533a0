package ingest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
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

// longestWaitForQuiet is how long the stage waits for a fresh file, rather than leave it for later.
const longestWaitForQuiet = 5 * time.Second

// longestStall is how long a file that looks unfinished is taken for a transfer that may yet go on.
const longestStall = time.Hour

// loadInbox imports the files in the inbox that are new or have changed, and forgets those that have left it.
func (j Jobs) loadInbox(ctx context.Context, run *ops.Run) error {
	unvisited, err := j.Store.InboxFiles(ctx)
	if err != nil {
		return err
	}
	var entries []os.DirEntry
	if j.Ledger.Inbox != "" {
		if entries, err = os.ReadDir(j.Ledger.Inbox); err != nil {
			return fmt.Errorf("read ledger.inbox: %w", err)
		}
	}
	var bad []error
	for _, entry := range entries {
		if IsWorkFile(entry.Name()) {
			continue
		}
		name := strings.ToValidUTF8(entry.Name(), "?")
		file, err := j.visit(ctx, filepath.Join(j.Ledger.Inbox, entry.Name()), name, unvisited[name], run.Counts)
		if err != nil {
			return err
		}
		delete(unvisited, name)
		if file.Problem != "" {
			run.Counts["bad_files"]++
			bad = append(bad, fmt.Errorf("%s was not loaded: %s", name, file.Problem))
		}
	}
	return errors.Join(append(bad, j.Store.ForgetInboxFiles(ctx, slices.Collect(maps.Keys(unvisited))))...)
}

// IsWorkFile knows the names under which editors and transfer programs keep unfinished files.
func IsWorkFile(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") ||
		slices.Contains([]string{".tmp", ".part", ".partial", ".filepart", ".crdownload"}, strings.ToLower(filepath.Ext(name)))
}

// visit loads one file if it needs loading, and returns what is now known of it. A bad file is
// tried on every run, because a change of settings may have mended it.
func (j Jobs) visit(ctx context.Context, path, name string, known store.InboxFile, counts ops.Counts) (store.InboxFile, error) {
	file := store.InboxFile{Name: name, Day: dateInName(name)}
	info, err := os.Stat(path)
	if err == nil {
		file.Size, file.ModifiedAt = info.Size(), info.ModTime().Truncate(time.Microsecond)
		unchanged := file.Size == known.Size && file.ModifiedAt.Equal(known.ModifiedAt)
		if !info.Mode().IsRegular() || unchanged && known.Problem == "" && (known.RereadOn == 0 || j.lastClosedDay() < known.RereadOn-1) {
			return file, nil
		}
		err = j.loadInboxFile(ctx, path, info, &file, counts)
	}
	refusal, refused := errors.AsType[*RefusedError](err)
	pathError, unreadable := errors.AsType[*fs.PathError](err)
	stalled, stalls := errors.AsType[stalledError](err)
	switch {
	case stalls:
		// Reports name it meanwhile, but the stage does not fail.
		counts["left_for_later"]++
		noted := file
		noted.Problem = stalled.Error()
		return file, j.Store.NoteInboxFile(ctx, noted)
	case errors.Is(err, errStillBeingWritten):
		counts["left_for_later"]++
		j.Log.Info("a ledger file is still being written, and is left for later", "file", name)
		return file, nil
	case refused:
		file.Problem = refusal.summary()
	case unreadable && pathError.Path == path:
		file.Problem = pathError.Err.Error()
	case err != nil:
		return file, err
	}
	return file, j.Store.NoteInboxFile(ctx, file)
}

var errStillBeingWritten = errors.New("the file is still being written")

// stalledError says why a file that has stopped growing may not be whole.
type stalledError string

func (e stalledError) Error() string { return string(e) }

func (j Jobs) loadInboxFile(ctx context.Context, path string, info fs.FileInfo, file *store.InboxFile, counts ops.Counts) error {
	in, err := j.readWhenQuiet(ctx, path, info)
	if err != nil {
		return err
	}
	defer in.Close()
	day, mayGoOn := file.Day, time.Since(info.ModTime()) < longestStall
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

func (j Jobs) readWhenQuiet(ctx context.Context, path string, before fs.FileInfo) (*Input, error) {
	if before.Size() > maxInputSize {
		return nil, &RefusedError{file: before.Name(), cause: errTooLarge}
	}
	// File times come from the machine's own clock.
	wait := j.Ledger.QuietTime - max(time.Since(before.ModTime()), 0)
	if wait > longestWaitForQuiet {
		return nil, errStillBeingWritten
	}
	if err := job.Sleep(ctx, wait); err != nil {
		return nil, err
	}
	content, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	in, err := ReadInput(before.Name(), io.LimitReader(content, before.Size()))
	if err != nil {
		return nil, err
	}
	if after, err := content.Stat(); err != nil || after.Size() != before.Size() || !after.ModTime().Equal(before.ModTime()) {
		return nil, errors.Join(errStillBeingWritten, in.Close())
	}
	in.written = before.ModTime()
	return in, nil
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
