package store

import (
	"context"
	"database/sql"
	"encoding/binary"
	"time"

	"github.com/lib/pq"

	"payrecon/recon"
)

// derive writes what follows from items whose facts have changed: their statuses, messages and marks.
func (w *writer) derive(ctx context.Context, d *dossiers, items []*recon.Item, newTransfers []recon.Transfer, onlyPostings bool) error {
	isNew := make(map[recon.FactID]bool, len(newTransfers))
	for i := range newTransfers {
		isNew[newTransfers[i].ID] = true
	}
	var added, updated []*recon.Item
	var held []recon.FactID
	var whyHeld []string
	var turnedAway []recon.Notice
	for _, it := range items {
		switch {
		case it.Kind == recon.HeldEventItem:
			held, whyHeld = append(held, it.Anchor), append(whyHeld, it.Events[0].Held)
		case it.Kind == recon.RejectionItem && !d.opened[d.home[it.Anchor]]:
			// Its dossier was not loaded, so it is new.
			turnedAway = append(turnedAway, w.rules.Institution.RejectionNotice(it.Rejection))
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
	if err := w.tell(ctx, Webhook, news{notices: turnedAway}); err != nil {
		return err
	}
	if len(held) > 0 {
		if err := w.exec(ctx, "hold_events", w.scope, numbers(held), texts(whyHeld)); err != nil {
			return err
		}
	}
	return w.mark(ctx, d, items)
}

// writeStates is the only code that changes a stored status. It writes the messages that follow.
func (w *writer) writeStates(ctx context.Context, added, updated []*recon.Item) error {
	err := copyIn(ctx, w.tx, "copy_states", added, func(it **recon.Item) columns {
		return append(columns{int64(w.scope)}, stateColumns(*it)...)
	})
	if err != nil {
		return err
	}
	changed, err := w.updateStates(ctx, updated)
	if err != nil {
		return err
	}
	var n news
	for _, it := range added {
		n.consider(w.rules.Institution, it, nil)
	}
	for _, it := range updated {
		if told, found := changed[it.Transfer.ID]; found {
			n.consider(w.rules.Institution, it, told)
		}
	}
	return w.tell(ctx, Webhook, n)
}

// updateStates returns what has been told so far of each transfer whose state has changed.
func (w *writer) updateStates(ctx context.Context, items []*recon.Item) (map[recon.FactID]recon.Told, error) {
	changed := map[recon.FactID]recon.Told{}
	if len(items) == 0 {
		return changed, nil
	}
	var id int64
	var told []string
	states := transpose(arrayOf(items, func(it **recon.Item) columns { return stateColumns(*it) }))
	return changed, w.each(ctx, "update_states", states, columns{&id, words[string]{&told}}, func() { changed[recon.FactID(id)] = told })
}

func stateColumns(it *recon.Item) columns {
	s := &it.Status
	likeness, counts := it.Likeness()
	return columns{
		int64(it.Transfer.ID), int64(s.Attempts), timeText(s.DueSince), timeText(s.SendAfter), timeText(s.SentAt), timeText(s.LookUpUntil),
		string(s.Submission), string(s.Outcome), string(s.Funds), string(it.RequestID()), string(it.TrackID()), s.Reason,
		words[recon.HoldReason]{&s.Waived}, sql.NullInt64{Int64: int64(binary.BigEndian.Uint64(likeness[:])), Valid: counts},
	}
}

// timeText is for a time inside an array, where the driver has no form for one. Zero is NULL.
func timeText(t time.Time) any {
	if t.IsZero() {
		return nil
	}
	return t.UTC().Format(time.RFC3339Nano)
}

// transpose turns rows into one array for each column, for a statement that unnests them.
func transpose(rows []columns) columns {
	arrays := make(columns, len(rows[0]))
	for i := range arrays {
		arrays[i] = pq.GenericArray{A: arrayOf(rows, func(row *columns) any { return (*row)[i] })}
	}
	return arrays
}
