package store

import (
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
