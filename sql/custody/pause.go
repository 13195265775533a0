package custody

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"time"

	"payrecon/recon"
	"payrecon/recon/notice"
	"payrecon/sql/pg"
)

// dispatchPause is who paused dispatch and why, while it is paused.
const dispatchPause pg.Setpoint = "dispatch_pause"

// gate is all that decides whether an attempt may begin.
type gate struct {
	recon.Custody
	// paused and doubted say why a person, or dispatch itself, has paused.
	paused, doubted string
	// markID is the row that holds this host's mark.
	markID int64
}

func readGate(ctx context.Context, t *pg.Tx, mark *markFile) (g gate, err error) {
	into := pg.Columns{
		&g.Bound.Origin, &g.Bound.Place, (*pg.OptionalTime)(&g.Bound.Started), &g.Found.Origin, &g.Found.Place, &g.Found.Started,
		&g.doubted, &g.markID, &g.paused,
	}
	err = t.Row(ctx, "custody", pg.Columns{t.Scope, pg.Digest(mark.hash), dispatchPause}, into)
	switch {
	case g.markID != 0:
		g.Mark = recon.MarkHeld
	case mark.hash != recon.Digest{}:
		g.Mark = recon.MarkLost
	}
	return g, err
}

// lockGate takes a lock of its own, so that a pause waits for the attempts that are being stored, and for no import.
func lockGate(ctx context.Context, t *pg.Tx, mark *markFile) (gate, error) {
	if err := t.Hold(ctx, t.ScopedLockKey("gate")); err != nil {
		return gate{}, err
	}
	return readGate(ctx, t, mark)
}

// doubt is why dispatch has paused itself, or will at its next run.
func (g gate) doubt() string { return cmp.Or(g.doubted, g.Doubt()) }

// Pause says why nothing is sent. Its zero value is no pause.
type Pause struct {
	// ByPerson has who, when and why, and Doubt what dispatch itself has found.
	ByPerson, Doubt string
}

func (p Pause) String() string {
	if p.Doubt == "" {
		return p.ByPerson
	}
	text := "paused by itself, because " + p.Doubt + ": follow the runbook's steps after a restore, which end with `payrecon dispatch resume`"
	if p.ByPerson != "" {
		text += "; also " + p.ByPerson
	}
	return text
}

func (g gate) pause() Pause { return Pause{g.paused, g.doubt()} }

// withGate does work under the gate's lock, and then writes any mark that it drew.
func (s *Store) withGate(ctx context.Context, open func(context.Context) (*markFile, error), work func(*pg.Tx, gate, *markFile) error) error {
	mark, err := open(ctx)
	if err != nil {
		return err
	}
	defer mark.close()
	return pg.InTurn(func() error {
		return s.db.Transact(ctx, func(t *pg.Tx) error {
			g, err := lockGate(ctx, t, mark)
			if err != nil {
				return err
			}
			return work(t, g, mark)
		})
	}, mark.write)
}

// Vouch is asked before anything is sent. It pauses dispatch if the database may not be the one that
// payments were last sent from, and otherwise moves this host's mark. It returns why dispatch is paused, if it is.
func (s *Store) Vouch(ctx context.Context, now time.Time) (pause Pause, err error) {
	err = s.withGate(ctx, s.takeMark, func(t *pg.Tx, g gate, mark *markFile) error {
		pause = g.pause()
		return vouch(ctx, t, g, mark, now)
	})
	return pause, err
}

func vouch(ctx context.Context, t *pg.Tx, g gate, mark *markFile, now time.Time) error {
	if g.doubt() != "" {
		return pauseInDoubt(ctx, t, g, mark, now)
	}
	if g.Bound.Place != g.Found.Place || !g.Bound.Started.Equal(g.Found.Started) {
		if err := t.Exec(ctx, "vouch_for_server", t.Scope, g.Found.Place, g.Found.Started); err != nil {
			return err
		}
	}
	return moveMark(ctx, t, g, mark)
}

func moveMark(ctx context.Context, t *pg.Tx, g gate, mark *markFile) error {
	if g.Mark == recon.MarkHeld {
		return t.Exec(ctx, "advance_send_mark", g.markID, pg.Digest(mark.hash), pg.Digest(mark.draw()))
	}
	return t.Exec(ctx, "add_send_mark", t.Scope, pg.Digest(mark.draw()), false)
}

