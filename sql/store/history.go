package store

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"payrecon/recon"
	"payrecon/sql/pg"
)

func (im *Import) noteUnsent(known []*recon.Item, rows []Incoming, admissions []recon.Admission) {
	named := make(map[recon.BusinessID]bool, len(rows))
	for i := range rows {
		named[rows[i].BusinessID] = true
	}
	for _, it := range known {
		if it.Transfer != nil && named[it.BusinessID()] && couldBeSent(it) {
			im.unsent = append(im.unsent, it.Transfer.ID)
		}
		if it.Transfer != nil {
			delete(named, it.BusinessID())
		}
	}
	for i := range rows {
		// A copy, so that the id does not keep its whole line in memory.
		switch id := recon.BusinessID(strings.Clone(string(rows[i].BusinessID))); {
		case id == "" || !named[id] || !rows[i].ShowsSend:
		case admissions[i].State == recon.Admitted:
			im.loaded = append(im.loaded, id)
		default:
			im.skipped = append(im.skipped, id)
		}
	}
}

func couldBeSent(it *recon.Item) bool {
	return !it.Status.Historical && it.Status.Submission != recon.Submitted
}

// barUnsent ends the dispatch of each transfer that the history named but gave no record,
// and of those that may yet be queued under its skipped ids.
func (im *Import) barUnsent(ctx context.Context) error {
	bar := recon.Observation{
		Kind: recon.Barred, At: im.now,
		Note: fmt.Sprintf("the history file %s lists it as already sent, in a row that was not loaded", im.source.Name),
	}
	for ids := range slices.Chunk(im.skipped, pg.ChunkSize) {
		if err := im.w.Exec(ctx, "bar_ids", im.w.Scope, pg.Texts(ids), bar.At, bar.Note); err != nil {
			return err
		}
	}
	slices.Sort(im.unsent)
	return observeAll(ctx, im.w, slices.Compact(im.unsent), func(it *recon.Item) []recon.Observation {
		if !couldBeSent(it) {
			return nil
		}
		im.stopped++
		return []recon.Observation{bar}
	})
}

// Refuse ends an import without loading it. A history file still stops the transfers that it names
// from being sent, and Refuse returns how many of those are here already.
func (im *Import) Refuse(ctx context.Context) (barred int, err error) {
	defer im.Close()
	if im.skipped = append(im.skipped, im.loaded...); len(im.unsent)+len(im.skipped) == 0 {
		return 0, nil
	}
	slices.Sort(im.unsent)
	im.unsent = slices.Compact(im.unsent)
	return len(im.unsent), pg.InTurn(
		func() error { return im.w.Exec(ctx, "undo_import") },
		func() error { return im.barUnsent(ctx) },
		func() error { return im.commit(ctx, "refused, with "+im.barred(), false) },
	)
}
