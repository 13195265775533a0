package store

import (
	"context"
	"fmt"
	"io"
	"time"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// UnreadableBatch is a push or a page that was kept although not all of its events could be stored.
type UnreadableBatch struct {
	Batch
	ReceivedAt time.Time `db:"loaded_at"`
	Problem    string    `db:"problem"`
}

// UnreadableBatches lists the unreadable batches that nobody has closed, oldest first.
func (s *Store) UnreadableBatches(ctx context.Context) ([]UnreadableBatch, error) {
	return pg.View(ctx, s.db, func(t *pg.Tx) ([]UnreadableBatch, error) {
		return pg.List[UnreadableBatch](ctx, t.DB, "unreadable_batches", s.db.Scope)
	})
}

// FindUnreadableBatch finds an unreadable batch by its number, even if it has been closed.
func (s *Store) FindUnreadableBatch(ctx context.Context, id recon.FactID) (Batch, error) {
	return pg.View(ctx, s.db, func(t *pg.Tx) (Batch, error) { return findUnreadableBatch(ctx, t, id) })
}

func findUnreadableBatch(ctx context.Context, t *pg.Tx, id recon.FactID) (Batch, error) {
	found, err := pg.List[Batch](ctx, t.DB, "find_unreadable_batch", t.Scope, id)
	if err != nil {
		return Batch{}, err
	}
	if len(found) == 0 {
		return Batch{}, fmt.Errorf("no unreadable batch has the number %d: see `payrecon events unreadable`", id)
	}
	return found[0], nil
}

// CloseBatch ends an unreadable batch's time as an input problem, and logs the action that did so.
func (s *Store) CloseBatch(ctx context.Context, id recon.FactID, action recon.ManualAction) error {
	return s.db.Transact(ctx, func(t *pg.Tx) error {
		batch, err := findUnreadableBatch(ctx, t, id)
		if err != nil {
			return err
		}
		var closed bool
		if err := t.Get(ctx, &closed, "close_batch", id); err != nil {
			return err
		}
		if !closed {
			return fmt.Errorf("batch %d is closed already", id)
		}
		action.Subject = batch.String()
		return t.Audit(ctx, action)
	})
}

// HasKept reports whether a push or a page was ever kept for this very problem.
func (s *Store) HasKept(ctx context.Context, problem string) (bool, error) {
	return pg.View(ctx, s.db, func(t *pg.Tx) (kept bool, err error) {
		err = t.Get(ctx, &kept, "has_kept_problem", s.db.Scope, pg.Storable(problem))
		return kept, err
	})
}

// Batch names a stored file or page.
type Batch struct {
	ID   recon.FactID `db:"id"`
	Name string       `db:"name"`
}

func (b Batch) String() string { return fmt.Sprintf("batch %d from %s", b.ID, b.Name) }

// CopyBatch writes out a batch as it was received.
func (s *Store) CopyBatch(ctx context.Context, to io.Writer, batch Batch) error {
	return s.db.Transact(ctx, func(t *pg.Tx) error { return t.CopyRaw(ctx, to, batch.ID) })
}
