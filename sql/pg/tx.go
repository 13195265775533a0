package pg

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"iter"

	"github.com/jmoiron/sqlx"

	"payrecon/recon"
)

// Columns are a statement's arguments, or the places that one row is scanned into.
type Columns []any

// Tx is a transaction. Everything runs in one, because the driver may repeat a statement that does not.
type Tx struct {
	*DB
	Raw *sqlx.Tx
	// ending is sqlx itself, unless this is a step of a rehearsal.
	ending driver.Tx
}

func (db *DB) Begin(ctx context.Context, isolation sql.IsolationLevel) (*Tx, error) {
	if rehearsal := RehearsalOf(ctx); rehearsal != nil {
		return rehearsal.beginStep(ctx)
	}
	begun, err := db.pool.BeginTxx(ctx, &sql.TxOptions{Isolation: isolation})
	if err != nil {
		return nil, QueryName("begin").Failed(err)
	}
	t := &Tx{DB: db, Raw: begun, ending: begun}
	if err := t.Exec(ctx, "begin"); err != nil {
		t.Rollback()
		return nil, err
	}
	return t, nil
}

func (t *Tx) Commit() error { return QueryName("commit").Failed(t.ending.Commit()) }

// Rollback does nothing after a commit. If it fails, the server has rolled back already.
func (t *Tx) Rollback() { _ = t.ending.Rollback() }

func (db *DB) TransactAt(ctx context.Context, isolation sql.IsolationLevel, work func(*Tx) error) error {
	t, err := db.Begin(ctx, isolation)
	if err != nil {
		return err
	}
	defer t.Rollback()
	if err := work(t); err != nil {
		return err
	}
	return t.Commit()
}

func (db *DB) Transact(ctx context.Context, work func(*Tx) error) error {
	return db.TransactAt(ctx, sql.LevelReadCommitted, work)
}

// View runs work that only reads, on one snapshot.
func View[T any](ctx context.Context, db *DB, work func(*Tx) (T, error)) (result T, err error) {
	err = db.TransactAt(ctx, sql.LevelRepeatableRead, func(t *Tx) (err error) {
		result, err = work(t)
		return err
	})
	return result, err
}

// PlanByIndex is for the statements that find facts by key, and planFreely for those that sweep.
func (t *Tx) PlanByIndex(ctx context.Context) error { return t.Exec(ctx, "plan_by_index", "off") }
func (t *Tx) PlanFreely(ctx context.Context) error  { return t.Exec(ctx, "plan_by_index", "on") }

func (t *Tx) Exec(ctx context.Context, name QueryName, args ...any) error {
	_, err := t.Raw.ExecContext(ctx, name.SQL(), args...)
	return name.Failed(err)
}

// Get reads one row into a value or a struct.
func (t *Tx) Get(ctx context.Context, into any, name QueryName, args ...any) error {
	return name.Failed(t.Raw.GetContext(ctx, into, name.SQL(), args...))
}

// List reads all rows as values or structs.
func List[T any](ctx context.Context, t *Tx, name QueryName, args ...any) (rows []T, err error) {
	err = t.Raw.SelectContext(ctx, &rows, name.SQL(), args...)
	return rows, name.Failed(err)
}

// Scan reads each row in turn into the same places, and yields nil after each, or one error.
func (t *Tx) Scan(ctx context.Context, name QueryName, args, into Columns) iter.Seq[error] {
	return func(yield func(error) bool) {
		rows, err := t.Raw.QueryContext(ctx, name.SQL(), args...)
		if err != nil {
			yield(name.Failed(err))
			return
		}
		defer rows.Close()
		for rows.Next() {
			if err := rows.Scan(into...); !yield(name.Failed(err)) || err != nil {
				return
			}
		}
		if err := rows.Err(); err != nil {
			yield(name.Failed(err))
		}
	}
}

// Each is scan for a caller that wants every row.
func (t *Tx) Each(ctx context.Context, name QueryName, args, into Columns, visit func()) error {
	for err := range t.Scan(ctx, name, args, into) {
		if err != nil {
			return err
		}
		visit()
	}
	return nil
}

// CopyIn writes one row for each of values with a COPY.
func CopyIn[T any](ctx context.Context, t *Tx, name QueryName, values []T, row func(*T) Columns) error {
	if len(values) == 0 {
		return nil
	}
	statement, err := t.Raw.PrepareContext(ctx, name.SQL())
	if err != nil {
		return name.Failed(err)
	}
	defer statement.Close()
	for i := range values {
		if _, err := statement.ExecContext(ctx, row(&values[i])...); err != nil {
			return name.Failed(err)
		}
	}
	_, err = statement.ExecContext(ctx)
	return name.Failed(err)
}

// ReserveIDs takes n numbers for facts that are about to be stored.
func (t *Tx) ReserveIDs(ctx context.Context, n int) ([]recon.FactID, error) {
	ids := make([]recon.FactID, 0, n)
	if n == 0 {
		return ids, nil
	}
	var id int64
	err := t.Each(ctx, "reserve_ids", Columns{n}, Columns{&id}, func() { ids = append(ids, recon.FactID(id)) })
	return ids, err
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
