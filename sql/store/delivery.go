package store

import (
	"context"
	"time"
)

// DeliveryID numbers a push of events that has been acknowledged and not yet applied.
type DeliveryID int64

// Delivery is a push as it came.
type Delivery struct {
	ReceivedAt time.Time
	Raw        []byte
}

// KeepDelivery commits a push. It takes no lock, so no import can hold up the acknowledgement.
func (s *Store) KeepDelivery(ctx context.Context, d Delivery) error {
	return s.transact(ctx, func(t *tx) error {
		return t.exec(ctx, "add_delivery", s.scope, d.ReceivedAt, append([]byte{}, d.Raw...))
	})
}

// WaitingDeliveries lists those that are not yet applied, oldest first.
func (s *Store) WaitingDeliveries(ctx context.Context) ([]DeliveryID, error) {
	return view(ctx, s, func(t *tx) ([]DeliveryID, error) { return list[DeliveryID](ctx, t, "waiting_deliveries", s.scope) })
}

// Delivery reads one, if it still waits.
func (s *Store) Delivery(ctx context.Context, id DeliveryID) (d Delivery, waiting bool, err error) {
	err = s.transact(ctx, func(t *tx) error {
		return t.each(ctx, "get_delivery", columns{s.scope, id}, columns{&d.ReceivedAt, &d.Raw}, func() { waiting = true })
	})
	return d, waiting, err
}

// TakeDelivery ends a delivery's wait if the import commits. It is false if another import has done so.
func (im *Import) TakeDelivery(ctx context.Context, id DeliveryID) (taken bool, err error) {
	err = im.w.get(ctx, &taken, "take_delivery", im.w.scope, id)
	return taken, err
}

// DeliveryBacklog counts the deliveries that wait, and says when the first of them came.
func (s *Store) DeliveryBacklog(ctx context.Context) (waiting int, oldest time.Time, err error) {
	err = s.transact(ctx, func(t *tx) error {
		return t.each(ctx, "delivery_backlog", columns{s.scope}, columns{&waiting, (*optionalTime)(&oldest)}, func() {})
	})
	return waiting, oldest, err
}
