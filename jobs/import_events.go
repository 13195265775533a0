package jobs

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"payrecon/jobs/internal/ees"
	"payrecon/recon"
	"payrecon/sql/store"
)

// EventsImported is what a file of events brought. NotOurs and Held count some of the new ones.
type EventsImported struct{ Events, New, NotOurs, Held int }

func (r *EventsImported) store(ctx context.Context, im *store.Import, events []recon.Event) error {
	stored, err := im.Events(ctx, events)
	r.Events, r.New = r.Events+len(events), r.New+len(stored.New)
	r.NotOurs, r.Held = r.NotOurs+stored.NotOurs, r.Held+stored.Held
	return err
}

// ImportEvents loads saved EES XML, whole or not at all.
func (j Jobs) ImportEvents(ctx context.Context, in *Input, options ImportOptions) (EventsImported, error) {
	var result EventsImported
	im, err := j.beginImport(ctx, store.EventsFile, in)
	if err != nil {
		return result, err
	}
	defer im.Close()

	content := &countingReader{Reader: in.reader()}
	unreadable, err := inChunks(j, ees.Events(content, j.now()), func(events []recon.Event) error {
		defer options.tell(float64(content.read.Load()) / float64(in.size))
		return result.store(ctx, im, events)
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

// RetryEvents reads the stored events again under today's settings, with the pages that could not
// be read when they came. It returns how many events those pages brought, and the pages that still
// cannot be read.
func (j Jobs) RetryEvents(ctx context.Context) (recovered int, unreadable []error, err error) {
	if err := j.Store.Reread(ctx); err != nil {
		return 0, nil, err
	}
	pages, err := j.Store.UnreadableBatches(ctx)
	if err != nil {
		return 0, nil, err
	}
	for _, page := range pages {
		imported, err := j.retryPage(ctx, page)
		if _, refused := errors.AsType[*RefusedError](err); refused {
			unreadable = append(unreadable, err)
			continue
		}
		if recovered += imported.New; err != nil {
			return recovered, unreadable, err
		}
	}
	return recovered, unreadable, nil
}

func (j Jobs) retryPage(ctx context.Context, page store.Batch) (EventsImported, error) {
	var raw bytes.Buffer
	if err := j.Store.CopyBatch(ctx, &raw, page); err != nil {
		return EventsImported{}, err
	}
	in, err := ReadInput(fmt.Sprintf("batch %d from %s", page.ID, page.Name), &raw)
	if err != nil {
		return EventsImported{}, err
	}
	defer in.Close()
	return j.ImportEvents(ctx, in, ImportOptions{})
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
