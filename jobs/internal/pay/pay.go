// Package pay is the only code that can send a payment. It also follows payments, and takes people's actions on them.
package pay

import (
	"time"

	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/wire/paycenter"
	"payrecon/recon"
	"payrecon/sql/custody"
	"payrecon/sql/store"
)

// Jobs dispatches, polls and resends.
type Jobs struct {
	job.Env
	Store     *store.Store
	Custody   *custody.Store
	PayCenter Config
	// Pulls is set if events are pulled.
	Pulls bool
}

// Config is for dispatch and poll.
type Config struct {
	paycenter.Config
	// Legacy follows the older transfers of a bank that has moved on to PIPA.
	Legacy paycenter.Config
	// LegacyShutDown lets such a bank send although its last legacy payments cannot be looked up.
	LegacyShutDown bool
	// Send lets money move.
	Send   bool
	Limits recon.Limits
	// RetryWait is the first pause after a failure. Each later one is about twice as long.
	RetryWait time.Duration
}