// noteLostMark lets a person resume from any host.
func noteLostMark(ctx context.Context, t *pg.Tx, g gate, mark *markFile) error {
	if g.Mark != recon.MarkLost {
		return nil
	}
	return t.Exec(ctx, "add_send_mark", t.Scope, pg.Digest(mark.hash), true)
}

func pauseInDoubt(ctx context.Context, t *pg.Tx, g gate, mark *markFile, now time.Time) error {
	if err := noteLostMark(ctx, t, g, mark); err != nil || g.doubted != "" {
		return err
	}
	return pg.InTurn(
		func() error { return t.Exec(ctx, "doubt_custody", t.Scope, g.Doubt()) },
		func() error {
			return t.Audit(ctx, recon.ManualAction{At: now, Actor: "payrecon", Action: "pause", Subject: "dispatch", Reason: g.Doubt()})
		},
		func() error {
			return t.Tell(ctx, pg.Webhook, pg.News{Notices: []notice.Notice{notice.OfPause(t.Rules.Institution, g.Doubt(), now)}})
		},
	)
}

// LeaveMark follows whatever stops a payment, such as a cancellation, so that a restore cannot undo it
// unseen. That work stands without it.
func (s *Store) LeaveMark(ctx context.Context, log *slog.Logger) {
	if ctx = context.WithoutCancel(ctx); s.markPath == "" || pg.Rehearsing(ctx) {
		return
	}
	err := s.withGate(ctx, s.takeMark, func(t *pg.Tx, g gate, mark *markFile) error {
		if g.Doubt() != "" {
			return nil // a new mark would hide it
		}
		return moveMark(ctx, t, g, mark)
	})
	if err != nil {
		log.Warn("this host's mark was not moved, so it cannot show a restore that undoes this before the next dispatch", "cause", err)
	}
}

// Paused says why dispatch is paused, or will pause at its next run on this host. It changes nothing.
func (s *Store) Paused(ctx context.Context) (Pause, error) {
	mark, unreadable := s.readMark(ctx)
	if unreadable != nil {
		mark = &markFile{}
	}
	defer mark.close()
	g, err := pg.View(ctx, s.db, func(t *pg.Tx) (gate, error) { return readGate(ctx, t, mark) })
	if s.markPath == "" || unreadable != nil {
		// A process that cannot send has no mark to go by.
		g.Mark = recon.MarkHeld
	}
	return g.pause(), err
}

// Pause stops dispatch on every host. No attempt begins once it has returned.
func (s *Store) Pause(ctx context.Context, by recon.Actor, reason string, now time.Time) error {
	why := fmt.Sprintf("paused by %s at %s: %s", by, now.In(s.db.Rules.Zone).Format(time.DateTime), reason)
	action := recon.ManualAction{At: now, Actor: by, Action: "pause", Subject: "dispatch", Reason: reason}
	return s.db.Locked(ctx, s.db.ScopedLockKey("gate"), func(t *pg.Tx) error {
		return pg.InTurn(func() error { return t.SetSetpoint(ctx, dispatchPause, why) }, func() error { return t.Audit(ctx, action) })
	})
}

// Resume ends a pause. If the database was in doubt, it is from now on the one to send from, and accepted says what the doubt was.
func (s *Store) Resume(ctx context.Context, by recon.Actor, reason string, now time.Time) (accepted string, err error) {
	err = s.withGate(ctx, s.readMark, func(t *pg.Tx, g gate, mark *markFile) error {
		if s.markPath == "" {
			g.Mark = recon.MarkHeld
		}
		action := recon.ManualAction{At: now, Actor: by, Action: "resume", Subject: "dispatch", Reason: reason}
		if accepted = g.doubt(); accepted != "" {
			action.Subject += ", although " + accepted
			if err := pg.InTurn(
				func() error { return noteLostMark(ctx, t, g, mark) },
				func() error { return t.Exec(ctx, "accept_custody", t.Scope) },
				func() error { return t.SetSetpoint(ctx, pg.PullOwed, accepted) },
			); err != nil {
				return err
			}
		}
		return pg.InTurn(func() error { return t.SetSetpoint(ctx, dispatchPause, "") }, func() error { return t.Audit(ctx, action) })
	})
	return accepted, err
}
