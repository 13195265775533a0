// Package store takes facts in, by import, staging or observation, and finds transfers and events.
package store

import (
	"embed"

	"payrecon/sql/custody"
	"payrecon/sql/pg"
)

//go:embed queries
var queries embed.FS

func init() { pg.AddQueries(queries) }

// Store is one institution's facts.
type Store struct {
	db      *pg.DB
	custody *custody.Store
	// readEvents is needed only by the first write after an upgrade.
	readEvents EventReader
}

// New keeps them in db.
func New(db *pg.DB, custody *custody.Store, readEvents EventReader) *Store {
	return &Store{db, custody, readEvents}
}
