package store

import (
	"cmp"
	"context"
	"slices"

	"github.com/lib/pq"

	"payrecon/recon"
)

// StoredEvents says what became of some events.
type StoredEvents struct {
	// New are those that were not stored before.
	New []recon.Event
	// NotOurs and Held count some of the new ones.
	NotOurs, Held int
}

// Events stores each event once, and applies those that are this institution's.
func (im *Import) Events(ctx context.Context, events []recon.Event) (StoredEvents, error) {
	w := im.w
	fresh, err := w.unknownEvents(ctx, events)
	if err != nil {
		return StoredEvents{}, err
	}
	im.rows += len(events)
	ids, err := w.reserveIDs(ctx, len(fresh))
	if err != nil || len(fresh) == 0 {
		return StoredEvents{}, err
	}
	stored := StoredEvents{New: fresh}
	for i := range fresh {
		e := &fresh[i]
		e.ID = ids[i]
		at, _ := e.OccurredAt()
		im.dates = im.dates.Including(w.rules.DateOf(at))
		if !w.rules.Owns(e) {
			stored.NotOurs++
			im.otherOwner = cmp.Or(im.otherOwner, w.rules.OtherOwner(e))
		}
	}
	im.added, im.notOurs = im.added+len(fresh), im.notOurs+stored.NotOurs

	err = copyIn(ctx, w.tx, "copy_events", fresh, func(e *recon.Event) columns {
		return append(columns{int64(w.batch)}, eventColumns(e)...)
	})
	if err == nil {
		err = w.exec(ctx, "offer_events", w.scope, numbers(ids))
	}
	if err != nil {
		return StoredEvents{}, err
	}
	items, err := w.fileEvents(ctx, slices.Clone(fresh))
	for _, it := range items {
		if it.Kind == recon.HeldEventItem && it.Anchor >= ids[0] {
			stored.Held++
		}
	}
	return stored, err
}

func (t *tx) unknownEvents(ctx context.Context, events []recon.Event) ([]recon.Event, error) {
	seen := make(map[recon.Digest]bool, len(events))
	var known recon.Digest
	digests := pq.StringArray(arrayOf(events, func(e *recon.Event) string { return e.Digest.String() }))
	err := t.each(ctx, "known_events", columns{digests}, columns{(*digest)(&known)}, func() { seen[known] = true })
	var fresh []recon.Event
	for _, e := range events {
		if !seen[e.Digest] {
			seen[e.Digest], fresh = true, append(fresh, e)
		}
	}
	return fresh, err
}

// fileEvents applies those of the stored events that are ours.
func (w *writer) fileEvents(ctx context.Context, events []recon.Event) ([]*recon.Item, error) {
	ours := slices.DeleteFunc(events, func(e recon.Event) bool { return !w.rules.Owns(&e) })
	return w.file(ctx, newDossiers(), addition{Facts: recon.Facts{Events: ours}})
}

// UnknownEvents returns, once each, those of the events that are not stored yet.
func (s *Store) UnknownEvents(ctx context.Context, events []recon.Event) ([]recon.Event, error) {
	return view(ctx, s, func(t *tx) ([]recon.Event, error) {
		if err := t.planByIndex(ctx); err != nil {
			return nil, err
		}
		return t.unknownEvents(ctx, events)
	})
}

// ListedEvent is a stored event, with why it is held if it is.
type ListedEvent struct {
	recon.Event
	Held string
}

// Events calls visit with the latest events, or only the held ones, newest first. A limit of 0 is none.
func (s *Store) Events(ctx context.Context, onlyHeld bool, limit int, visit func(ListedEvent)) error {
	name := queryName("latest_events")
	if onlyHeld {
		name = "held_events"
	}
	return s.transact(ctx, func(t *tx) error {
		var e ListedEvent
		return t.each(ctx, name, columns{s.scope, limit}, append(columns{&e.Held}, eventColumns(&e.Event)...), func() { visit(e) })
	})
}
