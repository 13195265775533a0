// Package store keeps payrecon's facts in PostgreSQL. It is the only code that speaks SQL.
//
// SQL finds candidates and never decides. Every write goes through one path: under the
// institution's lock, it loads the dossiers that the new facts touch, has recon regroup and fold
// them, and stores the facts with the statuses and marks that follow, in one transaction.
package store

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

// Store is one institution's view of a database.
type Store struct {
	db    *sqlx.DB
	rules recon.Rules
	scope scopeID
	// knownSchema is the newest version that this release can work on.
	knownSchema int64
	// operator is set by [Store.WorkAs].
	operator Operator
	// markPath is the file with this host's mark of its last attempt, if it may send.
	markPath string
}

// Open connects, brings the schema up to date, and registers the institution if it is new.
func Open(ctx context.Context, url string, rules recon.Rules) (*Store, error) {
	config, err := connectionConfig(url)
	if err != nil {
		return nil, err
	}
	connector, err := pq.NewConnectorConfig(config)
	if err != nil {
		return nil, ErrBadURL
	}
	s := &Store{db: sqlx.NewDb(sql.OpenDB(connector), "postgres"), rules: rules}
	s.db.SetMaxOpenConns(maxConnections)
	s.db.SetMaxIdleConns(maxConnections)
	if err := s.prepare(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Store) prepare(ctx context.Context) error {
	if err := s.db.PingContext(ctx); err != nil {
		return unreachable(err)
	}
	if err := s.migrate(ctx); err != nil {
		return err
	}
	return s.transact(ctx, func(t *tx) error { return t.register(ctx) })
}

// Close ends all connections.
func (s *Store) Close() error { return s.db.Close() }

// Rules are those that the store was opened with.
func (s *Store) Rules() recon.Rules { return s.rules }

// MakeRoomForLocks allows more connections. A lock takes one for as long as it is held or awaited.
func (s *Store) MakeRoomForLocks(locks int) { s.db.SetMaxOpenConns(maxConnections + locks) }

// Ping checks that the database can begin a transaction.
func (s *Store) Ping(ctx context.Context) error {
	return s.transact(ctx, func(*tx) error { return nil })
}
