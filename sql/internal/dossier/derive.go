package dossier

import (
	"context"
	"database/sql"
	"encoding/binary"

	"payrecon/recon"
	"payrecon/recon/notice"
	"payrecon/sql/pg"
)

// Derive writes what follows from items whose facts have changed: their statuses, messages and marks.
func (w *Writer) Derive(ctx context.Context, d *Set, items []*recon.Item, newTransfers []recon.Transfer, onlyPostings bool) error {
	isNew := make(map[recon.FactID]bool, len(newTransfers))
	for i := range newTransfers {
		isNew[newTransfers[i].ID] = true
	}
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
		case it.Transfer == nil, onlyPostings && it.StatusIgnoresPostings():
		case isNew[it.Transfer.ID]:
			added = append(added, it)
		default:
			updated = append(updated, it)
		}
	}
	if err := w.writeStates(ctx, added, updated); err != nil {
		return err
	}
	if err := w.Tell(ctx, pg.Webhook, pg.News{Notices: turnedAway}); err != nil {
		return err
	}
	if len(held) > 0 {
		if err := w.Exec(ctx, "hold_events", w.Scope, pg.Numbers(held), pg.Texts(whyHeld)); err != nil {
			return err
		}
	}
	if !onlyPostings {
		if err := w.listInbound(ctx, items); err != nil {
			return err
		}
	}
	return w.mark(ctx, d, items)
}

// writeStates is the only code that changes a stored status. It writes the messages that follow.
func (w *Writer) writeStates(ctx context.Context, added, updated []*recon.Item) error {
	err := pg.CopyIn(ctx, w.Tx, "copy_states", added, func(it **recon.Item) pg.Columns {
		return append(pg.Columns{int64(w.Scope)}, stateColumns(*it)...)
	})
	if err != nil {
		return err
	}
	changed, err := w.updateStates(ctx, updated)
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
func (w *Writer) updateStates(ctx context.Context, items []*recon.Item) (map[recon.FactID]notice.Told, error) {
	changed := map[recon.FactID]notice.Told{}
	if len(items) == 0 {
		return changed, nil
	}
	var id int64
	var told []string
	states := pg.Transpose(pg.ArrayOf(items, func(it **recon.Item) pg.Columns { return stateColumns(*it) }))
	return changed, w.Each(ctx, "update_states", states, pg.Columns{&id, pg.Words(&told)}, func() { changed[recon.FactID(id)] = told })
}

func stateColumns(it *recon.Item) pg.Columns {
	s := &it.Status
	likeness, counts := it.Likeness()
	return pg.Columns{
		int64(it.Transfer.ID), int64(s.Attempts), pg.TimeText(s.DueSince), pg.TimeText(s.SendAfter), pg.TimeText(s.SentAt), pg.TimeText(s.LookUpUntil),
		string(s.Submission), string(s.Outcome), string(s.Funds), string(it.RequestID()), string(it.TrackID()), s.Reason,
		pg.Words(&s.Waived), sql.NullInt64{Int64: int64(binary.BigEndian.Uint64(likeness[:])), Valid: counts},
	}
}
