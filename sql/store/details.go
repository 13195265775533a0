package store

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"iter"
	"slices"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// RawReaders read again what was kept raw. Only the first write after an upgrade needs them.
type RawReaders struct {
	Events EventReader
	// Reply takes the body of a successful reply of PayCenter's.
	Reply func(body []byte) recon.NetworkIDs
}

// EventReader yields every event that can be read from a batch's raw bytes. Each call of open starts them anew.
type EventReader func(open func() io.Reader) iter.Seq[recon.Event]

// fillDetails gives facts the columns that were added after they were stored. It does so for every
// institution, so it needs the lock on raw events.
func (r RawReaders) fillDetails(ctx context.Context, w *dossier.Writer) error {
	if err := detailEvents(ctx, w, r.Events); err != nil {
		return err
	}
	return detailReplies(ctx, w, r.Reply)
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

// detailEvents gives the events that were stored without their details those of their raw batches.
func detailEvents(ctx context.Context, w *dossier.Writer, read EventReader) error {
	var rows []pg.Columns
	flush := func() error {
		if len(rows) == 0 {
			return nil
		}
		defer func() { rows = rows[:0] }()
		return w.Exec(ctx, "detail_events", pg.Transpose(rows)...)
	}
	for batch, err := range undetailedBatches(ctx, w.Tx) {
		if err != nil {
			return err
		}
		raw := rawBatch{ctx: ctx, t: w.Tx, batch: batch}
		for e := range read(raw.open) {
			rows = append(rows, append(pg.Columns{int64(batch), pg.Digest(e.Digest)}, dossier.DetailColumns(new(e.EventDetails))...))
			if len(rows) == pg.ChunkSize {
				if err := flush(); err != nil {
					return err
				}
			}
		}
		if raw.err != nil {
			return fmt.Errorf("read the events of batch %d again: %w", batch, raw.err)
		}
	}
	return pg.InTurn(flush, func() error { return w.Exec(ctx, "forget_undetailed_batches") })
}

// undetailedBatches keeps no statement open while it yields.
func undetailedBatches(ctx context.Context, t *pg.Tx) iter.Seq2[recon.FactID, error] {
	return func(yield func(recon.FactID, error) bool) {
		var last int64
		for {
			var batches []recon.FactID
			err := t.Each(ctx, "undetailed_batches", pg.Columns{last, pg.ChunkSize}, pg.Columns{&last}, func() { batches = append(batches, recon.FactID(last)) })
			if err != nil {
				yield(0, err)
				return
			}
			if len(batches) == 0 || slices.ContainsFunc(batches, func(batch recon.FactID) bool { return !yield(batch, nil) }) {
				return
			}
		}
	}
}

// rawBatch reads a batch a part at a time, so that other statements can run between its reads.
type rawBatch struct {
	ctx   context.Context
	t     *pg.Tx
	batch recon.FactID
	part  bytes.Buffer
	next  int
	more  bool
	// err is kept apart, because a reader of events passes over what it cannot read.
	err error
}

func (r *rawBatch) open() io.Reader {
	r.part.Reset()
	r.next, r.more = 0, true
	return r
}

func (r *rawBatch) Read(p []byte) (int, error) {
	for r.err == nil && r.more && r.part.Len() == 0 {
		var packed []byte
		r.more = false
		r.err = r.t.Each(r.ctx, "raw_part", pg.Columns{r.batch, r.next}, pg.Columns{&packed, &r.more}, func() {})
		if r.next++; r.err == nil && packed != nil {
			r.err = pg.Unpack(&r.part, packed)
		}
	}
	if r.err != nil {
		return 0, r.err
	}
	return r.part.Read(p)
}
