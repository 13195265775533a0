// Package reports keeps what is made of the facts: drafts, issued versions, exceptions and signatures.
package reports

import (
	"embed"

	"payrecon/sql/pg"
)

//go:embed queries
var queries embed.FS

func init() { pg.AddQueries(queries) }

// Store is one institution's reports and exceptions.
type Store struct{ db *pg.DB }

// New keeps them in db.
func New(db *pg.DB) *Store { return &Store{db} }
