// Package ops keeps the record of the running service: runs, schedule slots and the outbox.
package ops

import (
	"embed"

	"payrecon/sql/custody"
	"payrecon/sql/pg"
)

//go:embed queries
var queries embed.FS

func init() { pg.AddQueries(queries) }

// Store is one institution's runs, slots and messages.
type Store struct {
	db      *pg.DB
	custody *custody.Store
}

// New keeps them in db.
func New(db *pg.DB, custody *custody.Store) *Store { return &Store{db, custody} }
