// Package pg is payrecon's way to PostgreSQL: the connection, transactions, named queries, locks, and
// what any transaction may append, such as the audit log. Only the packages under sql speak SQL.
package pg

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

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
	// spare is for [DB.Apart].
	pool, spare *sqlx.DB
	Rules       recon.Rules
	Scope       ScopeID
	// knownSchema is the newest version that this release can work on.
	knownSchema int64
	// Operator is named before the database is used.
	Operator Operator
	// tx is set in the copy that a transaction has, and byIndex in that of [DB.ByIndex].
	tx      *sqlx.Tx
	byIndex bool
	// behind is set within [Tx.Overlap].
	behind *backlog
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
	plain, err := pq.NewConnectorConfig(config)
	if err != nil {
		return nil, ErrBadURL
	}
	db := &DB{pool: sqlx.NewDb(sql.OpenDB(connector{plain}), "postgres"), spare: sqlx.NewDb(sql.OpenDB(connector{plain}), "postgres")}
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
func (db *DB) Close() error { return errors.Join(db.pool.Close(), db.spare.Close()) }

// Apart gives a view for a second transaction of whoever holds a lock. The usual connections may all be waiting for that lock.
func (db *DB) Apart() *DB {
	apart := *db
	apart.pool, apart.tx, apart.behind = db.spare, nil, nil
	return &apart
}

// MakeRoomForLocks allows more connections. A lock takes one for as long as it is held or awaited.
func (db *DB) MakeRoomForLocks(locks int) { db.pool.SetMaxOpenConns(maxConnections + locks) }

// Ping checks that the database can begin a transaction.
func (db *DB) Ping(ctx context.Context) error {
	return db.Transact(ctx, func(*Tx) error { return nil })
}

// Operator is who works through a store, and under which settings.
type Operator struct {
	// By answers for what no signed-in person does.
	By recon.Actor
	// Settings are those whose changes are logged.
	Settings []recon.Setting
	Now      func() time.Time
}

// Actor is who answers for a deed: the person who did it, or else the operator.
func (db *DB) Actor(person recon.Actor) recon.Actor {
	return cmp.Or(person, db.Operator.By, "payrecon")
}

// ScopeID numbers one institution in one environment.
type ScopeID int64

// ErrOtherSpelling refuses a new environment whose name is a stored one's but for its case.
var ErrOtherSpelling = errors.New("a name that differs only by case would start a new history, and pay again")

// register finds this institution's scope, or adds it.
func (t *Tx) register(ctx context.Context, scope *ScopeID) error {
	who := t.Rules.Institution
	find := func() error { return t.Get(ctx, scope, "find_scope", who.RoutingNumber, who.Environment) }
	if err := find(); !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	if err := t.Hold(ctx, LockKey("scopes")); err != nil {
		return err
	}
	switch stored, err := List[string](ctx, t.DB, "other_spellings", who.RoutingNumber, who.Environment); {
	case err != nil:
		return err
	case len(stored) > 0:
		return fmt.Errorf("institution.environment is %q, but the database knows %s as %q: %w: use the stored spelling",
			who.Environment, who.RoutingNumber, stored[0], ErrOtherSpelling)
	}
	return InTurn(
		func() error { return t.Exec(ctx, "add_scope", who.RoutingNumber, who.Environment) },
		func() error { return t.Exec(ctx, "keep_scopes_apart") },
		find,
	)
}
