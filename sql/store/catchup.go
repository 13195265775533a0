package store

import (
	"context"
	"slices"

	"payrecon/recon"
)

// CatchUp logs the settings that have changed and, if facts are read by any, reads all that is stored
// again. It also reads the kept answers, and the events that came through other institutions. With
// nothing to do, it is cheap.
// It changes statuses, so it is only for work that goes on to store or to judge.
func (s *Store) CatchUp(ctx context.Context) error {
	behind, err := view(ctx, s, func(t *tx) (lag, error) { return t.lag(ctx) })
	if err != nil || behind == (lag{}) {
		return err
	}
	return s.writeCaughtUp(ctx, func(*writer) error { return nil })
}

// Reread reads all that is stored again under today's settings, whether or not they have changed.
func (s *Store) Reread(ctx context.Context) error {
	w, err := s.beginWrite(ctx, true)
	if err != nil {
		return err
	}
	defer w.rollback()
	behind, err := w.lag(ctx)
	if behind.reading = true; err != nil {
		return err
	}
	return inTurn(func() error { return w.catchUp(ctx, behind) }, w.commit)
}

// lag is what the record and the stored statuses have yet to take in.
type lag struct{ settings, reading, events, answers bool }

func (t *tx) lag(ctx context.Context) (behind lag, err error) {
	version, err := t.setpoint(ctx, readingVersion)
	if behind.reading = version != t.rules.ReadingVersion(); err == nil {
		err = t.get(ctx, &behind.events, "has_unread_events", t.scope)
	}
	if err == nil {
		err = t.get(ctx, &behind.answers, "has_kept_answers", t.scope)
	}
	if err == nil {
		behind.settings, err = t.settingsHaveChanged(ctx)
	}
	return behind, err
}

// beginCaughtUp starts a writer that has caught up. If it is not committed, neither is that.
func (s *Store) beginCaughtUp(ctx context.Context, rawEvents bool) (*writer, error) {
	w, err := s.beginWrite(ctx, rawEvents)
	if err != nil {
		return nil, err
	}
	behind, err := w.lag(ctx)
	if err == nil && behind.reading && !rawEvents {
		// The lock on raw events must be taken first.
		w.rollback()
		return s.beginCaughtUp(ctx, true)
	}
	if err == nil {
		err = w.catchUp(ctx, behind)
	}
	if err != nil {
		w.rollback()
		return nil, err
	}
	return w, nil
}

// writeCaughtUp is write for work that is part of no stage. A stage catches up once, at its start.
func (s *Store) writeCaughtUp(ctx context.Context, work func(*writer) error) error {
	w, err := s.beginCaughtUp(ctx, false)
	if err != nil {
		return err
	}
	defer w.rollback()
	return inTurn(func() error { return work(w) }, w.commit)
}

func (w *writer) catchUp(ctx context.Context, behind lag) error {
	if behind.settings {
		if err := w.logSettings(ctx); err != nil {
			return err
		}
	}
	if behind.reading {
		if err := w.reread(ctx); err != nil {
			return err
		}
	}
	if behind.answers {
		if err := w.applyAnswers(ctx); err != nil {
			return err
		}
	}
	return w.readUnread(ctx)
}

// reread folds every dossier again, and queues the stored events that are ours by today's settings.
func (w *writer) reread(ctx context.Context) error {
	all, err := w.listDossiers(ctx, "all_dossiers", w.scope)
	if err != nil {
		return err
	}
	return inTurn(
		func() error { return w.exec(ctx, "forget_held_events", w.scope) },
		func() error { return w.refold(ctx, all) },
		func() error { return w.planFreely(ctx) },
		func() error {
			return w.exec(ctx, "offer_stored_events", w.scope, w.rules.Reading.InstID, w.rules.Reading.ProdEnv)
		},
		func() error { return w.planByIndex(ctx) },
		func() error { return w.setSetpoint(ctx, readingVersion, w.rules.ReadingVersion()) },
	)
}

// refold derives statuses and marks again, for dossiers whose facts now mean something else.
func (w *writer) refold(ctx context.Context, ids []dossierID) error {
	if err := w.recountCommon(ctx); err != nil {
		return err
	}
	for chunk := range slices.Chunk(ids, ChunkSize) {
		d := newDossiers()
		if err := w.open(ctx, d, chunk); err != nil {
			return err
		}
		if err := w.derive(ctx, d, w.rules.Group(d.Facts), nil, false); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) readUnread(ctx context.Context) error {
	var e recon.Event
	for {
		var events []recon.Event
		err := w.each(ctx, "take_unread_events", columns{w.scope, e.ID, ChunkSize}, eventColumns(&e), func() { events = append(events, e) })
		if err != nil || len(events) == 0 {
			return err
		}
		if _, err := w.fileEvents(ctx, events); err != nil {
			return err
		}
	}
}
