package jobs

import (
	"context"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// Pause stops dispatch on every host, and says so.
func (j Jobs) Pause(ctx context.Context, by recon.Actor, reason string) (string, error) {
	if err := j.Custody.Pause(ctx, by, reason, j.now()); err != nil {
		return "", err
	}
	j.leaveMark(ctx)
	return "Dispatch is paused on every host. Requests in flight finish, and no other begins.", nil
}

// Resume ends a pause, and says what that has accepted.
func (j Jobs) Resume(ctx context.Context, by recon.Actor, reason string) (string, error) {
	goesOn := "Dispatch goes on at its next run."
	doubt, err := j.Custody.Resume(ctx, by, reason, j.now())
	if doubt == "" {
		return goesOn, err
	}
	if j.EES.URL != "" {
		goesOn = "Dispatch goes on once `pull` has succeeded, which `payrecon run` does first."
	}
	return "It had paused by itself, because " + doubt + ".\nThis is now the database to send from: no copy of it may send too. " + goesOn, err
}

// whyAwaitPull is set until a database that was in doubt has the events of the payments that it may
// have lost. A lookup can lag behind them.
func (j Jobs) whyAwaitPull(ctx context.Context) (skipped, error) {
	if j.EES.URL == "" {
		return "", nil
	}
	owed, err := j.DB.Setpoint(ctx, pg.PullOwed)
	if owed == "" {
		return "", err
	}
	return "it waits for `pull` to succeed, since events may show payments that this database has lost", err
}

// leaveMark follows work that stops payments, so that a restore cannot undo it unseen. The work stands without it.
func (j Jobs) leaveMark(ctx context.Context) {
	if err := j.Custody.LeaveMark(context.WithoutCancel(ctx)); err != nil {
		j.Log.Warn("this host's mark was not moved, so it cannot show a restore that undoes this before the next dispatch", "cause", err)
	}
}
