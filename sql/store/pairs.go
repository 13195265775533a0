package store

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/lib/pq"

	"payrecon/recon"
)

// TieUniquePairs ties each untied posting to the open payment with the same account, amount and
// direction, where neither has another candidate. The caller holds the report's lock.
func (s *Store) TieUniquePairs(ctx context.Context, now time.Time) error {
	var pairs [][2]dossierID
	err := s.transactAt(ctx, sql.LevelRepeatableRead, func(t *tx) error {
		judge, err := t.judge(ctx, now)
		if err != nil {
			return err
		}
		todo, err := t.docket(ctx, recon.Range{}, true)
		if err != nil {
			return err
		}
		if err := t.judgeAll(ctx, judge, todo.dossiers, func(*dossiers, []recon.Verdict, float64) error { return nil }); err != nil {
			return err
		}
		var pair pq.Int64Array
		return t.each(ctx, "unique_pairs", columns{s.scope}, columns{&pair}, func() {
			pairs = append(pairs, [2]dossierID{dossierID(pair[0]), dossierID(pair[1])})
		})
	})
	for chunk := range slices.Chunk(pairs, ChunkSize) {
		if err == nil {
			err = s.write(ctx, func(w *writer) error { return w.tiePairs(ctx, chunk) })
		}
	}
	return err
}

func (w *writer) tiePairs(ctx context.Context, pairs [][2]dossierID) error {
	d := newDossiers()
	var ids []dossierID
	for _, pair := range pairs {
		ids = append(ids, pair[:]...)
	}
	if err := w.open(ctx, d, ids); err != nil {
		return err
	}
	items := map[dossierID][]*recon.Item{}
	for _, it := range w.rules.Group(d.Facts) {
		items[d.home[it.Anchor]] = append(items[d.home[it.Anchor]], it)
	}
	var added addition
	for _, pair := range pairs {
		if tie, found := recon.OnlyPair(items[pair[0]], items[pair[1]]); found {
			added.Ties, added.tied = append(added.Ties, tie), append(added.tied, pair)
		}
	}
	_, err := w.file(ctx, d, added)
	return err
}
