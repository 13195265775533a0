package pay

import (
	"context"

	"payrecon/jobs/internal/job"
	"payrecon/recon"
	"payrecon/sql/pg"
)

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
	if j.Pulls {
		goesOn = "Dispatch goes on once `pull` has succeeded, which `payrecon run` does first."
	}
	return "It had paused by itself, because " + doubt + ".\nThis is now the database to send from: no copy of it may send too. " + goesOn, err
}

// whyAwaitPull is set until a database that was in doubt has the events of the payments that it may
// have lost. A lookup can lag behind them.
func (j Jobs) whyAwaitPull(ctx context.Context) (job.Skipped, error) {
	if !j.Pulls {
		return "", nil
	}
	owed, err := j.DB.Setpoint(ctx, pg.PullOwed)
	if owed == "" {
		return "", err
	}
	return "it waits for `pull` to succeed, since events may show payments that this database has lost", err
}
