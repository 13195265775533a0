// Package pay is the only code that can send a payment. It also follows payments, and takes people's actions on them.
package pay

import (
	"context"
	"time"

	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/wire/paycenter"
	"payrecon/recon"
	"payrecon/sql/custody"
	"payrecon/sql/pg"
	"payrecon/sql/store"
)

// Jobs dispatches, polls and resends.
type Jobs struct {
	job.Env
	Store     *store.Store
	Custody   *custody.Store
	PayCenter Config
	// PullsEvents is set if there is a pull stage, which sending then awaits after a restore.
	PullsEvents bool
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

// LockName names the lock that the one user of these credentials holds.
func (c Config) LockName() string { return "paycenter/" + c.ClientID }

// Pause stops dispatch on every host, and says so.
func (j Jobs) Pause(ctx context.Context, by recon.Actor, reason string) (string, error) {
	if err := j.Custody.Pause(ctx, by, reason, j.Now()); err != nil {
		return "", err
	}
	j.Custody.LeaveMark(ctx, j.Log)
	return "Dispatch is paused on every host. Requests in flight finish, and no other begins.", nil
}

// Resume ends a pause, and says what that has accepted.
func (j Jobs) Resume(ctx context.Context, by recon.Actor, reason string) (string, error) {
	goesOn := "Dispatch goes on at its next run."
	doubt, err := j.Custody.Resume(ctx, by, reason, j.Now())
	if doubt == "" {
		return goesOn, err
	}
	if j.PullsEvents {
		goesOn = "Dispatch goes on once `pull` has succeeded, which `payrecon run` does first."
	}
	return "It had paused by itself, because " + doubt + ".\nThis is now the database to send from: no copy of it may send too. " + goesOn, err
}

// whyAwaitPull is set until a database that was in doubt has the events of the payments that it may
// have lost. A lookup can lag behind them.
func (j Jobs) whyAwaitPull(ctx context.Context) (job.Skipped, error) {
	if !j.PullsEvents {
		return "", nil
	}
	owed, err := j.DB.Setpoint(ctx, pg.PullOwed)
	if owed == "" {
		return "", err
	}
	return "it waits for `pull` to succeed, since events may show payments that this database has lost", err
}
