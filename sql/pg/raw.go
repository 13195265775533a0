package pg

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"

	"payrecon/recon"
)

// rawPartSize is how much of a compressed file one row holds.
const rawPartSize = 1 << 20

// packing is zstd at its fastest, which on our files is as small as its default, with a window that keeps its memory low.
var packing = []zstd.EOption{zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(1 << 20), zstd.WithEncoderConcurrency(2)}

// These are safe for concurrent use. Their options are valid.
var (
	packer, _   = zstd.NewWriter(nil, packing...)
	unpacker, _ = zstd.NewReader(nil)
)

// Packed compresses what fits in memory.
func Packed(content []byte) []byte { return packer.EncodeAll(content, nil) }

// AppendUnpacked undoes [Packed].
func AppendUnpacked(to, packed []byte) ([]byte, error) { return unpacker.DecodeAll(packed, to) }

// Pack compresses a stream on another core while it reads.
func Pack(to io.Writer, content io.Reader) (read int64, err error) {
	stream, _ := zstd.NewWriter(to, packing...)
	read, err = io.Copy(stream, content)
	return read, cmp.Or(err, stream.Close())
}

// gzipMark begins what the first release packed.
const gzipMark = "\x1f\x8b"

// Unpacking reads what was packed.
func Unpacking(packed io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(packed)
	switch mark, err := buffered.Peek(len(gzipMark)); {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case string(mark) == gzipMark:
		return gzip.NewReader(buffered)
	default:
		// With one core it starts no goroutine, and so needs no closing.
		return zstd.NewReader(buffered, zstd.WithDecoderConcurrency(1))
	}
}

// Unpack writes out what was packed.
func Unpack(to io.Writer, packed io.Reader) error {
	content, err := Unpacking(packed)
	if err == nil {
		_, err = io.Copy(to, content)
	}
	if err != nil {
		return fmt.Errorf("copy the stored file: %w", err)
	}
	return nil
}

// KeepRaw stores the bytes of a batch or a report.
func (t *Tx) KeepRaw(ctx context.Context, owner recon.FactID, content io.Reader) error {
	packed, to := io.Pipe()
	defer packed.Close()
	go func() {
		_, err := Pack(to, content)
		to.CloseWithError(err)
	}()
	return t.KeepPacked(ctx, owner, packed)
}

// KeepPacked is [Tx.KeepRaw] for bytes that are compressed already.
func (t *Tx) KeepPacked(ctx context.Context, owner recon.FactID, packed io.Reader) error {
	return InParts(packed, func(number int, part []byte) error { return t.Exec(ctx, "add_raw_part", owner, number, part) })
}

// InParts cuts content into parts that each fit a row. The last may be empty.
func InParts(content io.Reader, keep func(number int, part []byte) error) error {
	var part bytes.Buffer
	for number := 0; ; number++ {
		part.Reset()
		if _, err := part.ReadFrom(io.LimitReader(content, rawPartSize)); err != nil {
			return fmt.Errorf("keep a copy of the file: %w", err)
		}
		if err := keep(number, part.Bytes()); err != nil || part.Len() < rawPartSize {
			return err
		}
	}
}

// CopyRaw writes out the bytes that a batch or a report was kept with.
func (t *Tx) CopyRaw(ctx context.Context, to io.Writer, owner recon.FactID) error {
	return Unpack(to, t.RawParts(ctx, owner))
}

// RawParts reads them as they are stored. Other statements can run between its reads.
func (t *Tx) RawParts(ctx context.Context, owner recon.FactID) io.Reader {
	return &rawParts{fetch: func(number int, into Columns) error { return t.Row(ctx, "raw_part", Columns{owner, number}, into) }, more: true}
}

type rawParts struct {
	fetch func(number int, into Columns) error
	rest  []byte
	next  int
	more  bool
}

func (r *rawParts) Read(p []byte) (int, error) {
	for ; len(r.rest) == 0; r.next++ {
		if !r.more {
			return 0, io.EOF
		}
		r.more = false
		if err := r.fetch(r.next, Columns{&r.rest, &r.more}); err != nil {
			return 0, err
		}
	}
	n := copy(p, r.rest)
	r.rest = r.rest[n:]
	return n, nil
}
