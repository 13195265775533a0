package jobs

import (
	"context"
	"io"
	"sync/atomic"

	"payrecon/jobs/internal/ees"
	"payrecon/recon"
	"payrecon/sql/store"
)

// EventsImported is what a file of events brought. NotOurs and Held count some of the new ones.
type EventsImported struct{ Events, New, NotOurs, Held int }

// ImportEvents loads saved EES XML, whole or not at all.
func (j Jobs) ImportEvents(ctx context.Context, in *Input, options ImportOptions) (EventsImported, error) {
	var result EventsImported
	im, err := j.beginImport(ctx, store.EventsFile, in)
	if err != nil {
		return result, err
	}
	defer im.Close()

	content := &countingReader{Reader: in.reader()}
	unreadable, err := inChunks(ees.Events(content, j.now()), func(events []recon.Event) error {
		stored, err := im.Events(ctx, events)
		result.Events, result.New = result.Events+len(events), result.New+len(stored.New)
		result.NotOurs, result.Held = result.NotOurs+stored.NotOurs, result.Held+stored.Held
		options.tell(float64(content.read.Load()) / float64(in.size))
		return err
	})
	switch {
	case err != nil:
		return result, err
	case unreadable != nil:
		return result, &RefusedError{File: in.name, Cause: unreadable}
	case options.DryRun:
		return result, nil
	default:
		return result, im.Commit(ctx)
	}
}

// countingReader lets one goroutine see how far another has read.
type countingReader struct {
	io.Reader
	read atomic.Int64
}

func (r *countingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.read.Add(int64(n))
	return n, err
}
