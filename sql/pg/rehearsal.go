package pg

import (
	"context"
	"database/sql"
)

type rehearsalKey struct{}

// Rehearse runs work and then undoes all of it. Under the context that work is given, each
// transaction is a step of one that is never committed, so a dry run is the real run's own code.
// A rehearsal inside another is part of it. work must use the store from one goroutine at a time.
func (db *DB) Rehearse(ctx context.Context, work func(context.Context) error) error {
	if Rehearsing(ctx) {
		return work(ctx)
	}
	t, err := db.Begin(ctx, sql.LevelReadCommitted)
	if err != nil {
		return err
	}
	defer t.Rollback()
	return work(context.WithValue(ctx, rehearsalKey{}, t))
}

// Rehearsing reports whether ctx is that of a rehearsal.
func Rehearsing(ctx context.Context) bool { return rehearsalOf(ctx) != nil }

func rehearsalOf(ctx context.Context) *Tx {
	t, _ := ctx.Value(rehearsalKey{}).(*Tx)
	return t
}

// step ends a savepoint as if it were a transaction.
type step struct {
	rehearsal *Tx
	ended     bool
}

func (t *Tx) beginStep(ctx context.Context) (*Tx, error) {
	// The planner's settings would otherwise be those that the step before has left.
	if err := InTurn(func() error { return t.PlanFreely(ctx) }, func() error { return t.Exec(ctx, "begin_step") }); err != nil {
		return nil, err
	}
	return &Tx{DB: t.DB, ending: &step{rehearsal: t}}, nil
}

func (s *step) Commit() error   { return s.end("keep_step") }
func (s *step) Rollback() error { return s.end("undo_step") }

func (s *step) end(how QueryName) error {
	if s.ended {
		return sql.ErrTxDone
	}
	s.ended = true
	return s.rehearsal.Exec(context.Background(), how)
}
