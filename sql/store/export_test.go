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

// PagesRead counts the reads of a table's pages that making the draft has taken.
func (d *Draft) PagesRead(ctx context.Context, table string) (pages int, err error) {
	err = d.t.sqlx.GetContext(ctx, &pages, "SELECT pg_stat_get_xact_blocks_fetched($1::text::regclass)", table)
	return pages, err
}

// RowsScannedToCatchUp counts the rows of a table that scans read while new settings are applied. It stores nothing.
func (s *Store) RowsScannedToCatchUp(ctx context.Context, table string) (rows int, err error) {
	w, err := s.beginCaughtUp(ctx, false)
	if err != nil {
		return 0, err
	}
	defer w.rollback()
	err = w.sqlx.GetContext(ctx, &rows, "SELECT pg_stat_get_xact_tuples_returned($1::text::regclass)", table)
	return rows, err
}
