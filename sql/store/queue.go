package store

import (
	"context"
	"slices"
	"time"

	"github.com/lib/pq"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// Queue is the transfers whose turn has come.
type Queue struct {
	Due []recon.Due
	// SentToday is the total that may have left since the institution's midnight.
	SentToday recon.Cents
	// ToApprove has the hold for each transfer that needs approval, whether or not it is due.
	ToApprove map[recon.FactID]recon.Observation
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
	if err := t.Get(ctx, &queue.SentToday, "sent_since", t.Scope, t.Rules.DateOf(now).Start(t.Rules.Zone)); err != nil {
		return queue, err
	}
	if queue.ToApprove, err = approvalHolds(ctx, t, now); err != nil || !toSend {
		return queue, err
	}
	return queue, noteLookAlikes(ctx, t, queue.Due, now)
}

// ApprovalHolds is [Queue.ToApprove] alone.
func (s *Store) ApprovalHolds(ctx context.Context, now time.Time) (map[recon.FactID]recon.Observation, error) {
	return pg.View(ctx, s.db, func(t *pg.Tx) (map[recon.FactID]recon.Observation, error) { return approvalHolds(ctx, t, now) })
}

func approvalHolds(ctx context.Context, t *pg.Tx, now time.Time) (map[recon.FactID]recon.Observation, error) {
	if t.Rules.ApprovalAbove == 0 {
		return nil, nil
	}
	if err := t.PlanByIndex(ctx); err != nil {
		return nil, err
	}
	unapproved, err := pg.Rows(ctx, t.DB, func(u *recon.Unapproved) pg.Columns {
		return pg.Columns{(*int64)(&u.Transfer), &u.BatchID, (*int64)(&u.Amount)}
	}, "unapproved_transfers", t.Scope)
	if err != nil {
		return nil, err
	}
	batches := pg.ArrayOf(unapproved, func(u *recon.Unapproved) string { return u.BatchID })
	slices.Sort(batches)
	var batch string
	var total recon.Cents
	totals, args := map[string]recon.Cents{}, pg.Columns{t.Scope, pg.Texts(slices.Compact(batches)), now.Add(-recon.BatchWindow)}
	err = t.Each(ctx, "batch_totals", args, pg.Columns{&batch, &total}, func() { totals[batch] = total })
	return t.Rules.ApprovalHolds(unapproved, totals, now), err
}

// loadTwins loads whatever the given transfers may repeat. alike has those of them that may repeat any,
// among the others.
func loadTwins(ctx context.Context, t *pg.Tx, ids []recon.FactID, sentSince, now time.Time) (twins recon.Twins, alike []*recon.Item, err error) {
	var found []recon.FactID
	var barred []recon.BusinessID
	var group pq.Int64Array
	var id recon.BusinessID
	err = t.Each(ctx, "possible_twins", pg.Columns{t.Scope, pg.Numbers(ids), sentSince}, pg.Columns{&group, &id}, func() {
		found, barred = append(found, pg.ArrayOf(group, func(n *int64) recon.FactID { return recon.FactID(*n) })...), append(barred, id)
	})
	if slices.Sort(found); err == nil && len(found) > 0 {
		alike, err = dossier.Transfers(ctx, t, slices.Compact(found))
	}
	if err != nil {
		return twins, nil, err
	}
	return t.Rules.NewTwins(alike, slices.DeleteFunc(barred, func(id recon.BusinessID) bool { return id == "" }), now), alike, nil
}

// noteLookAlikes gives each transfer of the queue that seems to repeat another its hold.
func noteLookAlikes(ctx context.Context, t *pg.Tx, queue []recon.Due, now time.Time) error {
	if err := t.PlanByIndex(ctx); err != nil {
		return err
	}
	for chunk := range slices.Chunk(queue, pg.ChunkSize) {
		ids := pg.ArrayOf(chunk, func(d *recon.Due) recon.FactID { return d.Transfer })
		twins, alike, err := loadTwins(ctx, t, ids, now.Add(-t.Rules.LookAlikeWindow), now)
		if err != nil {
			return err
		}
		for _, it := range alike {
			if at, due := slices.BinarySearch(ids, it.Transfer.ID); due {
				chunk[at].LookAlike = twins.Hold(it)
			}
		}
	}
	return nil
}

// twinsAtSend is for transfers whose attempts are about to begin.
func twinsAtSend(ctx context.Context, t *pg.Tx, leaving []*recon.Item, now time.Time) (twins recon.Twins, err error) {
	var ids []recon.FactID
	since := now.Add(-t.Rules.LookAlikeWindow)
	for _, it := range leaving {
		if it.MayRepeat() {
			ids = append(ids, it.Transfer.ID)
		}
		if sent := it.Status.SentAt; !sent.IsZero() && sent.Before(since) {
			since = sent
		}
	}
	if len(ids) > 0 {
		twins, _, err = loadTwins(ctx, t, ids, since, now)
	}
	return twins, err
}
