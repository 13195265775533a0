package store

import (
	"context"
	"slices"
	"time"

	"github.com/lib/pq"

	"payrecon/recon"
)

// twins loads whatever the given transfers may repeat. alike has those of them that may repeat any,
// among the others.
func (t *tx) twins(ctx context.Context, ids []recon.FactID, sentSince, now time.Time) (twins recon.Twins, alike []*recon.Item, err error) {
	var found []recon.FactID
	var barred []recon.BusinessID
	var group pq.Int64Array
	var id recon.BusinessID
	err = t.each(ctx, "possible_twins", columns{t.scope, numbers(ids), sentSince}, columns{&group, &id}, func() {
		found, barred = append(found, arrayOf(group, func(n *int64) recon.FactID { return recon.FactID(*n) })...), append(barred, id)
	})
	if slices.Sort(found); err == nil && len(found) > 0 {
		alike, err = t.transfers(ctx, slices.Compact(found))
	}
	if err != nil {
		return twins, nil, err
	}
	return t.rules.NewTwins(alike, slices.DeleteFunc(barred, func(id recon.BusinessID) bool { return id == "" }), now), alike, nil
}

// noteLookAlikes gives each transfer of the queue that seems to repeat another its hold.
func (t *tx) noteLookAlikes(ctx context.Context, queue []recon.Due, now time.Time) error {
	if err := t.planByIndex(ctx); err != nil {
		return err
	}
	for chunk := range slices.Chunk(queue, ChunkSize) {
		ids := arrayOf(chunk, func(d *recon.Due) recon.FactID { return d.Transfer })
		twins, alike, err := t.twins(ctx, ids, now.Add(-t.rules.LookAlikeWindow), now)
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
func (t *tx) twinsAtSend(ctx context.Context, leaving []*recon.Item, now time.Time) (twins recon.Twins, err error) {
	var ids []recon.FactID
	since := now.Add(-t.rules.LookAlikeWindow)
	for _, it := range leaving {
		if it.MayRepeat() {
			ids = append(ids, it.Transfer.ID)
		}
		if sent := it.Status.SentAt; !sent.IsZero() && sent.Before(since) {
			since = sent
		}
	}
	if len(ids) > 0 {
		twins, _, err = t.twins(ctx, ids, since, now)
	}
	return twins, err
}
