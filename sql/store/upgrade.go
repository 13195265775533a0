package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"

	"github.com/lib/pq"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// RawReaders read again what was kept raw. Only an upgrade needs them.
type RawReaders struct {
	Events EventReader
	// Reply takes the body of a successful reply of PayCenter's.
	Reply func(body []byte) recon.NetworkIDs
}

// EventReader yields every event that can be read from a batch's raw bytes. Each call of open starts them anew.
type EventReader func(open func() io.Reader) iter.Seq[recon.Event]

// Progress is told the share, from 0 to 1, that a step of an upgrade has done.
type Progress func(step string, done float64)

// Upgrade converts what an earlier release stored, all of it or none. With nothing to do, it is cheap.
// No fact can be found until it has.
func (s *Store) Upgrade(ctx context.Context, progress Progress) error {
	needed, err := pg.View(ctx, s.db, func(t *pg.Tx) (bool, error) {
		indexed, err := dossier.IsIndexed(ctx, t)
		if err != nil || indexed {
			return false, err
		}
		read, err := t.Setpoint(ctx, dossier.ReadUnder)
		return read != "", err
	})
	if err != nil || !needed {
		return err
	}
	watched := *s
	watched.progress = progress
	return watched.CatchUp(ctx)
}

// upgrade converts the events and replies of every institution, so it needs the lock on raw events. It links only our own facts.
func (s *Store) upgrade(ctx context.Context, w *dossier.Writer, all []dossier.ID) error {
	step := func(name string) func(float64) { return func(done float64) { s.progress(name, done) } }
	var released bool
	err := w.Get(ctx, &released, "has_released_events")
	if err == nil && released {
		err = pg.InTurn(
			func() error { return detailEvents(ctx, w.Tx, s.raw.Events, step("1 of 3: reading the events' files")) },
			func() error { return shelveReleasedEvents(ctx, w.Tx, step("2 of 3: packing the events")) },
		)
	}
	return pg.InTurn(
		func() error { return err },
		func() error { return detailReplies(ctx, w, s.raw.Reply) },
		func() error { return w.Relink(ctx, all, step("3 of 3: linking the payments")) },
	)
}

// detailReplies gives the answers and lookups that were stored without the network's ids those of their bodies.
func detailReplies(ctx context.Context, w *dossier.Writer, read func([]byte) recon.NetworkIDs) error {
	var transfer, seq int64
	var body []byte
	for seen := pg.ChunkSize; seen == pg.ChunkSize; {
		var rows []pg.Columns
		seen = 0
		err := w.Each(ctx, "undetailed_replies", pg.Columns{transfer, seq, pg.ChunkSize}, pg.Columns{&transfer, &seq, &body}, func() {
			seen++
			if ids := read(body); ids != (recon.NetworkIDs{}) {
				rows = append(rows, pg.Columns{transfer, seq, ids.NetworkID, ids.InstructionID, ids.EndToEndID})
			}
		})
		if err == nil && len(rows) > 0 {
			err = w.Exec(ctx, "detail_replies", pg.Transpose(rows)...)
		}
		if err != nil {
			return err
		}
	}
	return w.Exec(ctx, "forget_undetailed_replies")
}

func detailColumns(d *recon.EventDetails) pg.Columns {
	return pg.Columns{
		&d.NetworkID, &d.InstructionID, &d.EndToEndID, &d.DebtorName, &d.CreditorName, &d.StatusText,
		(*string)(&d.TranslatedDebtor), (*string)(&d.TranslatedCreditor), pg.Words(&d.Mentions),
	}
}

