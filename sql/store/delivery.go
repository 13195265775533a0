package store

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"time"

	"payrecon/recon"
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
	// IfFree has [Store.BeginDelivery] give [pg.ErrBusy] rather than wait out a long writer.
	IfFree bool

	id     DeliveryID
	packed []byte
}

// KeepDelivery commits a push.
func (s *Store) KeepDelivery(ctx context.Context, d *Delivery) error {
	return keepDelivery(ctx, s.db, d)
}

// KeepPage commits a page, with the cursor at which the pull goes on.
func (s *Store) KeepPage(ctx context.Context, d *Delivery, cursor string) error {
	return s.db.Transact(ctx, func(t *pg.Tx) error {
		return pg.InTurn(func() error { return keepDelivery(ctx, t.DB, d) }, func() error { return t.SetSetpoint(ctx, pg.EventCursor, cursor) })
	})
}

func keepDelivery(ctx context.Context, db *pg.DB, d *Delivery) error {
	d.packed = pg.Packed(d.Raw)
	return db.Get(ctx, &d.id, "add_delivery", db.Scope, d.ReceivedAt, d.Name, pg.Storable(d.Problem), d.packed)
}

// WaitingDeliveries lists the deliveries that are not yet applied, oldest first.
func (s *Store) WaitingDeliveries(ctx context.Context) ([]DeliveryID, error) {
	return pg.List[DeliveryID](ctx, s.db, "waiting_deliveries", s.db.Scope)
}

// Delivery reads a waiting delivery with its bytes. It is nil once that has been applied.
func (s *Store) Delivery(ctx context.Context, id DeliveryID) (*Delivery, error) {
	d, waiting := &Delivery{id: id}, false
	err := s.db.Each(ctx, "get_delivery", pg.Columns{s.db.Scope, id}, pg.Columns{&d.ReceivedAt, &d.Name, &d.Problem, &d.packed}, func() { waiting = true })
	if err != nil || !waiting {
		return nil, err
	}
	var raw bytes.Buffer
	err = pg.Unpack(&raw, bytes.NewReader(d.packed))
	d.Raw = raw.Bytes()
	return d, err
}

// BeginDelivery starts the import that ends a delivery's wait. It is nil if another has done so.
func (s *Store) BeginDelivery(ctx context.Context, d *Delivery) (*Import, error) {
	sum := sha256.Sum256(d.Raw)
	im, err := s.BeginImport(ctx, Source{Kind: EventsPage, Name: d.Name, SHA256: hex.EncodeToString(sum[:]), Packed: bytes.NewReader(d.packed), ifFree: d.IfFree}, d.ReceivedAt)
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
	err = s.db.Row(ctx, "delivery_backlog", pg.Columns{s.db.Scope}, pg.Columns{&waiting, (*pg.OptionalTime)(&oldest)})
	return waiting, oldest, err
}

// UnreadableBatch is a push or a page that was kept although not all of its events could be stored.
type UnreadableBatch struct {
	Batch
	ReceivedAt time.Time `db:"loaded_at"`
	Problem    string    `db:"problem"`
}

// UnreadableBatches lists the unreadable batches that nobody has closed, oldest first.
func (s *Store) UnreadableBatches(ctx context.Context) ([]UnreadableBatch, error) {
	return pg.List[UnreadableBatch](ctx, s.db, "unreadable_batches", s.db.Scope)
}

// FindUnreadableBatch finds an unreadable batch by its number, even if it has been closed.
func (s *Store) FindUnreadableBatch(ctx context.Context, number recon.ImportNumber) (Batch, error) {
	var found Batch
	err := s.db.Row(ctx, "find_unreadable_batch", pg.Columns{s.db.Scope, number}, pg.Columns{&found.ID, &found.Number, &found.Name})
	if err == nil && found.ID == 0 {
		err = fmt.Errorf("no unreadable batch has the number %d: see `payrecon events unreadable`", number)
	}
	return found, err
}

// CloseBatch ends an unreadable batch's time as an input problem, and logs the action that did so.
func (s *Store) CloseBatch(ctx context.Context, number recon.ImportNumber, action recon.ManualAction) error {
	batch, err := s.FindUnreadableBatch(ctx, number)
	if action.Subject = batch.String(); err != nil {
		return err
	}
	return s.db.Transact(ctx, func(t *pg.Tx) error {
		var closed bool
		if err := t.Get(ctx, &closed, "close_batch", batch.ID); err != nil || !closed {
			return cmp.Or(err, fmt.Errorf("batch %d is closed already", number))
		}
		return t.Audit(ctx, action)
	})
}

// HasKept reports whether a push or a page was ever kept for this very problem.
func (s *Store) HasKept(ctx context.Context, problem string) (kept bool, err error) {
	err = s.db.Get(ctx, &kept, "has_kept_problem", s.db.Scope, pg.Storable(problem))
	return kept, err
}

// Batch names a stored file or page.
type Batch struct {
	ID     recon.FactID       `db:"id"`
	Number recon.ImportNumber `db:"number"`
	Name   string             `db:"name"`
}

func (b Batch) String() string { return fmt.Sprintf("batch %d from %s", b.Number, b.Name) }

// CopyBatch writes out a batch as it was received.
func (s *Store) CopyBatch(ctx context.Context, to io.Writer, batch Batch) error {
	return s.db.Transact(ctx, func(t *pg.Tx) error { return t.CopyRaw(ctx, to, batch.ID) })
}
