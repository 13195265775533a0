package store

import (
	"bytes"
	"compress/gzip"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"

	"payrecon/recon"
)

// rawPartSize is how much of a file one row holds, before compression.
const rawPartSize = 4 << 20

func (t *tx) keepRaw(ctx context.Context, owner recon.FactID, content io.Reader) error {
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // the level is valid
	for part, last := 0, false; !last; part++ {
		packed.Reset()
		packer.Reset(&packed)
		_, err := io.CopyN(packer, content, rawPartSize)
		if last = errors.Is(err, io.EOF); err != nil && !last {
			return fmt.Errorf("keep a copy of the file: %w", err)
		}
		if err := inTurn(packer.Close, func() error { return t.exec(ctx, "add_raw_part", owner, part, packed.Bytes()) }); err != nil {
			return err
		}
	}
	return nil
}

// copyRaw writes out the bytes that a batch or a report was kept with.
func (t *tx) copyRaw(ctx context.Context, to io.Writer, owner recon.FactID) error {
	var packed sql.RawBytes
	for err := range t.scan(ctx, "raw_parts", columns{owner}, columns{&packed}) {
		if err != nil {
			return err
		}
		part, err := gzip.NewReader(bytes.NewReader(packed))
		if err == nil {
			_, err = io.Copy(to, part)
		}
		if err != nil {
			return fmt.Errorf("copy the stored file: %w", err)
		}
	}
	return nil
}

// Batch names a stored file or page.
type Batch struct {
	ID   recon.FactID `db:"id"`
	Name string       `db:"name"`
}

// UnreadableBatches lists the pages of events that were kept although they could not be read in full.
func (s *Store) UnreadableBatches(ctx context.Context) ([]Batch, error) {
	return view(ctx, s, func(t *tx) ([]Batch, error) { return list[Batch](ctx, t, "unreadable_batches", s.scope) })
}

// CopyBatch writes out a batch as it was received.
func (s *Store) CopyBatch(ctx context.Context, to io.Writer, batch Batch) error {
	return s.transact(ctx, func(t *tx) error { return t.copyRaw(ctx, to, batch.ID) })
}
