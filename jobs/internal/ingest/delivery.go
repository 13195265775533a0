package ingest

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"net/http"
	"time"

	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/wire/ees"
	"payrecon/recon"
	"payrecon/sql/ops"
	"payrecon/sql/store"
)

// A delivery that the database refuses is tried triesPerDelivery times, each refusalPause further apart.
const (
	triesPerDelivery = 3
	refusalPause     = 100 * time.Millisecond
)

// ApplyDeliveries applies every push and page that was kept before it began. One that fails blocks
// no other, unless the database is away.
func (j Jobs) ApplyDeliveries(ctx context.Context, counts ops.Counts) error {
	ids, err := j.Store.WaitingDeliveries(ctx)
	if err != nil {
		return err
	}
	var failure error
	for _, id := range ids {
		if err := j.applyDelivery(ctx, id, counts); err != nil {
			failure = cmp.Or(failure, fmt.Errorf("apply the events of delivery %d: %w", id, err))
			if j.databaseIsAway(ctx) {
				break
			}
		}
	}
	return failure
}

// databaseIsAway tells an outage, or a signal, from the refusal of one delivery.
func (j Jobs) databaseIsAway(ctx context.Context) bool { return j.DB.Ping(ctx) != nil }

// applyDelivery keeps one that is refused again and again as an unreadable batch.
func (j Jobs) applyDelivery(ctx context.Context, id store.DeliveryID, counts ops.Counts) error {
	delivery, err := j.Store.Delivery(ctx, id)
	if err != nil || delivery == nil {
		return err
	}
	for try := range triesPerDelivery {
		if err := job.Sleep(ctx, time.Duration(try)*refusalPause); err != nil {
			return err
		}
		var applied bool
		if _, applied, err = j.apply(ctx, delivery, ees.Salvage(delivery.Raw, delivery.ReceivedAt)); applied {
			counts["deliveries"]++
		}
		if err == nil || j.databaseIsAway(ctx) {
			return err
		}
	}
	j.Log.Error("the database refuses a delivery's events: it is kept for `payrecon events retry`", "cause", err)
	delivery.Problem = "none of its events could be stored: " + err.Error()
	_, _, err = j.apply(ctx, delivery, func(func(recon.Event, error) bool) {})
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

const (
	// keepTimeout is how long a sender waits for the database before it gets a fault.
	keepTimeout = 20 * time.Second
	// sweepInterval is how often deliveries are sought that failed, or that another process left behind.
	sweepInterval = 30 * time.Second
)

// ReceivePushes returns the handler that stores and acknowledges pushed events, and a consumer
// that applies them until its context ends.
func (j Jobs) ReceivePushes() (handler http.Handler, consume func(context.Context)) {
	arrived := make(chan struct{}, 1)
	keep := func(ctx context.Context, raw []byte) error {
		ctx, cancel := context.WithTimeout(ctx, keepTimeout)
		defer cancel()
		if err := j.Store.KeepDelivery(ctx, &store.Delivery{Name: "EES push", ReceivedAt: j.Now(), Raw: raw}); err != nil {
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
			err := j.Guarded(func() error { return j.ApplyDeliveries(ctx, ops.Counts{}) })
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
	return ees.Listener{Username: j.EES.Username, Password: j.EES.Password, Keep: keep, Now: j.Clock, Log: j.Log}, consume
}
