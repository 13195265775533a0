// Package users keeps who may get in: people and their sessions, and the roles of upstream systems.
package users

import (
	"embed"

	"payrecon/sql/pg"
)

//go:embed queries
var queries embed.FS

func init() { pg.AddQueries(queries) }

// Store is one institution's users.
type Store struct{ db *pg.DB }

// New keeps them in db.
func New(db *pg.DB) *Store { return &Store{db} }
