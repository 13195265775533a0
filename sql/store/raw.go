package store

import (
	"bytes"
	"compress/gzip"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"sync"

	"payrecon/recon"
)

// rawPartSize is how much of a file one row holds, before compression.
const rawPartSize = 4 << 20

// packers are kept because each holds about a megabyte, and every page of events needs one.
var packers = sync.Pool{New: func() any {
	packer, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // the level is valid
	return packer
}}

// pack compresses up to size bytes, and reports whether there were fewer.
func pack(content io.Reader, size int64) (packed []byte, last bool, err error) {
	var out bytes.Buffer
	packer := packers.Get().(*gzip.Writer)
	defer packers.Put(packer)
	packer.Reset(&out)
	_, err = io.CopyN(packer, content, size)
	if last = errors.Is(err, io.EOF); err != nil && !last {
		return nil, false, fmt.Errorf("keep a copy of the file: %w", err)
	}
	err = packer.Close()
	return out.Bytes(), last, err
}

func unpack(to io.Writer, packed []byte) error {
	part, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		_, err = io.Copy(to, part)
	}
	if err != nil {
		return fmt.Errorf("copy the stored file: %w", err)
	}
	return nil
}

func (t *tx) keepRaw(ctx context.Context, owner recon.FactID, content io.Reader) error {
	for part := 0; ; part++ {
		packed, last, err := pack(content, rawPartSize)
		if err == nil {
			err = t.exec(ctx, "add_raw_part", owner, part, packed)
		}
		if err != nil || last {
			return err
		}
	}
}

// copyRaw writes out the bytes that a batch or a report was kept with.
func (t *tx) copyRaw(ctx context.Context, to io.Writer, owner recon.FactID) error {
	var packed sql.RawBytes
	for err := range t.scan(ctx, "raw_parts", columns{owner}, columns{&packed}) {
		if err == nil {
			err = unpack(to, packed)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Batch names a stored file or page.
type Batch struct {
	ID   recon.FactID `db:"id"`
	Name string       `db:"name"`
}

func (b Batch) String() string { return fmt.Sprintf("batch %d from %s", b.ID, b.Name) }

// CopyBatch writes out a batch as it was received.
func (s *Store) CopyBatch(ctx context.Context, to io.Writer, batch Batch) error {
	return s.transact(ctx, func(t *tx) error { return t.copyRaw(ctx, to, batch.ID) })
}