// detailEvents reads, into a temporary table, the values that the first release left in its events' XML.
func detailEvents(ctx context.Context, t *pg.Tx, read EventReader, progress func(float64)) error {
	type batch struct{ id, events int64 }
	batches, err := pg.Rows(ctx, t.DB, func(b *batch) pg.Columns { return pg.Columns{&b.id, &b.events} }, "released_batches")
	if err == nil {
		err = t.Exec(ctx, "begin_event_details")
	}
	var total, done float64
	for _, b := range batches {
		total += float64(b.events)
	}
	var events []recon.Event
	flush := func() error {
		done += float64(len(events))
		progress(min(1, done/total))
		defer func() { events = events[:0] }()
		return pg.CopyIn(ctx, t, "copy_event_details", events, func(e *recon.Event) pg.Columns {
			return append(pg.Columns{pg.Digest(e.Digest)}, detailColumns(&e.EventDetails)...)
		})
	}
	for i := 0; err == nil && i < len(batches); i++ {
		raw := rawBatch{parts: func() io.Reader { return t.RawParts(ctx, recon.FactID(batches[i].id)) }}
		for e := range read(raw.open) {
			if events = append(events, e); len(events) == pg.ChunkSize {
				if err := flush(); err != nil {
					return err
				}
			}
		}
		if raw.err != nil {
			err = fmt.Errorf("read the events of batch %d again: %w", batches[i].id, raw.err)
		}
	}
	return pg.InTurn(func() error { return err }, flush, func() error { return t.Exec(ctx, "index_event_details") })
}

// rawBatch keeps the database's error apart, because a reader of events passes over what it cannot read.
type rawBatch struct {
	parts   func() io.Reader
	content io.Reader
	err     error
}

func (r *rawBatch) open() io.Reader {
	if r.err == nil {
		r.content, r.err = pg.Unpacking(r.parts())
	}
	return r
}

func (r *rawBatch) Read(p []byte) (n int, err error) {
	if r.err != nil {
		return 0, r.err
	}
	if n, err = r.content.Read(p); !errors.Is(err, io.EOF) {
		r.err = err
	}
	return n, err
}

// shelveReleasedEvents moves the events out of the first release's tables, and drops those. Each keeps the values that it had.
func shelveReleasedEvents(ctx context.Context, t *pg.Tx, progress func(float64)) error {
	var total, done, batch int64
	var e recon.Event
	var scopes, dossiers, writes pq.Int64Array
	into := append(pg.Columns{
		&scopes, &dossiers, &writes, &batch,
		(*int64)(&e.ID), (*pg.Digest)(&e.Digest), &e.ReceivedAt, &e.Number, &e.Product, &e.InstID, &e.ProdEnv, &e.UniqueID, &e.Time,
		&e.ActType, &e.ActStatus, (*string)(&e.TrackID), (*string)(&e.RequestID), (*string)(&e.ReceiptID),
		&e.Rail, &e.Direction, &e.Amount, &e.Fee, (*string)(&e.DebtorAccount), (*string)(&e.CreditorAccount), &e.Ambiguous,
	}, detailColumns(&e.EventDetails)...)
	err := t.Get(ctx, &total, "count_released_events")
	for err == nil && done < total {
		byBatch := map[recon.FactID][]recon.Event{}
		var listed []dossier.Reading
		err = t.Each(ctx, "released_events", pg.Columns{e.ID, pg.ChunkSize}, into, func() {
			byBatch[recon.FactID(batch)], done = append(byBatch[recon.FactID(batch)], e), done+1
			if len(scopes) == 0 {
				listed = append(listed, dossier.ReadingOf(&e))
			}
			for i := range scopes {
				listed = append(listed, dossier.ReadingOf(&e).By(pg.ScopeID(scopes[i]), dossier.ID(dossiers[i]), recon.FactID(writes[i])))
			}
		})
		for _, batch := range slices.Sorted(maps.Keys(byBatch)) {
			if err == nil {
				err = dossier.Shelve(ctx, t, batch, byBatch[batch])
			}
		}
		if err == nil {
			err = dossier.ListEvents(ctx, t, listed)
		}
		progress(float64(done) / float64(total))
	}
	return pg.InTurn(func() error { return err }, func() error { return t.Exec(ctx, "drop_released_events") })
}
