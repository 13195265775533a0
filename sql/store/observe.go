package store

import (
	"context"

	"payrecon/recon"
)

// Update adds observations to one transfer.
type Update struct {
	Transfer recon.FactID
	// Decide sees the transfer as it stands under the lock, and returns what to add, if anything.
	Decide func(*recon.Item) []recon.Observation
}

// Updates makes the same update for several transfers.
func Updates(ids []recon.FactID, decide func(*recon.Item) []recon.Observation) []Update {
	return arrayOf(ids, func(id *recon.FactID) Update { return Update{Transfer: *id, Decide: decide} })
}

// Observed is the result of an [Update].
type Observed struct {
	// Item is the transfer afterwards.
	*recon.Item
	Stored bool
}

// Observe applies updates to different transfers, in one transaction.
func (s *Store) Observe(ctx context.Context, updates []Update) (results []Observed, err error) {
	if len(updates) == 0 {
		return nil, nil
	}
	err = s.write(ctx, func(w *writer) (err error) {
		results, err = w.observe(ctx, updates)
		return err
	})
	return results, err
}

func (w *writer) observe(ctx context.Context, updates []Update) ([]Observed, error) {
	ids := arrayOf(updates, func(u *Update) recon.FactID { return u.Transfer })
	d := newDossiers()
	if err := w.openFound(ctx, d, "dossiers_of_transfers", numbers(ids)); err != nil {
		return nil, err
	}
	results := make([]Observed, len(updates))
	var added addition
	for i, it := range transferItems(w.rules.Group(d.Facts), ids) {
		if more := updates[i].Decide(it); len(more) > 0 {
			results[i].Stored, added.Transfers = true, append(added.Transfers, it.Transfer.WithObservations(more...))
		}
	}
	items, err := w.file(ctx, d, added)
	if err != nil {
		return nil, err
	}
	for i, it := range transferItems(items, ids) {
		results[i].Item = it
	}
	return results, nil
}
