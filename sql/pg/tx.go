package pg

import (
	"context"
	"database/sql"
	"database/sql/driver"

	"payrecon/recon"
)

// Tx is a transaction.
type Tx struct {
	*DB
	// ending is sqlx itself, unless this is a step of a rehearsal.
	ending driver.Tx
}

// Begin starts a transaction, which the caller must end.
func (db *DB) Begin(ctx context.Context, isolation sql.IsolationLevel) (*Tx, error) {
	if rehearsal := rehearsalOf(ctx); rehearsal != nil {
		return rehearsal.beginStep(ctx)
	}
	begun, err := db.pool.BeginTxx(ctx, &sql.TxOptions{Isolation: isolation})
	if err != nil {
		return nil, QueryName("begin").failed(err)
	}
	t := &Tx{DB: new(*db), ending: begun}
	t.tx = begun
	if err := t.Exec(ctx, "begin"); err != nil {
		t.Rollback()
		return nil, err
	}
	return t, nil
}

// Commit ends the transaction, and keeps its work.
func (t *Tx) Commit() error { return QueryName("commit").failed(t.ending.Commit()) }

// Rollback does nothing after a commit. If it fails, the server has rolled back already.
func (t *Tx) Rollback() { _ = t.ending.Rollback() }

// TransactAt commits work, unless it fails.
func (db *DB) TransactAt(ctx context.Context, isolation sql.IsolationLevel, work func(*Tx) error) error {
	t, err := db.Begin(ctx, isolation)
	if err != nil {
		return err
	}
	if db.byIndex {
		return t.Finish(func() error { return t.PlanByIndex(ctx) }, func() error { return work(t) })
	}
	return t.Finish(func() error { return work(t) })
}

// Finish runs steps and commits, or rolls back at the first that fails.
func (t *Tx) Finish(steps ...func() error) error {
	defer t.Rollback()
	return InTurn(append(steps, t.Commit)...)
}

// Transact is [DB.TransactAt] where each statement sees all that has been committed.
func (db *DB) Transact(ctx context.Context, work func(*Tx) error) error {
	return db.TransactAt(ctx, sql.LevelReadCommitted, work)
}

// Locked is [DB.Transact] under the lock with that key.
func (db *DB) Locked(ctx context.Context, key int64, work func(*Tx) error) error {
	return db.Transact(ctx, func(t *Tx) error {
		return InTurn(func() error { return t.Hold(ctx, key) }, func() error { return work(t) })
	})
}

// View runs work that only reads, on one snapshot.
func View[T any](ctx context.Context, db *DB, work func(*Tx) (T, error)) (result T, err error) {
	err = db.TransactAt(ctx, sql.LevelRepeatableRead, func(t *Tx) (err error) {
		result, err = work(t)
		return err
	})
	return result, err
}

// PlanByIndex is for the statements that find facts by key.
func (t *Tx) PlanByIndex(ctx context.Context) error { return t.Exec(ctx, "plan_by_index", "off") }

// PlanFreely is for the statements that sweep.
func (t *Tx) PlanFreely(ctx context.Context) error { return t.Exec(ctx, "plan_by_index", "on") }

// ByIndex gives a view whose [DB.Transact] begins with [Tx.PlanByIndex].
func (db *DB) ByIndex() *DB {
	planned := *db
	planned.byIndex = true
	return &planned
}

// ReserveIDs takes n numbers for facts that are about to be stored.
func (t *Tx) ReserveIDs(ctx context.Context, n int) ([]recon.FactID, error) {
	if n == 0 {
		return nil, nil
	}
	var ids ManyNumbers
	err := t.Row(ctx, "reserve_ids", Columns{n}, Columns{&ids})
	return ArrayOf(ids, func(id *int64) recon.FactID { return recon.FactID(*id) }), err
}

// InTurn runs steps until one fails.
func InTurn(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

type rehearsalKey struct{}

// Rehearse runs work and then undoes all of it. Under the context that work is given, each
// transaction is a step of one that is never committed, so a dry run is the real run's own code.
// A rehearsal inside another is part of it. work must use the store from one goroutine at a time.
func (db *DB) Rehearse(ctx context.Context, work func(context.Context) error) error {
	return db.rehearse(ctx, sql.LevelReadCommitted, work)
}

// RehearseOnSnapshot is [DB.Rehearse] for work that must not see what others commit meanwhile.
func (db *DB) RehearseOnSnapshot(ctx context.Context, work func(context.Context) error) error {
	return db.rehearse(ctx, sql.LevelRepeatableRead, work)
}

func (db *DB) rehearse(ctx context.Context, isolation sql.IsolationLevel, work func(context.Context) error) error {
	if Rehearsing(ctx) {
		return work(ctx)
	}
	t, err := db.Begin(ctx, isolation)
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
