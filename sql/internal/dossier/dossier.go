// Package dossier is the one write path of facts, and the way to load them.
//
// SQL finds candidates and never decides. Under the institution's lock, a write loads the dossiers
// that the new facts touch, has recon regroup and fold them, and stores the facts with the statuses
// and marks that follow, in one transaction.
package dossier

import (
	"embed"

	"payrecon/sql/pg"
)

//go:embed queries
var queries embed.FS

func init() {
	pg.AddQueries(queries)
	addKindQueries()
}
