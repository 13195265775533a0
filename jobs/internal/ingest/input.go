package ingest

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/wire/sheet"
	"payrecon/recon"
	"payrecon/sql/pg"
	"payrecon/sql/store"
)

// maxInputSize is far above a month of a large bank's files.
const maxInputSize = 16 << 30

var errTooLarge = fmt.Errorf("it is over the limit of %d GiB: split it", maxInputSize>>30)

// Input is a private copy of a file, so that what is checked, loaded and kept are the same bytes.
type Input struct {
	name, sha256 string
	copy, packed *os.File
	size         int64
	// written is when the file last changed, if that is known.
	written time.Time
	reached atomic.Int64
}

// ReadInput copies content, and compresses it to be kept, before any lock is taken. name is what messages and the record call it.
func ReadInput(name string, content io.Reader) (*Input, error) {
	in := &Input{name: strings.ToValidUTF8(name, "?")}
	hash := sha256.New()
	err := pg.InTurn(
		func() (err error) { in.copy, err = job.ScratchFile(""); return err },
		func() (err error) { in.packed, err = job.ScratchFile(""); return err },
		func() (err error) {
			in.size, err = pg.Pack(in.packed, io.TeeReader(io.LimitReader(content, maxInputSize+1), io.MultiWriter(in.copy, hash)))
			return err
		},
	)
	if err == nil && in.size > maxInputSize {
		err = &RefusedError{file: name, cause: errTooLarge}
	}
	if err != nil {
		_ = in.Close() // one of its files may be missing
		return nil, err
	}
	in.sha256 = hex.EncodeToString(hash.Sum(nil))
	return in, nil
}

// ReadFile is ReadInput for a file, whose time also says which days it can hold in full.
func ReadFile(file *os.File) (*Input, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	in, err := ReadInput(info.Name(), file)
	if err == nil && info.Mode().IsRegular() {
		in.written = info.ModTime()
	}
	return in, err
}

// writtenBy is the latest time at which the file can have been written.
func (in *Input) writtenBy(now time.Time) time.Time {
	if !in.written.IsZero() && in.written.Before(now) {
		return in.written
	}
	return now
}

// Close drops the copy.
func (in *Input) Close() error { return errors.Join(in.copy.Close(), in.packed.Close()) }

func (in *Input) reader() *io.SectionReader { return io.NewSectionReader(in, 0, in.size) }

func (in *Input) buffered() io.Reader { return bufio.NewReaderSize(in.reader(), 1<<20) }

// ReadAt notes how far the reading has got.
func (in *Input) ReadAt(p []byte, offset int64) (int, error) {
	n, err := in.copy.ReadAt(p, offset)
	in.reached.Store(offset + int64(n))
	return n, err
}

// progress goes from 0 to 1. It may be called while another goroutine reads.
func (in *Input) progress() float64 { return float64(in.reached.Load()) / float64(max(in.size, 1)) }

// withImport has load fill an import and commit it. A dry run is the same, in a rehearsal.
func (j Jobs) withImport(ctx context.Context, kind store.BatchKind, in *Input, options ImportOptions, load func(*store.Import) error) error {
	source := store.Source{Kind: kind, Name: in.name, SHA256: in.sha256, Route: options.Route, By: options.By, Packed: job.FromStart(in.packed), Claims: options.claims}
	if kind == store.LedgerFile {
		source.Side = j.Ledger.side()
	}
	err := j.Importing(ctx, options, func(ctx context.Context) error {
		im, err := j.Store.BeginImport(ctx, source, j.Now())
		if err != nil {
			return err
		}
		defer im.Close()
		return load(im)
	})
	if refusal, refused := errors.AsType[store.ImportRefusal](err); refused {
		return &RefusedError{file: in.name, cause: refusal}
	}
	return err
}

// Importing runs work, and undoes it if it is a dry run. Each file that work imports meets those before it.
func (j Jobs) Importing(ctx context.Context, options ImportOptions, work func(context.Context) error) error {
	if options.DryRun {
		return j.DB.Rehearse(ctx, work)
	}
	return work(ctx)
}

// ImportOptions apply to every kind of file.
type ImportOptions struct {
	// DryRun does all the work, and stores nothing.
	DryRun bool
	// Route and By are for the audit log. Without By, the store's operator answers for the import.
	Route store.Route
	By    recon.Actor
	// Progress is told the share of the file that has been read, from 0 to 1.
	Progress func(float64)

	claims iter.Seq[recon.Trait]
}

// fromInbox is true of a file that nobody has vouched for: it may be cut off, or replace an earlier one.
func (o ImportOptions) fromInbox() bool { return o.Route == store.ByStage }

func (o ImportOptions) tell(progress float64) {
	if o.Progress != nil {
		o.Progress(progress)
	}
}

// LeftOutNote ends an import's summary, if any rows were skipped.
func LeftOutNote(layout sheet.Layout) string {
	if layout.Skipped == 0 {
		return ""
	}
	return fmt.Sprintf(" Left out by skip_rows, or as deleted: %s.", recon.Plural(layout.Skipped, "row"))
}

// RefusedError says why nothing of a file was loaded.
type RefusedError struct {
	file string
	// cause is a fault of the whole file, if it has one.
	cause  error
	faults job.Faults
}

func (e *RefusedError) Error() string { return e.file + " was not loaded: " + e.reason() }

func (e *RefusedError) reason() string {
	switch {
	case e.cause != nil:
		return e.cause.Error() + e.faults.String()
	case e.faults.Rows == 1:
		return "1 row has a fault" + e.faults.String()
	default:
		return fmt.Sprintf("%d rows have faults%s", e.faults.Rows, e.faults)
	}
}

// summary gives a refusal in one line.
func (e *RefusedError) summary() string {
	if e.cause != nil {
		return e.cause.Error()
	}
	if e.faults.Rows == 1 {
		return e.faults.Listed[0]
	}
	return fmt.Sprintf("%s (the first of %d faulty rows)", e.faults.Listed[0], e.faults.Rows)
}
