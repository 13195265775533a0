package dossier

import (
	"cmp"
	"context"
	"slices"
	"time"

	"payrecon/recon"
	"payrecon/recon/notice"
	"payrecon/sql/pg"
)

// cause is why items are derived again.
type cause struct {
	recon.Arrivals
	onlyPostings bool
	// afresh is set when more than the arrivals may have changed them.
	afresh bool
}

// Refold derives statuses and marks again, for dossiers whose facts now mean something else.
func (w *Writer) Refold(ctx context.Context, ids []ID) error {
	if err := w.recountCommon(ctx); err != nil {
		return err
	}
	for chunk := range slices.Chunk(ids, pg.ChunkSize) {
		d, err := Load(ctx, w.Tx, chunk)
		if err == nil {
			err = w.derive(ctx, d, d.Items(w.Rules), cause{afresh: true})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// derive writes what follows from items whose facts have changed: their statuses, messages and marks.
func (w *Writer) derive(ctx context.Context, d *Set, items []*recon.Item, why cause) error {
	var added, updated []*recon.Item
	var held []recon.FactID
	var whyHeld []string
	var turnedAway []notice.Notice
	for _, it := range items {
		switch {
		case it.Kind == recon.HeldEventItem:
			held, whyHeld = append(held, it.Anchor), append(whyHeld, it.Events[0].Held)
		case it.Kind == recon.RejectionItem && !d.opened[d.home[it.Anchor]]:
			// Its dossier was not loaded, so it is new.
			turnedAway = append(turnedAway, notice.OfRejection(w.Rules.Institution, it.Rejection))
		case it.Transfer == nil, why.onlyPostings && it.StatusIgnoresPostings():
		case why.Facts[it.Transfer.ID]:
			added = append(added, it)
		default:
			updated = append(updated, it)
		}
	}
	// Copies come first, since they are stored while the next is prepared.
	return pg.InTurn(
		func() error { return w.listPayments(ctx, items, why) },
		func() error { return w.mark(ctx, d, items) },
		func() error { return w.writeStates(ctx, d, added, updated) },
		func() error { return w.Tell(ctx, pg.Webhook, pg.News{Notices: turnedAway}) },
		func() error { return w.noteStrayCredits(ctx, items) },
		func() error {
			if len(held) == 0 {
				return nil
			}
			return w.Exec(ctx, "hold_events", w.Scope, pg.Numbers(held), pg.Texts(whyHeld))
		},
	)
}

// writeStates is the only code that changes a stored status. It writes the messages that follow.
func (w *Writer) writeStates(ctx context.Context, d *Set, added, updated []*recon.Item) error {
	err := pg.CopyIn(ctx, w.Tx, "copy_states", added, func(it **recon.Item) pg.Columns {
		return append(d.stateColumns(*it), int64(w.Scope))
	})
	if err != nil {
		return err
	}
	changed, err := w.updateStates(ctx, d, updated)
	if err != nil {
		return err
	}
	var n pg.News
	for _, it := range added {
		n.Consider(w.Rules.Institution, it, nil)
	}
	for _, it := range updated {
		if told, found := changed[it.Transfer.ID]; found {
			n.Consider(w.Rules.Institution, it, told)
		}
	}
	return w.Tell(ctx, pg.Webhook, n)
}

// updateStates returns what has been told so far of each transfer whose state has changed.
func (w *Writer) updateStates(ctx context.Context, d *Set, items []*recon.Item) (map[recon.FactID]notice.Told, error) {
	changed := map[recon.FactID]notice.Told{}
	if len(items) == 0 {
		return changed, nil
	}
	var id int64
	var told []string
	states := pg.Transpose(pg.ArrayOf(items, func(it **recon.Item) pg.Columns { return d.stateColumns(*it) }))
	return changed, w.Each(ctx, "update_states", states, pg.Columns{&id, pg.Words(&told)}, func() { changed[recon.FactID(id)] = told })
}

func (d *Set) stateColumns(it *recon.Item) pg.Columns {
	s := &it.Status
	var dueSince, sendAfter time.Time
	if s.Submission == recon.Queued {
		dueSince, sendAfter = s.DueSince, s.SendAfter
	}
	returned, inferred := it.Returned()
	request, track := it.Transfer.RequestID, recon.TrackID("")
	if record := recordOf(it.Transfer); d.recorded[it.Transfer.ID] {
		request, track = cmp.Or(record.RequestID, request), record.TrackID
	}
	return append(make(pg.Columns, 0, 19),
		int64(it.Transfer.ID), int64(s.Attempts), pg.OptionalTime(s.SentAt), pg.OptionalTime(s.LookUpUntil), pg.OptionalTime(dueSince), pg.OptionalTime(sendAfter),
		pg.NullIf(int64(returned), 0), pg.NullIf(int64(inferred), 0), string(s.Submission), string(s.Outcome), string(s.Funds), string(it.Rail()), it.Repeatable(),
		pg.NullIf(string(it.RequestID()), string(request)), pg.NullIf(string(it.TrackID()), string(track)), s.Reason, pg.Words(&s.Waived), string(s.Approval),
	)
}
