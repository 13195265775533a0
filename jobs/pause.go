package jobs

import (
	"context"

	"payrecon/recon"
)

// Pause stops dispatch on every host, and says so.
func (j Jobs) Pause(ctx context.Context, by recon.Actor, reason string) (string, error) {
	if err := j.Store.Pause(ctx, by, reason, j.now()); err != nil {
		return "", err
	}
	j.leaveMark(ctx)
	return "Dispatch is paused on every host. Requests in flight finish, and no other begins.", nil
}

// Resume ends a pause, and says what that has accepted.
func (j Jobs) Resume(ctx context.Context, by recon.Actor, reason string) (string, error) {
	const goesOn = "Dispatch goes on at its next run."
	doubt, err := j.Store.Resume(ctx, by, reason, j.now())
	if doubt == "" {
		return goesOn, err
	}
	return "It had paused by itself, because " + doubt + ".\nThis is now the database to send from: no copy of it may send too. " + goesOn, err
}

// leaveMark follows work that stops payments, so that a restore cannot undo it unseen. The work stands without it.
func (j Jobs) leaveMark(ctx context.Context) {
	if err := j.Store.LeaveMark(context.WithoutCancel(ctx)); err != nil {
		j.Log.Warn("this host's mark was not moved, so it cannot show a restore that undoes this before the next dispatch", "cause", err)
	}
}
