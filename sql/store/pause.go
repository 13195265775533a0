package store

import (
	"context"
	"fmt"
	"time"

	"payrecon/recon"
)

// Pause stops dispatch on every host. Attempts begin under the same lock, so none begins once it
// has returned.
func (s *Store) Pause(ctx context.Context, by recon.Actor, reason string, now time.Time) error {
	why := fmt.Sprintf("paused by %s at %s: %s", by, now.In(s.rules.Zone).Format(time.DateTime), reason)
	return s.setPause(ctx, why, recon.ManualAction{At: now, Actor: by, Action: "pause", Subject: "dispatch", Reason: reason})
}

// Resume ends a pause.
func (s *Store) Resume(ctx context.Context, by recon.Actor, reason string, now time.Time) error {
	return s.setPause(ctx, "", recon.ManualAction{At: now, Actor: by, Action: "resume", Subject: "dispatch", Reason: reason})
}

func (s *Store) setPause(ctx context.Context, why string, action recon.ManualAction) error {
	return s.write(ctx, func(w *writer) error {
		return inTurn(func() error { return w.setSetpoint(ctx, DispatchPause, why) }, func() error { return w.audit(ctx, action) })
	})
}
