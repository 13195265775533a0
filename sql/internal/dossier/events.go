package dossier

import (
	"context"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// eventRows say whose each event is. Its values are on a shelf, which all institutions share.
type eventRows struct{}

func (eventRows) load(ctx context.Context, t *pg.Tx, args pg.Columns, visit func(ID, *recon.Event)) error {
	homes := map[recon.FactID]ID{}
	var dossier, id int64
	if err := t.Each(ctx, "load_events", args, pg.Columns{&dossier, &id}, func() { homes[recon.FactID(id)] = ID(dossier) }); err != nil {
		return err
	}
	missing := len(homes)
	err := EachEvent(ctx, t, slices.Collect(maps.Keys(homes)), func(e *recon.Event) {
		missing--
		visit(homes[e.ID], e)
	})
	if err == nil && missing != 0 {
		return fmt.Errorf("%w: %d of %d are missing", errDamagedShelf, missing, len(homes))
	}
	return err
}

func (eventRows) copy(ctx context.Context, f *filing, events []recon.Event, home func(*recon.Event) ID) error {
	return ListEvents(ctx, f.Tx, pg.ArrayOf(events, func(e *recon.Event) Reading { return ReadingOf(e).By(f.Scope, home(e), f.number) }))
}

// Reading is a row by which an event is found, and known when it comes again.
type Reading struct {
	id, name, content      int64
	write, dossier, reader int64
}

// ReadingOf is the row of an event that nobody has read as their own.
func ReadingOf(e *recon.Event) Reading {
	return Reading{id: int64(e.ID), name: nameOf(e), content: contentOf(e)}
}

// By says which institution has, into which dossier, and in which write.
func (r Reading) By(reader pg.ScopeID, dossier ID, write recon.FactID) Reading {
	r.reader, r.dossier, r.write = int64(reader), int64(dossier), int64(write)
	return r
}

// ListEvents stores the rows.
func ListEvents(ctx context.Context, t *pg.Tx, rows []Reading) error {
	return pg.CopyIn(ctx, t, "copy_events", rows, func(r *Reading) pg.Columns {
		return pg.Columns{r.id, r.name, r.content, pg.NullIf(r.write, 0), pg.NullIf(r.dossier, 0), pg.NullIf(r.reader, 0)}
	})
}

func nameOf(e *recon.Event) int64    { return int64(hashLink(nil, e.Name())) }
func contentOf(e *recon.Event) int64 { return int64(binary.BigEndian.Uint64(e.Digest[:])) }

// UnknownEvents returns, once each, those of the events that are not stored yet.
func UnknownEvents(ctx context.Context, db *pg.DB, events []recon.Event) ([]recon.Event, error) {
	seen := make(map[recon.Digest]bool, len(events))
	var place int64
	args := pg.Columns{pg.Numbers(pg.ArrayOf(events, nameOf)), pg.Numbers(pg.ArrayOf(events, contentOf))}
	err := db.Each(ctx, "known_events", args, pg.Columns{&place}, func() { seen[events[place-1].Digest] = true })
	fresh := make([]recon.Event, 0, len(events)-len(seen))
	for i := range events {
		if e := &events[i]; !seen[e.Digest] {
			seen[e.Digest], fresh = true, append(fresh, *e)
		}
	}
	return fresh, err
}

// OpenAnchors loads the dossiers of some transfers, events, postings or rejections.
func (d *Set) OpenAnchors(ctx context.Context, t *pg.Tx, anchors []recon.FactID) error {
	var names []recon.Link
	return pg.InTurn(
		func() error { return d.OpenFound(ctx, t, "dossiers_of_anchors", pg.Numbers(anchors)) },
		func() error {
			return EachEvent(ctx, t, anchors, func(e *recon.Event) { names = append(names, e.Name()) })
		},
		func() error { return d.OpenLinked(ctx, t, names) },
	)
}
