package jobs

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"payrecon/sql/store"
)

// maxInputSize is far above a month of a large bank's files.
const maxInputSize = 16 << 30

var errTooLarge = fmt.Errorf("it is over the limit of %d GiB: split it", maxInputSize>>30)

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
		err = &RefusedError{file: name, cause: errTooLarge}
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
		return nil, &RefusedError{file: in.name, cause: mixed}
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

func fromStart(file *os.File) io.Reader { return io.NewSectionReader(file, 0, math.MaxInt64) }
