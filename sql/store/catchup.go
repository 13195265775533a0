package store

import (
	"context"
	"slices"

	"payrecon/recon"
)

// CatchUp reads the events that arrived through other institutions and, if the settings that
// facts are read by have changed, reads all that is stored again. It is cheap when neither holds.
func (s *Store) CatchUp(ctx context.Context) error {
	behind, err := view(ctx, s, func(t *tx) (behind bool, err error) {
		version, err := t.setpoint(ctx, readingVersion)
		if err != nil || version != s.rules.ReadingVersion() {
			return true, err
		}
		err = t.get(ctx, &behind, "has_unread_events", s.scope)
		return behind, err
	})
	if err != nil || !behind {
		return err
	}
	return s.catchUp(ctx, false)
}

// Reread reads all that is stored again under today's settings, whether or not they have changed.
func (s *Store) Reread(ctx context.Context) error { return s.catchUp(ctx, true) }

func (s *Store) catchUp(ctx context.Context, everything bool) error {
	w, err := s.beginWrite(ctx, true)
	if err != nil {
		return err
	}
	defer w.rollback()
	version, err := w.setpoint(ctx, readingVersion)
	if err == nil && (everything || version != s.rules.ReadingVersion()) {
		err = w.reread(ctx)
	}
	if err != nil {
		return err
	}
	return inTurn(func() error { return w.readUnread(ctx) }, w.commit)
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
