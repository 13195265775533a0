package store

import (
	"context"
	"fmt"
	"time"

	"payrecon/recon"
)

// UnreadableBatch is a push or a page that was kept although not all of its events could be stored.
type UnreadableBatch struct {
	Batch
	ReceivedAt time.Time `db:"loaded_at"`
	Problem    string    `db:"problem"`
}

// UnreadableBatches lists the unreadable batches that nobody has closed, oldest first.
func (s *Store) UnreadableBatches(ctx context.Context) ([]UnreadableBatch, error) {
	return view(ctx, s, func(t *tx) ([]UnreadableBatch, error) {
		return list[UnreadableBatch](ctx, t, "unreadable_batches", s.scope)
	})
}

// FindUnreadableBatch finds an unreadable batch by its number, even if it has been closed.
func (s *Store) FindUnreadableBatch(ctx context.Context, id recon.FactID) (Batch, error) {
	return view(ctx, s, func(t *tx) (Batch, error) { return t.findUnreadableBatch(ctx, id) })
}

func (t *tx) findUnreadableBatch(ctx context.Context, id recon.FactID) (Batch, error) {
	found, err := list[Batch](ctx, t, "find_unreadable_batch", t.scope, id)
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
	return s.transact(ctx, func(t *tx) error {
		batch, err := t.findUnreadableBatch(ctx, id)
		if err != nil {
			return err
		}
		var closed bool
		if err := t.get(ctx, &closed, "close_batch", id); err != nil {
			return err
		}
		if !closed {
			return fmt.Errorf("batch %d is closed already", id)
		}
		action.Subject = batch.String()
		return t.audit(ctx, action)
	})
}

// HasKept reports whether a push or a page was ever kept for this very problem.
func (s *Store) HasKept(ctx context.Context, problem string) (bool, error) {
	return view(ctx, s, func(t *tx) (kept bool, err error) {
		err = t.get(ctx, &kept, "has_kept_problem", s.scope, storable(problem))
		return kept, err
	})
}
