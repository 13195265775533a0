package store

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"time"

	"payrecon/sql/pg"
)

// DeliveryID numbers a delivery that has been kept and not yet applied.
type DeliveryID int64

// Delivery is a push of events, or a pulled page, as it came. Keeping one takes no lock, so no
// import can hold up an acknowledgement, or leave a page that EES has given up only in memory.
type Delivery struct {
	Name       string
	ReceivedAt time.Time
	Raw        []byte
	// Problem is why it is known to be unreadable, if it is.
	Problem string
	// IfFree has [Store.BeginDelivery] give [ErrBusy] rather than wait out a long writer.
	IfFree bool

	id     DeliveryID
	packed []byte
}

// KeepDelivery commits a push.
func (s *Store) KeepDelivery(ctx context.Context, d *Delivery) error {
	return s.db.Transact(ctx, func(t *pg.Tx) error { return keepDelivery(ctx, t, d) })
}

// KeepPage commits a page, with the cursor at which the pull goes on.
func (s *Store) KeepPage(ctx context.Context, d *Delivery, cursor string) error {
	return s.db.Transact(ctx, func(t *pg.Tx) error {
		return pg.InTurn(func() error { return keepDelivery(ctx, t, d) }, func() error { return t.SetSetpoint(ctx, pg.EventCursor, cursor) })
	})
}

func keepDelivery(ctx context.Context, t *pg.Tx, d *Delivery) (err error) {
	if d.packed, _, err = pg.Pack(bytes.NewReader(d.Raw), int64(len(d.Raw))); err != nil {
		return err
	}
	return t.Get(ctx, &d.id, "add_delivery", t.Scope, d.ReceivedAt, d.Name, pg.Storable(d.Problem), d.packed)
}

// WaitingDeliveries lists the deliveries that are not yet applied, oldest first.
func (s *Store) WaitingDeliveries(ctx context.Context) ([]DeliveryID, error) {
	return pg.View(ctx, s.db, func(t *pg.Tx) ([]DeliveryID, error) {
		return pg.List[DeliveryID](ctx, t.DB, "waiting_deliveries", s.db.Scope)
	})
}

// Delivery reads a waiting delivery with its bytes. It is nil once that has been applied.
func (s *Store) Delivery(ctx context.Context, id DeliveryID) (*Delivery, error) {
	d, waiting := &Delivery{id: id}, false
	err := s.db.Transact(ctx, func(t *pg.Tx) error {
		return t.Each(ctx, "get_delivery", pg.Columns{s.db.Scope, id}, pg.Columns{&d.ReceivedAt, &d.Name, &d.Problem, &d.packed}, func() { waiting = true })
	})
	if err != nil || !waiting {
		return nil, err
	}
	var raw bytes.Buffer
	err = pg.Unpack(&raw, d.packed)
	d.Raw = raw.Bytes()
	return d, err
}

// BeginDelivery starts the import that ends a delivery's wait. It is nil if another has done so.
func (s *Store) BeginDelivery(ctx context.Context, d *Delivery) (*Import, error) {
	sum := sha256.Sum256(d.Raw)
	im, err := s.BeginImport(ctx, Source{Kind: EventsPage, Name: d.Name, SHA256: hex.EncodeToString(sum[:]), packed: d.packed, ifFree: d.IfFree}, d.ReceivedAt)
	if err != nil {
		return nil, err
	}
	var taken bool
	if err := im.w.Get(ctx, &taken, "take_delivery", s.db.Scope, d.id); err != nil || !taken {
		im.Close()
		return nil, err
	}
	return im, nil
}

// DeliveryBacklog counts the deliveries that wait, and says when the first of them came.
func (s *Store) DeliveryBacklog(ctx context.Context) (waiting int, oldest time.Time, err error) {
	err = s.db.Transact(ctx, func(t *pg.Tx) error {
		return t.Each(ctx, "delivery_backlog", pg.Columns{s.db.Scope}, pg.Columns{&waiting, (*pg.OptionalTime)(&oldest)}, func() {})
	})
	return waiting, oldest, err
}
