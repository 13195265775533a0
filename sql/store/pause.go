package store

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"payrecon/recon"
)

// gate is all that decides whether an attempt may begin.
type gate struct {
	recon.Custody
	// paused and doubted say why a person, or dispatch itself, has paused.
	paused, doubted string
	// markID is the row that holds this host's mark.
	markID int64
}

func (t *tx) readGate(ctx context.Context, mark *markFile) (g gate, err error) {
	into := columns{
		&g.Bound.Origin, &g.Bound.Place, (*optionalTime)(&g.Bound.Started), &g.Found.Origin, &g.Found.Place, &g.Found.Started,
		&g.doubted, &g.markID, &g.paused,
	}
	err = t.each(ctx, "custody", columns{t.scope, digest(mark.hash), DispatchPause}, into, func() {})
	switch {
	case g.markID != 0:
		g.Mark = recon.MarkHeld
	case mark.hash != recon.Digest{}:
		g.Mark = recon.MarkLost
	}
	return g, err
}

// lockGate takes a lock of its own, so that a pause waits for the attempts that are being stored, and for no import.
func (t *tx) lockGate(ctx context.Context, mark *markFile) (gate, error) {
	if err := t.exec(ctx, "lock_transaction", t.scopedLockKey("gate")); err != nil {
		return gate{}, err
	}
	return t.readGate(ctx, mark)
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
func (s *Store) withGate(ctx context.Context, open func(context.Context) (*markFile, error), work func(*tx, gate, *markFile) error) error {
	mark, err := open(ctx)
	if err != nil {
		return err
	}
	defer mark.close()
	return inTurn(func() error {
		return s.transact(ctx, func(t *tx) error {
			g, err := t.lockGate(ctx, mark)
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
	err = s.withGate(ctx, s.takeMark, func(t *tx, g gate, mark *markFile) error {
		pause = g.pause()
		return t.vouch(ctx, g, mark, now)
	})
	return pause, err
}

func (t *tx) vouch(ctx context.Context, g gate, mark *markFile, now time.Time) error {
	if g.doubt() != "" {
		return t.pauseInDoubt(ctx, g, mark, now)
	}
	if g.Bound.Place != g.Found.Place || !g.Bound.Started.Equal(g.Found.Started) {
		if err := t.exec(ctx, "vouch_for_server", t.scope, g.Found.Place, g.Found.Started); err != nil {
			return err
		}
	}
	return t.moveMark(ctx, g, mark)
}

func (t *tx) moveMark(ctx context.Context, g gate, mark *markFile) error {
	if g.Mark == recon.MarkHeld {
		return t.exec(ctx, "advance_send_mark", g.markID, digest(mark.hash), digest(mark.draw()))
	}
	return t.exec(ctx, "add_send_mark", t.scope, digest(mark.draw()), false)
}

// noteLostMark lets a person resume from any host.
func (t *tx) noteLostMark(ctx context.Context, g gate, mark *markFile) error {
	if g.Mark != recon.MarkLost {
		return nil
	}
	return t.exec(ctx, "add_send_mark", t.scope, digest(mark.hash), true)
}

func (t *tx) pauseInDoubt(ctx context.Context, g gate, mark *markFile, now time.Time) error {
	if err := t.noteLostMark(ctx, g, mark); err != nil || g.doubted != "" {
		return err
	}
	return inTurn(
		func() error { return t.exec(ctx, "doubt_custody", t.scope, g.Doubt()) },
		func() error {
			return t.audit(ctx, recon.ManualAction{At: now, Actor: "payrecon", Action: "pause", Subject: "dispatch", Reason: g.Doubt()})
		},
		func() error {
			return t.tell(ctx, Webhook, news{notices: []recon.Notice{t.rules.Institution.PauseNotice(g.Doubt(), now)}})
		},
	)
}

// LeaveMark follows whatever stops a payment, such as a cancellation, so that its loss is noticed too.
func (s *Store) LeaveMark(ctx context.Context) error {
	if s.markPath == "" || rehearsalOf(ctx) != nil {
		return nil
	}
	return s.withGate(ctx, s.takeMark, func(t *tx, g gate, mark *markFile) error {
		if g.Doubt() != "" {
			return nil // a new mark would hide it
		}
		return t.moveMark(ctx, g, mark)
	})
}

// Paused says why dispatch is paused, or will pause at its next run on this host. It changes nothing.
func (s *Store) Paused(ctx context.Context) (Pause, error) {
	mark, unreadable := s.readMark(ctx)
	if unreadable != nil {
		mark = &markFile{}
	}
	defer mark.close()
	g, err := view(ctx, s, func(t *tx) (gate, error) { return t.readGate(ctx, mark) })
	if s.markPath == "" || unreadable != nil {
		// A process that cannot send has no mark to go by.
		g.Mark = recon.MarkHeld
	}
	return g.pause(), err
}

// Pause stops dispatch on every host. No attempt begins once it has returned.
func (s *Store) Pause(ctx context.Context, by recon.Actor, reason string, now time.Time) error {
	why := fmt.Sprintf("paused by %s at %s: %s", by, now.In(s.rules.Zone).Format(time.DateTime), reason)
	return s.transact(ctx, func(t *tx) error {
		return inTurn(
			func() error { return t.exec(ctx, "lock_transaction", t.scopedLockKey("gate")) },
			func() error { return t.setSetpoint(ctx, DispatchPause, why) },
			func() error {
				return t.audit(ctx, recon.ManualAction{At: now, Actor: by, Action: "pause", Subject: "dispatch", Reason: reason})
			},
		)
	})
}

// Resume ends a pause. If the database was in doubt, it is from now on the one to send from, and accepted says what the doubt was.
func (s *Store) Resume(ctx context.Context, by recon.Actor, reason string, now time.Time) (accepted string, err error) {
	err = s.withGate(ctx, s.readMark, func(t *tx, g gate, mark *markFile) error {
		if s.markPath == "" {
			g.Mark = recon.MarkHeld
		}
		action := recon.ManualAction{At: now, Actor: by, Action: "resume", Subject: "dispatch", Reason: reason}
		if accepted = cmp.Or(g.doubted, g.Doubt()); accepted != "" {
			action.Subject += ", although " + accepted
			if err := inTurn(
				func() error { return t.noteLostMark(ctx, g, mark) },
				func() error { return t.exec(ctx, "accept_custody", t.scope) },
				func() error { return t.setSetpoint(ctx, PullOwed, accepted) },
			); err != nil {
				return err
			}
		}
		return inTurn(func() error { return t.setSetpoint(ctx, DispatchPause, "") }, func() error { return t.audit(ctx, action) })
	})
	return accepted, err
}
