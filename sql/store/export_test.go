package store

import (
	"context"

	"payrecon/recon"
)

// LoadedByFind counts the facts that a search loads.
func (s *Store) LoadedByFind(ctx context.Context, id string) (int, error) {
	return view(ctx, s, func(t *tx) (int, error) {
		d := newDossiers()
		_, err := t.openNamed(ctx, d, id)
		return len(d.home), err
	})
}

// ItemsLoadedBy counts the items that filing an event loads. It stores nothing.
func (s *Store) ItemsLoadedBy(ctx context.Context, e recon.Event) (int, error) {
	w, err := s.beginWrite(ctx, false)
	if err != nil {
		return 0, err
	}
	defer w.rollback()
	items, err := w.fileEvents(ctx, []recon.Event{e})
	return len(items), err
}
