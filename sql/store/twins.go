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
