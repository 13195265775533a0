package pg

import (
	"cmp"
	"time"

	"payrecon/recon"
)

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
