package dossier

import (
	"context"
	"database/sql"

	"github.com/lib/pq"
	"github.com/lib/pq/pqerror"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// Writer is a transaction that holds the institution's write lock. Without the lock, an answer and its
// event that commit together would miss each other.
type Writer struct {
	*pg.Tx
	// Batch is the import that new facts came in.
	Batch recon.FactID
	// yielding is set for an import, until it takes the lock for good. overtakes is set for a write that goes ahead of one.
	yielding  *yielding
	overtakes bool
}

// The locks, in the order in which they are awaited. All institutions share those on events. An import has
// importLock to itself. Any other writer shares that, or else shares overtakingLock.
func eventsImportLock() int64        { return pg.LockKey("events import") }
func rawEventsLock() int64           { return pg.LockKey("events") }
func importLock(db *pg.DB) int64     { return db.ScopedLockKey("import") }
func overtakingLock(db *pg.DB) int64 { return db.ScopedLockKey("overtaking") }
func writeLock(db *pg.DB) int64      { return db.ScopedLockKey("write") }

// BeginWrite starts a writer, once any import has ended. rawEvents is for one that stores events, or changes which it reads.
func BeginWrite(ctx context.Context, db *pg.DB, rawEvents bool) (*Writer, error) {
	return begin(ctx, db, func(w *Writer) error { return w.lock(ctx, rawEvents) })
}

// BeginWriteIfFree gives [pg.ErrBusy] rather than wait out a long writer.
func BeginWriteIfFree(ctx context.Context, db *pg.DB, rawEvents bool) (*Writer, error) {
	return begin(ctx, db, func(w *Writer) error {
		return w.busy(pg.InTurn(func() error { return w.WaitBriefly(ctx) }, func() error { return w.lock(ctx, rawEvents) }))
	})
}

func (w *Writer) lock(ctx context.Context, rawEvents bool) error {
	if rawEvents {
		if err := w.Hold(ctx, rawEventsLock()); err != nil {
			return err
		}
	}
	return w.Exec(ctx, "share_and_lock", importLock(w.DB), writeLock(w.DB))
}

func begin(ctx context.Context, db *pg.DB, lock func(*Writer) error) (*Writer, error) {
	t, err := db.Begin(ctx, sql.LevelReadCommitted)
	if err != nil {
		return nil, err
	}
	w := &Writer{Tx: t}
	if err := pg.InTurn(func() error { return t.PlanByIndex(ctx) }, func() error { return lock(w) }); err != nil {
		t.Rollback()
		return nil, err
	}
	return w, nil
}

// busy says what it means that a lock was not free in time.
func (w *Writer) busy(err error) error {
	switch {
	case pq.As(err, pqerror.LockNotAvailable) == nil:
		return err
	case w.overtakes:
		return pg.ErrImporting
	default:
		return pg.ErrBusy
	}
}

// Write commits work as a writer, unless it fails.
func Write(ctx context.Context, db *pg.DB, work func(*Writer) error) error {
	w, err := BeginWrite(ctx, db, false)
	if err != nil {
		return err
	}
	return w.Finish(func() error { return work(w) })
}
