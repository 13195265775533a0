package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"embed"
	"fmt"
	"io/fs"
	"iter"
	"strings"

	"github.com/jmoiron/sqlx"

	"payrecon/recon"
)

//go:embed queries/*.sql
var queryFiles embed.FS

// queryName is the name after "-- name:" in one of the query files.
type queryName string

var queries = func() map[queryName]string {
	named := map[queryName]string{}
	paths, _ := fs.Glob(queryFiles, "queries/*.sql")
	for _, path := range paths {
		text, _ := queryFiles.ReadFile(path)
		for _, block := range strings.Split(string(text), "-- name: ")[1:] {
			name, statement, _ := strings.Cut(block, "\n")
			named[queryName(name)] = strings.TrimSpace(statement)
		}
	}
	return named
}()

func (n queryName) sql() string {
	statement, found := queries[n]
	if !found {
		panic("store: no query is named " + n)
	}
	return statement
}

func (n queryName) failed(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("database: %s: %w", strings.ReplaceAll(string(n), "_", " "), err)
}

// columns are a statement's arguments, or the places that one row is scanned into.
type columns []any

// tx is a transaction. Everything runs in one, because the driver may repeat a statement that does not.
type tx struct {
	*Store
	sqlx *sqlx.Tx
	// ending is sqlx itself, unless this is a step of a rehearsal.
	ending driver.Tx
}

func (s *Store) begin(ctx context.Context, isolation sql.IsolationLevel) (*tx, error) {
	if rehearsal := rehearsalOf(ctx); rehearsal != nil {
		return rehearsal.beginStep(ctx)
	}
	begun, err := s.db.BeginTxx(ctx, &sql.TxOptions{Isolation: isolation})
	if err != nil {
		return nil, queryName("begin").failed(err)
	}
	t := &tx{Store: s, sqlx: begun, ending: begun}
	if err := t.exec(ctx, "begin"); err != nil {
		t.rollback()
		return nil, err
	}
	return t, nil
}

func (t *tx) commit() error { return queryName("commit").failed(t.ending.Commit()) }

// rollback does nothing after a commit. If it fails, the server has rolled back already.
func (t *tx) rollback() { _ = t.ending.Rollback() }

func (s *Store) transactAt(ctx context.Context, isolation sql.IsolationLevel, work func(*tx) error) error {
	t, err := s.begin(ctx, isolation)
	if err != nil {
		return err
	}
	defer t.rollback()
	if err := work(t); err != nil {
		return err
	}
	return t.commit()
}

func (s *Store) transact(ctx context.Context, work func(*tx) error) error {
	return s.transactAt(ctx, sql.LevelReadCommitted, work)
}

// view runs work that only reads, on one snapshot.
func view[T any](ctx context.Context, s *Store, work func(*tx) (T, error)) (result T, err error) {
	err = s.transactAt(ctx, sql.LevelRepeatableRead, func(t *tx) (err error) {
		result, err = work(t)
		return err
	})
	return result, err
}

// planByIndex is for the statements that find facts by key, and planFreely for those that sweep.
func (t *tx) planByIndex(ctx context.Context) error { return t.exec(ctx, "plan_by_index", "off") }
func (t *tx) planFreely(ctx context.Context) error  { return t.exec(ctx, "plan_by_index", "on") }

func (t *tx) exec(ctx context.Context, name queryName, args ...any) error {
	_, err := t.sqlx.ExecContext(ctx, name.sql(), args...)
	return name.failed(err)
}

// get reads one row into a value or a struct.
func (t *tx) get(ctx context.Context, into any, name queryName, args ...any) error {
	return name.failed(t.sqlx.GetContext(ctx, into, name.sql(), args...))
}

// list reads all rows as values or structs.
func list[T any](ctx context.Context, t *tx, name queryName, args ...any) (rows []T, err error) {
	err = t.sqlx.SelectContext(ctx, &rows, name.sql(), args...)
	return rows, name.failed(err)
}

// scan reads each row in turn into the same places, and yields nil after each, or one error.
func (t *tx) scan(ctx context.Context, name queryName, args, into columns) iter.Seq[error] {
	return func(yield func(error) bool) {
		rows, err := t.sqlx.QueryContext(ctx, name.sql(), args...)
		if err != nil {
			yield(name.failed(err))
			return
		}
		defer rows.Close()
		for rows.Next() {
			if err := rows.Scan(into...); !yield(name.failed(err)) || err != nil {
				return
			}
		}
		if err := rows.Err(); err != nil {
			yield(name.failed(err))
		}
	}
}

// each is scan for a caller that wants every row.
func (t *tx) each(ctx context.Context, name queryName, args, into columns, visit func()) error {
	for err := range t.scan(ctx, name, args, into) {
		if err != nil {
			return err
		}
		visit()
	}
	return nil
}

// copyIn writes one row for each of values with a COPY.
func copyIn[T any](ctx context.Context, t *tx, name queryName, values []T, row func(*T) columns) error {
	if len(values) == 0 {
		return nil
	}
	statement, err := t.sqlx.PrepareContext(ctx, name.sql())
	if err != nil {
		return name.failed(err)
	}
	defer statement.Close()
	for i := range values {
		if _, err := statement.ExecContext(ctx, row(&values[i])...); err != nil {
			return name.failed(err)
		}
	}
	_, err = statement.ExecContext(ctx)
	return name.failed(err)
}

// reserveIDs takes n numbers for facts that are about to be stored.
func (t *tx) reserveIDs(ctx context.Context, n int) ([]recon.FactID, error) {
	ids := make([]recon.FactID, 0, n)
	if n == 0 {
		return ids, nil
	}
	var id int64
	err := t.each(ctx, "reserve_ids", columns{n}, columns{&id}, func() { ids = append(ids, recon.FactID(id)) })
	return ids, err
}

// inTurn runs steps until one fails.
func inTurn(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}
