package pg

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

// Pack compresses up to size bytes, and reports whether there were fewer.
func Pack(content io.Reader, size int64) (packed []byte, last bool, err error) {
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

// Unpack undoes [Pack].
func Unpack(to io.Writer, packed []byte) error {
	part, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		_, err = io.Copy(to, part)
	}
	if err != nil {
		return fmt.Errorf("copy the stored file: %w", err)
	}
	return nil
}

// KeepRaw stores the bytes of a batch or a report.
func (t *Tx) KeepRaw(ctx context.Context, owner recon.FactID, content io.Reader) error {
	for part := 0; ; part++ {
		packed, last, err := Pack(content, rawPartSize)
		if err == nil {
			err = t.KeepPacked(ctx, owner, part, packed)
		}
		if err != nil || last {
			return err
		}
	}
}

// KeepPacked stores one part that is compressed already.
func (t *Tx) KeepPacked(ctx context.Context, owner recon.FactID, part int, packed []byte) error {
	return t.Exec(ctx, "add_raw_part", owner, part, packed)
}

// CopyRaw writes out the bytes that a batch or a report was kept with.
func (t *Tx) CopyRaw(ctx context.Context, to io.Writer, owner recon.FactID) error {
	var packed sql.RawBytes
	for err := range t.Scan(ctx, "raw_parts", Columns{owner}, Columns{&packed}) {
		if err == nil {
			err = Unpack(to, packed)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
