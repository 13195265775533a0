// Package custody says whether payments may leave from this database: it is not paused, is no copy,
// has lost nothing, and shares its payments with no other environment.
package custody

import (
	"embed"

	"payrecon/sql/pg"
)

//go:embed queries
var queries embed.FS

func init() { pg.AddQueries(queries) }

// Store guards one institution's sending.
type Store struct {
	db *pg.DB
	// markPath is the file with this host's mark of its last attempt, if it may send.
	markPath string
}

// New guards db. It lets nothing leave until [Store.KeepMarkIn] is called.
func New(db *pg.DB) *Store { return &Store{db: db} }
