package store

import (
	"context"
	"time"

	"github.com/lib/pq"

	"payrecon/recon"
)

// InboxFile is a file in the ledger inbox, as it was when it was last read.
type InboxFile struct {
	Name       string
	Size       int64
	ModifiedAt time.Time
	// Problem is why it was not loaded.
	Problem string
	// RereadOn is set for a file that came before the core had closed its day. It is the day after that one.
	RereadOn recon.Date
	// Day is the date in its name, if any. It is only written.
	Day recon.Date
}

// InboxFiles has the files that have been read, by name.
func (s *Store) InboxFiles(ctx context.Context) (map[string]InboxFile, error) {
	return view(ctx, s, func(t *tx) (map[string]InboxFile, error) {
		files := map[string]InboxFile{}
		var f InboxFile
		into := columns{&f.Name, &f.Size, &f.ModifiedAt, &f.Problem, (*date)(&f.RereadOn)}
		return files, t.each(ctx, "inbox_files", columns{s.scope}, into, func() { files[f.Name] = f })
	})
}

// NoteInboxFile records that a file has been read.
func (s *Store) NoteInboxFile(ctx context.Context, f InboxFile) error {
	return s.transact(ctx, func(t *tx) error {
		return t.exec(ctx, "note_inbox_file", s.scope, f.Name, f.Size, f.ModifiedAt, storable(f.Problem), date(f.RereadOn), date(f.Day))
	})
}

// ForgetInboxFiles drops the notes on files that have left the inbox. Their postings stay.
func (s *Store) ForgetInboxFiles(ctx context.Context, names []string) error {
	return s.transact(ctx, func(t *tx) error { return t.exec(ctx, "forget_inbox_files", s.scope, texts(names)) })
}

// Outdated lists the standing imports of the same name that hold a posting which this one lacks,
// on one of days or, if that is nil, on any.
func (im *Import) Outdated(ctx context.Context, days recon.Days) (Imports, error) {
	var only pq.StringArray
	if days != nil {
		only = append(pq.StringArray{}, dates(days.Sorted())...)
	}
	return list[recon.FactID](ctx, im.w.tx, "outdated_imports", im.w.scope, im.w.batch, im.source.Name, only)
}

// NoteOutdated has reports name the imports that a file's present content has outdated, until they are retracted.
func (s *Store) NoteOutdated(ctx context.Context, name, sha256 string, outdated Imports) error {
	return s.transact(ctx, func(t *tx) error {
		return t.exec(ctx, "note_outdated_imports", s.scope, name, sha256, numbers(outdated))
	})
}
