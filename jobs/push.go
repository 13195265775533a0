package jobs

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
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
		if err := j.Store.KeepDelivery(ctx, &store.Delivery{Name: "EES push", ReceivedAt: j.now(), Raw: raw}); err != nil {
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

// applyDeliveries applies every push and page that was kept before it began. One that fails blocks no other.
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

func (j Jobs) applyDelivery(ctx context.Context, id store.DeliveryID, counts store.Counts) error {
	delivery, err := j.Store.Delivery(ctx, id)
	if err != nil || delivery == nil {
		return err
	}
	_, applied, err := j.apply(ctx, delivery, ees.Events(bytes.NewReader(delivery.Raw), delivery.ReceivedAt))
	if applied {
		counts["deliveries"]++
	}
	return err
}

// apply stores every whole event of a push or a page, even if the rest cannot be read. It does
// nothing if another process has applied it.
func (j Jobs) apply(ctx context.Context, delivery *store.Delivery, events iter.Seq2[recon.Event, error]) (result EventsImported, applied bool, err error) {
	im, err := j.Store.BeginDelivery(ctx, delivery)
	if err != nil || im == nil {
		return result, false, err
	}
	defer im.Close()
	unreadable, err := inChunks(j, events, func(events []recon.Event) error { return result.store(ctx, im, events) })
	if err != nil {
		return result, false, err
	}
	if delivery.Problem != "" {
		im.Unreadable(delivery.Problem)
	} else if unreadable != nil {
		im.Unreadable(unreadable.Error())
		j.Log.Warn("a pushed delivery cannot be read in full: it is kept, and the report names it", "cause", unreadable)
	}
	err = im.Commit(ctx)
	return result, err == nil, err
}
