package store

import (
	"context"
	"time"

	"github.com/lib/pq"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// InboxFile is a file in an inbox, as it was when it was last read.
type InboxFile struct {
	Name       string
	Size       int64
	ModifiedAt time.Time
	// Problem is why it was not loaded.
	Problem string
	// RereadOn is set for a file that came before the core had closed its day. It is the day after that one.
	RereadOn recon.Date
	// Day is the date in a ledger file's name, if any. It is only written.
	Day recon.Date
}

// InboxFiles has the files that have been read, by name.
func (s *Store) InboxFiles(ctx context.Context, inbox BatchKind) (map[string]InboxFile, error) {
	files := map[string]InboxFile{}
	var f InboxFile
	into := pg.Columns{&f.Name, &f.Size, &f.ModifiedAt, &f.Problem, (*pg.Date)(&f.RereadOn)}
	return files, s.db.Each(ctx, "inbox_files", pg.Columns{s.db.Scope, inbox}, into, func() { files[f.Name] = f })
}

// NoteInboxFile records that a file has been read.
func (s *Store) NoteInboxFile(ctx context.Context, inbox BatchKind, f InboxFile) error {
	return s.db.Exec(ctx, "note_inbox_file", s.db.Scope, f.Name, f.Size, f.ModifiedAt, pg.Storable(f.Problem), pg.Date(f.RereadOn), pg.Date(f.Day), inbox)
}

// ForgetInboxFiles drops the notes on files that have left the inbox. What they brought stays.
func (s *Store) ForgetInboxFiles(ctx context.Context, inbox BatchKind, names []string) error {
	return s.db.Exec(ctx, "forget_inbox_files", s.db.Scope, inbox, pg.Texts(names))
}

// Outdated lists the standing imports of the same name that hold a posting which this one lacks,
// on one of days or, if that is nil, on any.
func (im *Import) Outdated(ctx context.Context, days recon.Days) (recon.Imports, error) {
	var only pq.StringArray
	if days != nil {
		only = append(pq.StringArray{}, pg.Dates(days.Sorted())...)
	}
	return pg.List[recon.ImportNumber](ctx, im.w.DB, "outdated_imports", im.w.Scope, im.w.Batch, im.source.Name, only)
}

// NoteOutdated has reports name the imports that a file's present content has outdated, until they are retracted.
func (s *Store) NoteOutdated(ctx context.Context, name, sha256 string, outdated recon.Imports) error {
	return s.db.Exec(ctx, "note_outdated_imports", s.db.Scope, name, sha256, pg.Numbers(outdated))
}
