package jobs

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"time"

	"payrecon/jobs/internal/ees"
	"payrecon/recon"
	"payrecon/sql/store"
)

const (
	// keepTimeout is how long a sender waits for the database before it gets a fault.
	keepTimeout = 20 * time.Second
	// sweepInterval is how often deliveries are sought that failed, or that another process left behind.
	sweepInterval = 30 * time.Second
	// failedDeliveriesToStop tells a database that is away from a delivery that it refuses.
	failedDeliveriesToStop = 3
)

// ReceivePushes returns the handler that stores and acknowledges pushed events, and a consumer
// that applies them until its context ends.
func (j Jobs) ReceivePushes() (handler http.Handler, consume func(context.Context)) {
	arrived := make(chan struct{}, 1)
	keep := func(ctx context.Context, raw []byte) error {
		ctx, cancel := context.WithTimeout(ctx, keepTimeout)
		defer cancel()
		if err := j.Store.KeepDelivery(ctx, store.Delivery{ReceivedAt: j.now(), Raw: raw}); err != nil {
			return err
		}
		select {
		case arrived <- struct{}{}:
		default: // the consumer has been told already
		}
		return nil
	}
	consume = func(ctx context.Context) {
		for ctx.Err() == nil {
			err := j.guarded(func() error { return j.applyDeliveries(ctx, store.Counts{}) })
			if err != nil && ctx.Err() == nil {
				j.Log.Error("pushed events are stored, but could not be applied yet", "cause", err)
			}
			select {
			case <-ctx.Done():
			case <-arrived:
			case <-time.After(sweepInterval):
			}
		}
	}
	return ees.Listener{Username: j.EES.Username, Password: j.EES.Password, Keep: keep, Now: j.Now, Log: j.Log}, consume
}

// applyDeliveries applies every push that was acknowledged before it began. One that fails blocks no other.
func (j Jobs) applyDeliveries(ctx context.Context, counts store.Counts) error {
	ids, err := j.Store.WaitingDeliveries(ctx)
	if err != nil {
		return err
	}
	var failures []error
	for _, id := range ids {
		if err := j.applyDelivery(ctx, id, counts); err != nil {
			failures = append(failures, fmt.Errorf("apply pushed delivery %d: %w", id, err))
		}
		if len(failures) == failedDeliveriesToStop {
			break
		}
	}
	return errors.Join(failures...)
}

// applyDelivery stores a push as a pull stores a page: with every whole event, even if the rest cannot be read.
func (j Jobs) applyDelivery(ctx context.Context, id store.DeliveryID, counts store.Counts) error {
	delivery, waiting, err := j.Store.Delivery(ctx, id)
	if err != nil || !waiting {
		return err
	}
	sum := sha256.Sum256(delivery.Raw)
	source := store.Source{Kind: store.EventsPage, Name: "EES push", SHA256: hex.EncodeToString(sum[:]), Content: bytes.NewReader(delivery.Raw)}
	im, err := j.Store.BeginImport(ctx, source, delivery.ReceivedAt)
	if err != nil {
		return err
	}
	defer im.Close()
	if taken, err := im.TakeDelivery(ctx, id); err != nil || !taken {
		return err
	}
	unreadable, err := inChunks(j, ees.Events(bytes.NewReader(delivery.Raw), delivery.ReceivedAt), func(events []recon.Event) error {
		_, err := im.Events(ctx, events)
		return err
	})
	if err != nil {
		return err
	}
	if unreadable != nil {
		im.Unreadable(unreadable.Error())
		j.Log.Warn("a pushed delivery cannot be read in full: it is kept, and the report names it", "cause", unreadable)
	}
	if err := im.Commit(ctx); err != nil {
		return err
	}
	counts["deliveries"]++
	return nil
}
