// Package pg is payrecon's way to PostgreSQL: the connection, transactions, named queries, locks, and
// what any transaction may append, such as the audit log. Only the packages under sql speak SQL.
package pg

import (
	"context"
	"database/sql"
	"errors"

	"github.com/jmoiron/sqlx"
	"github.com/lib/pq"

	"payrecon/recon"
)

// ChunkSize is how many facts or dossiers are worked on at once.
const ChunkSize = 10_000

const maxConnections = 16

// DB is one institution's view of a database. Each statement runs in a transaction, because the driver
// may repeat one that does not: in that of its [Tx], or else in one of its own.
type DB struct {
	pool  *sqlx.DB
	Rules recon.Rules
	Scope ScopeID
	// knownSchema is the newest version that this release can work on.
	knownSchema int64
	// Operator is named before the database is used.
	Operator Operator
	// tx is set in the copy that a transaction has, and byIndex in that of [DB.ByIndex].
	tx      *sqlx.Tx
	byIndex bool
}

// Open connects, brings the schema up to date, and registers the institution if it is new.
func Open(ctx context.Context, url string, rules recon.Rules) (*DB, error) {
	db, err := Migrate(ctx, url)
	if err != nil {
		return nil, err
	}
	db.Rules = rules
	if err := db.Transact(ctx, func(t *Tx) error { return t.register(ctx, &db.Scope) }); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// Migrate is [Open] for no institution.
func Migrate(ctx context.Context, url string) (*DB, error) {
	config, err := connectionConfig(url)
	if err != nil {
		return nil, err
	}
	connector, err := pq.NewConnectorConfig(config)
	if err != nil {
		return nil, ErrBadURL
	}
	db := &DB{pool: sqlx.NewDb(sql.OpenDB(connector), "postgres")}
	db.pool.SetMaxOpenConns(maxConnections)
	db.pool.SetMaxIdleConns(maxConnections)
	if err = db.pool.PingContext(ctx); err != nil {
		err = unreachable(err)
	} else {
		err = db.migrate(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// Close ends all connections.
func (db *DB) Close() error { return db.pool.Close() }

// MakeRoomForLocks allows more connections. A lock takes one for as long as it is held or awaited.
func (db *DB) MakeRoomForLocks(locks int) { db.pool.SetMaxOpenConns(maxConnections + locks) }

// Ping checks that the database can begin a transaction.
func (db *DB) Ping(ctx context.Context) error {
	return db.Transact(ctx, func(*Tx) error { return nil })
}
