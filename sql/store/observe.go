package store

import (
	"context"
	"slices"
	"sync"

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
	// Paused says why an attempt was not begun, if dispatch is paused.
	Paused string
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

// ObserveAll makes one update to any number of transfers, to all of them or none.
func (s *Store) ObserveAll(ctx context.Context, ids []recon.FactID, decide func(*recon.Item) []recon.Observation) error {
	return s.write(ctx, func(w *writer) error { return w.observeAll(ctx, ids, decide) })
}

func (w *writer) observeAll(ctx context.Context, ids []recon.FactID, decide func(*recon.Item) []recon.Observation) error {
	for chunk := range slices.Chunk(ids, ChunkSize) {
		if _, err := w.observe(ctx, Updates(chunk, decide)); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) observe(ctx context.Context, updates []Update) ([]Observed, error) {
	ids := arrayOf(updates, func(u *Update) recon.FactID { return u.Transfer })
	d := newDossiers()
	if err := w.openFound(ctx, d, "dossiers_of_transfers", numbers(ids)); err != nil {
		return nil, err
	}
	results := make([]Observed, len(updates))
	var added addition
	pause := sync.OnceValues(func() (string, error) { return w.setpoint(ctx, DispatchPause) })
	for i, it := range transferItems(w.rules.Group(d.Facts), ids) {
		more := updates[i].Decide(it)
		if slices.ContainsFunc(more, func(o recon.Observation) bool { return o.Kind == recon.Attempted }) {
			var err error
			if results[i].Paused, err = pause(); err != nil {
				return nil, err
			}
		}
		if len(more) > 0 && results[i].Paused == "" {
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
