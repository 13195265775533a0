package ingest

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"payrecon/jobs/internal/wire/ees"
	"payrecon/recon"
	"payrecon/sql/store"
)

// EventsImported is what a file of events brought. NotOurs and Held count some of the new ones.
type EventsImported struct{ Events, New, NotOurs, Held int }

func (r *EventsImported) store(ctx context.Context, im *store.Import, events []recon.Event) error {
	stored, err := im.Events(ctx, events)
	r.Events, r.New = r.Events+len(events), r.New+stored.New
	r.NotOurs, r.Held = r.NotOurs+stored.NotOurs, r.Held+stored.Held
	return err
}

// ImportEvents loads saved EES XML, whole or not at all.
func (j Jobs) ImportEvents(ctx context.Context, in *Input, options ImportOptions) (result EventsImported, err error) {
	if !options.DryRun {
		// Unlike a history file, this takes too long to read while payments wait.
		var traits []recon.Trait
		for id := range ees.RequestIDs(in.buffered()) {
			if traits = append(traits, id.Trait()); ctx.Err() != nil {
				return result, context.Cause(ctx)
			}
		}
		options.claims = slices.Values(traits)
	}
	err = j.withImport(ctx, store.EventsFile, in, options, func(im *store.Import) error {
		unreadable, err := inChunks(j, ees.Events(in.buffered(), j.Now()), func(events []recon.Event) error {
			defer options.tell(in.progress())
			return result.store(ctx, im, events)
		})
		switch {
		case err != nil:
			return err
		case unreadable != nil:
			return &RefusedError{file: in.name, cause: unreadable}
		default:
			return im.Commit(ctx)
		}
	})
	return result, err
}

// RetryEvents reads the stored events again under today's settings, with the unreadable batches.
// It closes those that it reads whole, and returns how many events they all brought, and why each
// of the others stays open.
func (j Jobs) RetryEvents(ctx context.Context, by recon.Actor) (recovered int, unreadable []error, err error) {
	if err := j.Store.Reread(ctx); err != nil {
		return 0, nil, err
	}
	batches, err := j.Store.UnreadableBatches(ctx)
	if err != nil {
		return 0, nil, err
	}
	for _, batch := range batches {
		added, err := j.retryBatch(ctx, batch.Batch)
		if recovered += added; err == nil {
			err = j.Store.CloseBatch(ctx, batch.Number, recon.ManualAction{At: j.Now(), Actor: by, Action: "recover", Reason: "a retry read it whole"})
		}
		if err != nil && j.databaseIsAway(ctx) {
			return recovered, unreadable, err
		} else if err != nil {
			unreadable = append(unreadable, fmt.Errorf("%s: %w", batch, err))
		}
	}
	return recovered, unreadable, nil
}

// retryBatch stores every whole event, and returns an error unless that was all of them.
func (j Jobs) retryBatch(ctx context.Context, batch store.Batch) (added int, err error) {
	var raw bytes.Buffer
	if err := j.Store.CopyBatch(ctx, &raw, batch); err != nil {
		return 0, err
	}
	in, err := ReadInput(batch.String(), bytes.NewReader(raw.Bytes()))
	if err != nil {
		return 0, err
	}
	defer in.Close()
	var result EventsImported
	var unreadable error
	err = j.withImport(ctx, store.EventsFile, in, ImportOptions{}, func(im *store.Import) (err error) {
		unreadable, err = inChunks(j, ees.Salvage(raw.Bytes(), j.Now()), func(events []recon.Event) error { return result.store(ctx, im, events) })
		if err != nil {
			return err
		}
		return im.Commit(ctx)
	})
	if err != nil {
		return 0, err
	}
	return result.New, unreadable
}
