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
	"slices"
	"strings"
	"time"

	"payrecon/jobs/internal/job"
	"payrecon/sql/ops"
	"payrecon/sql/store"
)

// InboxKinds lists the kinds of file that have an inbox. Each one's setting is its name and ".inbox".
func InboxKinds() []store.BatchKind {
	return []store.BatchKind{store.LedgerFile, store.StatementFile, store.BalancesFile}
}

// Inbox is the folder in which files of a kind arrive, if there is one.
func (c Config) Inbox(kind store.BatchKind) string {
	return map[store.BatchKind]string{store.LedgerFile: c.Ledger.Inbox, store.StatementFile: c.StatementInbox, store.BalancesFile: c.BalancesInbox}[kind]
}

// longestWaitForQuiet is how long the stage waits for a fresh file, rather than leave it for later.
const longestWaitForQuiet = 5 * time.Second

// longestStall is how long a file that looks unfinished is taken for a transfer that may yet go on.
const longestStall = time.Hour

// loadInbox imports the files in an inbox that are new or have changed, and forgets those that have left it.
func (j Jobs) loadInbox(ctx context.Context, kind store.BatchKind, run *ops.Run) error {
	unvisited, err := j.Store.InboxFiles(ctx, kind)
	if err != nil {
		return err
	}
	var entries []os.DirEntry
	folder := j.Inbox(kind)
	if folder != "" {
		if entries, err = os.ReadDir(folder); err != nil {
			return fmt.Errorf("read %s.inbox: %w", kind, err)
		}
	}
	if kind != store.LedgerFile {
		sortByAge(folder, entries)
	}
	var bad []error
	for _, entry := range entries {
		if IsWorkFile(entry.Name()) {
			continue
		}
		name := strings.ToValidUTF8(entry.Name(), "?")
		file, err := j.visit(ctx, kind, filepath.Join(folder, entry.Name()), name, unvisited[name], run.Counts)
		if err != nil {
			return err
		}
		delete(unvisited, name)
		if file.Problem != "" {
			run.Counts["bad_files"]++
			bad = append(bad, fmt.Errorf("%s was not loaded: %s", name, file.Problem))
		}
	}
	return errors.Join(append(bad, j.Store.ForgetInboxFiles(ctx, kind, slices.Collect(maps.Keys(unvisited))))...)
}

// IsWorkFile knows the names under which editors and transfer programs keep unfinished files.
func IsWorkFile(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") ||
		slices.Contains([]string{".tmp", ".part", ".partial", ".filepart", ".crdownload"}, strings.ToLower(filepath.Ext(name)))
}

// visit loads one file if it needs loading, and returns what is now known of it. A bad file is
// tried on every run, because a change of settings may have mended it.
func (j Jobs) visit(ctx context.Context, kind store.BatchKind, path, name string, known store.InboxFile, counts ops.Counts) (store.InboxFile, error) {
	file := store.InboxFile{Name: name}
	if kind == store.LedgerFile {
		file.Day = dateInName(name)
	}
	info, err := os.Stat(path)
	if err == nil {
		file.Size, file.ModifiedAt = info.Size(), info.ModTime().Truncate(time.Microsecond)
		unchanged := file.Size == known.Size && file.ModifiedAt.Equal(known.ModifiedAt)
		if !info.Mode().IsRegular() || unchanged && known.Problem == "" && (known.RereadOn == 0 || j.lastClosedDay() < known.RereadOn-1) {
			return file, nil
		}
		err = j.loadInboxFile(ctx, kind, path, info, &file, counts)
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
		return file, j.Store.NoteInboxFile(ctx, kind, noted)
	case errors.Is(err, errStillBeingWritten):
		counts["left_for_later"]++
		j.Log.Info("a "+string(kind)+" file is still being written, and is left for later", "file", name)
		return file, nil
	case refused:
		file.Problem = refusal.summary()
	case unreadable && pathError.Path == path:
		file.Problem = pathError.Err.Error()
	case err != nil:
		return file, err
	}
	return file, j.Store.NoteInboxFile(ctx, kind, file)
}

var errStillBeingWritten = errors.New("the file is still being written")

// stalledError says why a file that has stopped growing may not be whole.
type stalledError string

func (e stalledError) Error() string { return string(e) }

func (j Jobs) loadInboxFile(ctx context.Context, kind store.BatchKind, path string, info fs.FileInfo, file *store.InboxFile, counts ops.Counts) error {
	in, err := j.readWhenQuiet(ctx, path, info)
	if err != nil {
		return err
	}
	defer in.Close()
	mayGoOn := time.Since(info.ModTime()) < longestStall
	if kind == store.LedgerFile {
		return j.loadLedgerFile(ctx, in, mayGoOn, file, counts)
	}
	load, counted := RecordLoader(j.ImportStatement), "statements"
	if kind == store.BalancesFile {
		load, counted = j.ImportBalances, "balance_files"
	}
	loaded, err := load(ctx, in, ImportOptions{Route: store.ByStage})
	if refusal, refused := errors.AsType[*RefusedError](err); refused && (loaded.cutOff || in.size == 0) && mayGoOn {
		return stalledError(refusal.summary())
	}
	if err != nil {
		return err
	}
	if len(loaded.notes) > 0 {
		j.Log.Info("a file from the inbox was loaded with a note", "inbox", kind, "file", file.Name, "note", loaded.String())
	}
	if loaded.Layout.Skipped > 0 {
		counts["skipped_rows"] += loaded.Layout.Skipped
	}
	counts[counted]++
	return nil
}

// sortByAge puts a correction after what it corrects, whatever their names.
func sortByAge(folder string, entries []os.DirEntry) {
	written := map[string]time.Time{}
	for _, entry := range entries {
		if info, err := os.Stat(filepath.Join(folder, entry.Name())); err == nil {
			written[entry.Name()] = info.ModTime()
		}
	}
	slices.SortStableFunc(entries, func(a, b os.DirEntry) int { return written[a.Name()].Compare(written[b.Name()]) })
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
