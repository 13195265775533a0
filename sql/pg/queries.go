package pg

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"iter"
	"regexp"
	"strings"

	"github.com/jmoiron/sqlx"
)

//go:embed queries
var ownQueries embed.FS

func init() { AddQueries(ownQueries) }

// QueryName is the name after "-- name:" in one of the query files.
type QueryName string

var queries = map[QueryName]string{}

// columnList stands, in a statement, for the text that was added earlier under that name. With a table
// before it, as in {t.transfer_columns}, each column is that table's.
var (
	columnList = regexp.MustCompile(`\{(\w+\.)?(\w+_columns)\}`)
	columnName = regexp.MustCompile(`\w+`)
)

// AddQueries makes the statements in a package's queries folder known by their names.
func AddQueries(files fs.FS) {
	paths, _ := fs.Glob(files, "queries/*.sql")
	for _, path := range paths {
		text, _ := fs.ReadFile(files, path)
		for _, block := range strings.Split(string(text), "-- name: ")[1:] {
			name, statement, _ := strings.Cut(block, "\n")
			AddQuery(QueryName(name), statement)
		}
	}
}

// AddQuery names one statement. It is for a package's init.
func AddQuery(name QueryName, statement string) {
	if queries[name] != "" {
		panic("pg: two queries are named " + name)
	}
	queries[name] = columnList.ReplaceAllStringFunc(strings.TrimSpace(statement), func(list string) string {
		parts := columnList.FindStringSubmatch(list)
		return columnName.ReplaceAllString(QueryName(parts[2]).SQL(), parts[1]+"$0")
	})
}

// SQL is the statement's text.
func (n QueryName) SQL() string {
	statement, found := queries[n]
	if !found {
		panic("pg: no query is named " + n)
	}
	return statement
}

// failed says which statement an error came from. It is nil for nil.
func (n QueryName) failed(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("database: %s: %w", strings.ReplaceAll(string(n), "_", " "), err)
}

// Columns are a statement's arguments, or the places that one row is scanned into.
type Columns []any

func (db *DB) run(ctx context.Context, name QueryName, work func(tx *sqlx.Tx, statement string) error) error {
	if db.tx == nil {
		return db.Transact(ctx, func(t *Tx) error { return t.run(ctx, name, work) })
	}
	if err := db.behind.wait(); err != nil {
		return err
	}
	return name.failed(work(db.tx, name.SQL()))
}

// Exec runs a statement that returns nothing.
func (db *DB) Exec(ctx context.Context, name QueryName, args ...any) error {
	return db.ExecText(ctx, name, name.SQL(), args...)
}

// ExecText runs, in place of a query's own text, the statements that were made from it.
func (db *DB) ExecText(ctx context.Context, name QueryName, text string, args ...any) error {
	return db.run(ctx, name, func(tx *sqlx.Tx, _ string) error {
		_, err := tx.ExecContext(ctx, text, args...)
		return err
	})
}

// Get reads the one value that a statement returns.
func (db *DB) Get(ctx context.Context, into any, name QueryName, args ...any) error {
	return db.run(ctx, name, func(tx *sqlx.Tx, statement string) error { return tx.GetContext(ctx, into, statement, args...) })
}

// Row reads a statement's one row. If it has none, into stays as it is.
func (db *DB) Row(ctx context.Context, name QueryName, args, into Columns) error {
	return db.Each(ctx, name, args, into, func() {})
}

// Each reads each row in turn into the same places, and calls visit after each.
func (db *DB) Each(ctx context.Context, name QueryName, args, into Columns, visit func()) error {
	if db.tx == nil {
		return db.Transact(ctx, func(t *Tx) error { return t.Each(ctx, name, args, into, visit) })
	}
	return (&Tx{DB: db}).EachOfText(ctx, name, name.SQL(), args, into, visit)
}

// EachOfText is [DB.Each] for a statement that was made from a query's own text.
func (t *Tx) EachOfText(ctx context.Context, name QueryName, text string, args, into Columns, visit func()) error {
	for err := range t.scanText(ctx, name, text, args, into) {
		if err != nil {
			return err
		}
		visit()
	}
	return nil
}

// List reads all rows as values, or as structs by their db tags.
func List[T any](ctx context.Context, db *DB, name QueryName, args ...any) (rows []T, err error) {
	err = db.run(ctx, name, func(tx *sqlx.Tx, statement string) error { return tx.SelectContext(ctx, &rows, statement, args...) })
	return rows, err
}

// Rows reads all rows by their columns. The list is never nil.
func Rows[T any](ctx context.Context, db *DB, columns func(*T) Columns, name QueryName, args ...any) ([]T, error) {
	var row T
	rows := []T{}
	err := db.Each(ctx, name, args, columns(&row), func() { rows = append(rows, row) })
	return rows, err
}

// Scan is [DB.Each] for a caller that may stop. It yields nil after each row, or one error.
func (t *Tx) Scan(ctx context.Context, name QueryName, args, into Columns) iter.Seq[error] {
	return t.scanText(ctx, name, name.SQL(), args, into)
}

func (t *Tx) scanText(ctx context.Context, name QueryName, text string, args, into Columns) iter.Seq[error] {
	return func(yield func(error) bool) {
		if err := t.behind.wait(); err != nil {
			yield(err)
			return
		}
		rows, err := t.tx.QueryContext(ctx, text, args...)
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
