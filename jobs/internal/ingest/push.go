package ingest

import (
	"context"
	"net/http"
	"time"

	"payrecon/jobs/internal/wire/ees"
	"payrecon/sql/ops"
	"payrecon/sql/store"
)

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
