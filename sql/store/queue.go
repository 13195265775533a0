package store

import (
	"context"
	"time"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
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
	return pg.View(ctx, s.db, func(t *pg.Tx) (Queue, error) { return readQueue(ctx, t, now, toSend) })
}

// LastLegacyPayments gives the last few transfers of a period that the legacy API may have paid, newest first.
func (s *Store) LastLegacyPayments(ctx context.Context, from, to time.Time) ([]*recon.Item, error) {
	return pg.View(ctx, s.db, func(t *pg.Tx) ([]*recon.Item, error) {
		ids, err := pg.List[recon.FactID](ctx, t.DB, "last_legacy_payments", t.Scope, from, to)
		if err != nil {
			return nil, err
		}
		return dossier.Transfers(ctx, t, ids)
	})
}

func readQueue(ctx context.Context, t *pg.Tx, now time.Time, toSend bool) (queue Queue, err error) {
	var d recon.Due
	into := pg.Columns{
		(*int64)(&d.Transfer), (*string)(&d.BusinessID), &d.BatchID, (*int64)(&d.Amount), (*int64)(&d.Fee),
		&d.Attempts, &d.FirstDue, &d.DueSince, pg.Words(&d.Waived),
	}
	if err := t.Each(ctx, "due_transfers", pg.Columns{t.Scope, now}, into, func() { queue.Due = append(queue.Due, d) }); err != nil {
		return queue, err
	}
	if err := t.Get(ctx, &queue.SentToday, "sent_since", t.Scope, t.Rules.DateOf(now).Start(t.Rules.Zone)); err != nil || !toSend {
		return queue, err
	}
	return queue, noteLookAlikes(ctx, t, queue.Due, now)
}
