package store

import (
	"cmp"
	"context"
	"database/sql"
	"maps"
	"math"
	"slices"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// StoredEvents counts the events that were not stored before. NotOurs and Held are some of those.
type StoredEvents struct{ New, NotOurs, Held int }

// Events stores each event once, and applies those that are this institution's.
func (im *Import) Events(ctx context.Context, events []recon.Event) (StoredEvents, error) {
	return inTurn(ctx, im, im.events, events)
}

// addressee is an InstId and a ProdEnv.
type addressee [2]string

func (im *Import) events(ctx context.Context, events []recon.Event) (StoredEvents, error) {
	w := im.w
	fresh, err := dossier.UnknownEvents(ctx, w.DB, events)
	if err != nil {
		return StoredEvents{}, err
	}
	im.rows += len(events)
	ids, err := w.ReserveIDs(ctx, len(fresh))
	if err != nil || len(fresh) == 0 {
		return StoredEvents{}, err
	}
	var others []dossier.Reading
	addressed := map[addressee][]recon.FactID{}
	for i := range fresh {
		e := &fresh[i]
		e.ID = ids[i]
		at, _ := w.Rules.OccurredAt(e)
		im.dates = im.dates.Including(w.Rules.DateOf(at))
		to := addressee{e.InstID, e.ProdEnv}
		if addressed[to] = append(addressed[to], e.ID); !w.Rules.Owns(e) {
			others, im.otherOwner = append(others, dossier.ReadingOf(e)), cmp.Or(im.otherOwner, w.Rules.OtherOwner(e))
		}
	}
	stored := StoredEvents{New: len(fresh), NotOurs: len(others)}
	im.added, im.notOurs = im.added+stored.New, im.notOurs+stored.NotOurs

	err = pg.InTurn(
		func() error { return dossier.Shelve(ctx, w.Tx, w.Batch, fresh) },
		func() error { return dossier.ListEvents(ctx, w.Tx, others) },
		func() error { return offerEvents(ctx, w, addressed) },
	)
	if err != nil {
		return StoredEvents{}, err
	}
	items, err := fileEvents(ctx, w, fresh)
	for _, it := range items {
		if it.Kind == recon.HeldEventItem && it.Anchor >= ids[0] {
			stored.Held++
		}
	}
	return stored, err
}

// offerEvents queues events for the other institutions to which they are addressed.
func offerEvents(ctx context.Context, w *dossier.Writer, addressed map[addressee][]recon.FactID) error {
	type reader struct {
		scope int64
		addressee
	}
	readers, err := pg.Rows(ctx, w.DB, func(r *reader) pg.Columns { return pg.Columns{&r.scope, &r.addressee[0], &r.addressee[1]} }, "other_readers", w.Scope)
	for _, r := range readers {
		if ids := addressed[r.addressee]; err == nil && len(ids) > 0 {
			err = w.Exec(ctx, "offer_events", r.scope, pg.Numbers(ids))
		}
	}
	return err
}

// fileEvents applies those of the stored events that are ours.
func fileEvents(ctx context.Context, w *dossier.Writer, events []recon.Event) ([]*recon.Item, error) {
	ours := slices.DeleteFunc(events, func(e recon.Event) bool { return !w.Rules.Owns(&e) })
	return w.File(ctx, dossier.NewSet(), dossier.Addition{Facts: recon.Facts{Events: ours}})
}

// UnknownEvents returns, once each, those of the events that are not stored yet.
func (s *Store) UnknownEvents(ctx context.Context, events []recon.Event) ([]recon.Event, error) {
	return dossier.UnknownEvents(ctx, s.db.ByIndex(), events)
}

// loadEvents gives them in order.
func loadEvents(ctx context.Context, t *pg.Tx, ids []recon.FactID) (events []recon.Event, err error) {
	err = dossier.EachEvent(ctx, t, ids, func(e *recon.Event) { events = append(events, *e) })
	slices.SortFunc(events, byID)
	return events, err
}

func byID(a, b recon.Event) int { return cmp.Compare(a.ID, b.ID) }

// ListedEvent is a stored event, with why it is held if it is.
type ListedEvent struct {
	recon.Event
	Held string
}

// Events calls visit with the latest events, or only the held ones, newest first. A limit of 0 is none.
func (s *Store) Events(ctx context.Context, onlyHeld bool, limit int, visit func(ListedEvent)) error {
	return s.db.TransactAt(ctx, sql.LevelRepeatableRead, func(t *pg.Tx) error {
		for before, left := recon.FactID(math.MaxInt64), cmp.Or(limit, math.MaxInt); left > 0; {
			events, held, err := eventsBefore(ctx, t, onlyHeld, before, min(left, pg.ChunkSize/dossier.ShelfSize))
			if err != nil || len(events) == 0 {
				return err
			}
			for _, e := range slices.Backward(events[max(0, len(events)-left):]) {
				visit(ListedEvent{e, held[e.ID]})
			}
			before, left = events[0].ID, left-len(events)
		}
		return nil
	})
}

// eventsBefore gives, in order, at least so many of the last events before an id, if there are that many.
func eventsBefore(ctx context.Context, t *pg.Tx, onlyHeld bool, before recon.FactID, least int) (events []recon.Event, held map[recon.FactID]string, err error) {
	held = map[recon.FactID]string{}
	var id recon.FactID
	var reason string
	findHeld := func(from recon.FactID, limit int) error {
		return t.Each(ctx, "held_events", pg.Columns{t.Scope, from, before, limit}, pg.Columns{&id, &reason}, func() { held[id] = reason })
	}
	if onlyHeld {
		if err = findHeld(0, least); err == nil {
			events, err = loadEvents(ctx, t, slices.Collect(maps.Keys(held)))
		}
		return events, held, err
	}
	// Each page ends with a whole shelf.
	err = dossier.EachShelved(ctx, t, "latest_events", pg.Columns{t.Scope, before / dossier.ShelfSize, least},
		func(recon.FactID) bool { return true }, func(e *recon.Event) { events = append(events, *e) })
	if slices.SortFunc(events, byID); err == nil && len(events) > 0 {
		err = findHeld(events[0].ID, 0)
	}
	return events, held, err
}
