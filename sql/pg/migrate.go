package pg

import (
	"cmp"
	"context"
	"fmt"

	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"

	"payrecon/recon"
	"payrecon/sql/migrations"
)

const oldestPostgreSQL = 15

// migrate applies the migrations that the database lacks. Processes that start together take turns.
func (db *DB) migrate(ctx context.Context) error {
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockID(LockKey("migrations")), lock.WithLockTimeout(1, 3600))
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectPostgres, db.pool.DB, migrations.Files,
		goose.WithTableName("payrecon.schema_version"), goose.WithSessionLocker(locker), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	sources := provider.ListSources()
	db.knownSchema = sources[len(sources)-1].Version

	// The lock also covers goose's making of its version table, which its own lock does not.
	_, unlock, err := db.lockSession(ctx, LockKey("schema"), func() {})
	if err != nil {
		return err
	}
	defer unlock()
	switch stored, err := db.schemaVersion(ctx); {
	case err != nil:
		return err
	case stored >= db.knownSchema:
		return db.refuseNewerSchema(stored)
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("migrate the database: %w", err)
	}
	return nil
}

// CheckSchema refuses a database that a newer release has migrated since this process opened it.
func (db *DB) CheckSchema(ctx context.Context) error {
	stored, err := db.schemaVersion(ctx)
	return cmp.Or(err, db.refuseNewerSchema(stored))
}

func (db *DB) refuseNewerSchema(stored int64) error {
	if stored <= db.knownSchema {
		return nil
	}
	return recon.Refusal(fmt.Sprintf("the database has schema version %d, but this payrecon knows only %d: install the newer release", stored, db.knownSchema))
}

// schemaVersion checks that the database is fit for use, and is 0 for one that is new to payrecon.
func (db *DB) schemaVersion(ctx context.Context) (version int64, err error) {
	err = db.Transact(ctx, func(t *Tx) error {
		var server int
		var encoding string
		var migrated bool
		switch err := t.Row(ctx, "describe_database", nil, Columns{&server, &encoding, &migrated}); {
		case err != nil:
			return err
		case server/10_000 < oldestPostgreSQL:
			return fmt.Errorf("the database is PostgreSQL %d: payrecon needs %d or later", server/10_000, oldestPostgreSQL)
		case encoding != "UTF8":
			return fmt.Errorf("the database's encoding is %s: create one with ENCODING 'UTF8'", encoding)
		case migrated:
			return t.Get(ctx, &version, "schema_version")
		default:
			return t.Exec(ctx, "create_schema")
		}
	})
	return version, err
}
