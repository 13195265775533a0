package store

import (
	"cmp"
	"context"
	"slices"

	"github.com/lib/pq"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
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
	fresh, err := unknownEvents(ctx, w.DB, events)
	if err != nil {
		return StoredEvents{}, err
	}
	im.rows += len(events)
	ids, err := w.ReserveIDs(ctx, len(fresh))
	if err != nil || len(fresh) == 0 {
		return StoredEvents{}, err
	}
	stored := StoredEvents{New: fresh}
	for i := range fresh {
		e := &fresh[i]
		e.ID = ids[i]
		at, _ := w.Rules.OccurredAt(e)
		im.dates = im.dates.Including(w.Rules.DateOf(at))
		if !w.Rules.Owns(e) {
			stored.NotOurs++
			im.otherOwner = cmp.Or(im.otherOwner, w.Rules.OtherOwner(e))
		}
	}
	im.added, im.notOurs = im.added+len(fresh), im.notOurs+stored.NotOurs

	err = pg.CopyIn(ctx, w.Tx, "copy_events", fresh, func(e *recon.Event) pg.Columns {
		return append(pg.Columns{int64(w.Batch)}, dossier.EventColumns(e)...)
	})
	if err == nil {
		err = w.Exec(ctx, "offer_events", w.Scope, pg.Numbers(ids))
	}
	if err != nil {
		return StoredEvents{}, err
	}
	items, err := fileEvents(ctx, w, slices.Clone(fresh))
	for _, it := range items {
		if it.Kind == recon.HeldEventItem && it.Anchor >= ids[0] {
			stored.Held++
		}
	}
	return stored, err
}

func unknownEvents(ctx context.Context, db *pg.DB, events []recon.Event) ([]recon.Event, error) {
	seen := make(map[recon.Digest]bool, len(events))
	var known recon.Digest
	digests := pq.StringArray(pg.ArrayOf(events, func(e *recon.Event) string { return e.Digest.String() }))
	err := db.Each(ctx, "known_events", pg.Columns{digests}, pg.Columns{(*pg.Digest)(&known)}, func() { seen[known] = true })
	var fresh []recon.Event
	for _, e := range events {
		if !seen[e.Digest] {
			seen[e.Digest], fresh = true, append(fresh, e)
		}
	}
	return fresh, err
}

// fileEvents applies those of the stored events that are ours.
func fileEvents(ctx context.Context, w *dossier.Writer, events []recon.Event) ([]*recon.Item, error) {
	ours := slices.DeleteFunc(events, func(e recon.Event) bool { return !w.Rules.Owns(&e) })
	return w.File(ctx, dossier.NewSet(), dossier.Addition{Facts: recon.Facts{Events: ours}})
}

// UnknownEvents returns, once each, those of the events that are not stored yet.
func (s *Store) UnknownEvents(ctx context.Context, events []recon.Event) ([]recon.Event, error) {
	return unknownEvents(ctx, s.db.ByIndex(), events)
}

// ListedEvent is a stored event, with why it is held if it is.
type ListedEvent struct {
	recon.Event
	Held string
}

// Events calls visit with the latest events, or only the held ones, newest first. A limit of 0 is none.
func (s *Store) Events(ctx context.Context, onlyHeld bool, limit int, visit func(ListedEvent)) error {
	name := pg.QueryName("latest_events")
	if onlyHeld {
		name = "held_events"
	}
	var e ListedEvent
	return s.db.Each(ctx, name, pg.Columns{s.db.Scope, limit}, append(pg.Columns{&e.Held}, dossier.EventColumns(&e.Event)...), func() { visit(e) })
}
