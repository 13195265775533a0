package store

import (
	"context"
	"fmt"

	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"

	"payrecon/sql/migrations"
)

const oldestPostgreSQL = 15

// migrate applies the migrations that the database lacks. Processes that start together take turns.
func (s *Store) migrate(ctx context.Context) error {
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockID(lockKey("migrations")), lock.WithLockTimeout(1, 3600))
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectPostgres, s.db.DB, migrations.Files,
		goose.WithTableName("payrecon.schema_version"), goose.WithSessionLocker(locker), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	sources := provider.ListSources()
	known := sources[len(sources)-1].Version

	// The lock also covers goose's making of its version table, which its own lock does not.
	_, unlock, err := s.lock(ctx, lockKey("schema"), func() {})
	if err != nil {
		return err
	}
	defer unlock()
	switch stored, err := s.schemaVersion(ctx); {
	case err != nil:
		return err
	case stored > known:
		return fmt.Errorf("the database has schema version %d, but this payrecon knows only %d: install the newer release", stored, known)
	case stored == known:
		return nil
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("migrate the database: %w", err)
	}
	return nil
}

// schemaVersion checks that the database is fit for use, and is 0 for one that is new to payrecon.
func (s *Store) schemaVersion(ctx context.Context) (version int64, err error) {
	err = s.transact(ctx, func(t *tx) error {
		var server int
		var encoding string
		var migrated bool
		switch err := t.each(ctx, "describe_database", nil, columns{&server, &encoding, &migrated}, func() {}); {
		case err != nil:
			return err
		case server/10_000 < oldestPostgreSQL:
			return fmt.Errorf("the database is PostgreSQL %d: payrecon needs %d or later", server/10_000, oldestPostgreSQL)
		case encoding != "UTF8":
			return fmt.Errorf("the database's encoding is %s: create one with ENCODING 'UTF8'", encoding)
		case migrated:
			return t.get(ctx, &version, "schema_version")
		default:
			return t.exec(ctx, "create_schema")
		}
	})
	return version, err
}
