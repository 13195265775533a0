package store

import (
	"context"
	"database/sql"

	"payrecon/recon"
)

type rehearsalKey struct{}

// Rehearse runs work and then undoes all of it. Under the context that work is given, each
// transaction is a step of one that is never committed, so a dry run is the real run's own code.
// A rehearsal inside another is part of it. work must use the store from one goroutine at a time.
func (s *Store) Rehearse(ctx context.Context, work func(context.Context) error) error {
	if rehearsalOf(ctx) != nil {
		return work(ctx)
	}
	t, err := s.begin(ctx, sql.LevelReadCommitted)
	if err != nil {
		return err
	}
	defer t.rollback()
	return work(context.WithValue(ctx, rehearsalKey{}, t))
}

func rehearsalOf(ctx context.Context) *tx {
	t, _ := ctx.Value(rehearsalKey{}).(*tx)
	return t
}

// step ends a savepoint as if it were a transaction.
type step struct {
	rehearsal *tx
	ended     bool
}

func (t *tx) beginStep(ctx context.Context) (*tx, error) {
	// The planner's settings would otherwise be those that the step before has left.
	if err := inTurn(func() error { return t.planFreely(ctx) }, func() error { return t.exec(ctx, "begin_step") }); err != nil {
		return nil, err
	}
	return &tx{Store: t.Store, sqlx: t.sqlx, ending: &step{rehearsal: t}}, nil
}

func (s *step) Commit() error   { return s.end("keep_step") }
func (s *step) Rollback() error { return s.end("undo_step") }

func (s *step) end(how queryName) error {
	if s.ended {
		return sql.ErrTxDone
	}
	s.ended = true
	return s.rehearsal.exec(context.Background(), how)
}

// TransfersNamed finds again what a rehearsal picked: the numbers that it gave to staged rows did not last.
func (s *Store) TransfersNamed(ctx context.Context, ids []recon.BusinessID) ([]recon.FactID, error) {
	return view(ctx, s, func(t *tx) ([]recon.FactID, error) {
		return list[recon.FactID](ctx, t, "transfers_named", s.scope, texts(ids))
	})
}
