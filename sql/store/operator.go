package store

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

// WorkAs names the operator. It is called before the store is used.
func (s *Store) WorkAs(operator Operator) { s.operator = operator }

// actor is who answers for a deed: the person who did it, or else the operator.
func (s *Store) actor(person recon.Actor) recon.Actor {
	return cmp.Or(person, s.operator.By, "payrecon")
}
