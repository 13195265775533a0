package jobs

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"

	"payrecon/jobs/internal/sheet"
	"payrecon/recon"
	"payrecon/sql/store"
)

const (
	// maxInputSize is far above a month of a large bank's files.
	maxInputSize = 16 << 30
	// maxFaultsListed bounds the list of a file's faults. The rest are counted.
	maxFaultsListed = 200
)

// Input is a private copy of a file, so that what is checked, loaded and kept are the same bytes.
type Input struct {
	name, sha256 string
	copy         *os.File
	size         int64
}

// ReadInput copies content. name is what messages and the record call it.
func ReadInput(name string, content io.Reader) (*Input, error) {
	file, err := scratchFile()
	if err != nil {
		return nil, err
	}
	hash := sha256.New()
	size, err := io.Copy(io.MultiWriter(file, hash), io.LimitReader(content, maxInputSize+1))
	if err == nil && size > maxInputSize {
		err = fmt.Errorf("%s is over the limit of %d GiB: split it", name, maxInputSize>>30)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &Input{name: strings.ToValidUTF8(name, "?"), sha256: hex.EncodeToString(hash.Sum(nil)), copy: file, size: size}, nil
}

// scratchFile has no name, so that nothing is left behind however the process ends.
func scratchFile() (*os.File, error) {
	file, err := os.CreateTemp("", "payrecon-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// Close drops the copy.
func (in *Input) Close() error { return in.copy.Close() }

func (in *Input) reader() *io.SectionReader { return io.NewSectionReader(in.copy, 0, in.size) }
func (in *Input) file() sheet.File          { return sheet.File{Name: in.name, Content: in.copy, Size: in.size} }

func (j Jobs) beginImport(ctx context.Context, kind store.BatchKind, in *Input) (*store.Import, error) {
	if err := j.Store.CatchUp(ctx); err != nil {
		return nil, err
	}
	source := store.Source{Kind: kind, Name: in.name, SHA256: in.sha256, Content: in.reader()}
	if kind == store.LedgerFile {
		source.Side = j.Ledger.side()
	}
	im, err := j.Store.BeginImport(ctx, source, j.now())
	if mixed, ok := errors.AsType[store.MixedSidesError](err); ok {
		return nil, &RefusedError{File: in.name, Cause: mixed}
	}
	return im, err
}

// ImportOptions apply to every kind of file.
type ImportOptions struct {
	// DryRun does all the work, and stores nothing.
	DryRun bool
	// Progress is told the share of the file that has been read, from 0 to 1.
	Progress func(float64)
}

func (o ImportOptions) tell(progress float64) {
	if o.Progress != nil {
		o.Progress(progress)
	}
}

// Faults are what is wrong with a file's rows.
type Faults struct {
	// Rows counts the faulty rows, and Listed describes the first faults.
	Rows     int
	Listed   []string
	unlisted int
}

func (f *Faults) add(place string, faults ...recon.Fault) {
	f.Rows++
	for _, fault := range faults {
		if len(f.Listed) == maxFaultsListed {
			f.unlisted++
			continue
		}
		f.Listed = append(f.Listed, fmt.Sprintf("%s: %s", place, fault))
	}
}

// String gives one fault a line, each after a line break.
func (f Faults) String() string {
	var text strings.Builder
	for _, fault := range f.Listed {
		text.WriteString("\n  " + fault)
	}
	if f.unlisted > 0 {
		fmt.Fprintf(&text, "\n  and %d more", f.unlisted)
	}
	return text.String()
}

// RefusedError says why nothing of a file was loaded.
type RefusedError struct {
	File string
	// Cause is a fault of the whole file, if it has one.
	Cause  error
	Faults Faults
}

func (e *RefusedError) Error() string { return e.File + " was not loaded: " + e.reason() }

func (e *RefusedError) reason() string {
	switch {
	case e.Cause != nil:
		return e.Cause.Error() + e.Faults.String()
	case e.Faults.Rows == 1:
		return "1 row has a fault" + e.Faults.String()
	default:
		return fmt.Sprintf("%d rows have faults%s", e.Faults.Rows, e.Faults)
	}
}

// inChunks reads rows while work stores the chunk before them. unreadable is what ended the rows
// early; those before it have been given to work.
func inChunks[T any](j Jobs, rows iter.Seq2[T, error], work func([]T) error) (unreadable, err error) {
	chunks, stop := make(chan []T), make(chan struct{})
	read := func() error {
		var chunk []T
		defer func() {
			if len(chunk) > 0 {
				chunks <- chunk
			}
		}()
		for row, err := range rows {
			if err != nil {
				return err
			}
			if chunk = append(chunk, row); len(chunk) == store.ChunkSize {
				select {
				case chunks <- chunk:
					chunk = make([]T, 0, store.ChunkSize)
				case <-stop:
					return nil
				}
			}
		}
		return nil
	}
	go func() {
		defer close(chunks)
		unreadable = j.guarded(read)
	}()
	for chunk := range chunks {
		if err != nil {
			continue
		}
		if err = work(chunk); err != nil {
			close(stop)
		}
	}
	return unreadable, err
}
