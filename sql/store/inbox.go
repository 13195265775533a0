package store

import (
	"context"
	"time"

	"payrecon/recon"
)

// InboxFile is a file in the ledger inbox, as it was when it was last read.
type InboxFile struct {
	Name       string
	Size       int64
	ModifiedAt time.Time
	// Problem is why it was not loaded.
	Problem string
	// RereadOn is set for a file that came before its day was over, and covers it only then.
	RereadOn recon.Date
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
		return t.exec(ctx, "note_inbox_file", s.scope, f.Name, f.Size, f.ModifiedAt, storable(f.Problem), date(f.RereadOn))
	})
}

// ForgetInboxFiles drops the notes on files that have left the inbox. Their postings stay.
func (s *Store) ForgetInboxFiles(ctx context.Context, names []string) error {
	return s.transact(ctx, func(t *tx) error { return t.exec(ctx, "forget_inbox_files", s.scope, texts(names)) })
}
