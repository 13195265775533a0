package store

import (
	"context"
	"time"

	"payrecon/recon"
)

// Queue is the transfers whose turn has come.
type Queue struct {
	Due []recon.Due
	// SentToday is the total that may have left since the institution's midnight.
	SentToday recon.Cents
}

// Queue lists the queued transfers that are due, in the order in which they were admitted.
// Look-alikes are sought only if they are about to be sent.
func (s *Store) Queue(ctx context.Context, now time.Time, toSend bool) (Queue, error) {
	return view(ctx, s, func(t *tx) (Queue, error) { return t.queue(ctx, now, toSend) })
}

// PreviewQueue is the queue as it would be with the staged rows admitted. It visits each transfer
// that is due, and stores nothing.
func (s *Store) PreviewQueue(ctx context.Context, now time.Time, visit func(*recon.Item)) (Queue, AdmissionCounts, error) {
	w, err := s.beginCaughtUp(ctx, false)
	if err != nil {
		return Queue{}, nil, err
	}
	defer w.rollback()
	counts, err := w.admitAllStaged(ctx, now)
	if err != nil {
		return Queue{}, nil, err
	}
	queue, err := w.queue(ctx, now, true)
	if err != nil {
		return Queue{}, nil, err
	}
	due := arrayOf(queue.Due, func(d *recon.Due) recon.FactID { return d.Transfer })
	return queue, counts, eachTransfer(ctx, due, w.transfers, visit)
}

// LastLegacyPayments gives the last few transfers of a period that the legacy API may have paid, newest first.
func (s *Store) LastLegacyPayments(ctx context.Context, from, to time.Time) ([]*recon.Item, error) {
	return view(ctx, s, func(t *tx) ([]*recon.Item, error) {
		ids, err := list[recon.FactID](ctx, t, "last_legacy_payments", t.scope, from, to)
		if err != nil {
			return nil, err
		}
		return t.transfers(ctx, ids)
	})
}

func (t *tx) queue(ctx context.Context, now time.Time, toSend bool) (queue Queue, err error) {
	var d recon.Due
	into := columns{
		(*int64)(&d.Transfer), (*string)(&d.BusinessID), &d.BatchID, (*int64)(&d.Amount), (*int64)(&d.Fee),
		&d.Attempts, &d.FirstDue, &d.DueSince, words[recon.HoldReason]{&d.Waived},
	}
	if err := t.each(ctx, "due_transfers", columns{t.scope, now}, into, func() { queue.Due = append(queue.Due, d) }); err != nil {
		return queue, err
	}
	if err := t.get(ctx, &queue.SentToday, "sent_since", t.scope, t.rules.DateOf(now).Start(t.rules.Zone)); err != nil || !toSend {
		return queue, err
	}
	return queue, t.noteLookAlikes(ctx, queue.Due, now)
}
