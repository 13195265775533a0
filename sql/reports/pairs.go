package reports

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/lib/pq"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// TieUniquePairs ties each untied posting to the open payment with the same account, amount and
// direction, where neither has another candidate. The caller holds the report's lock.
func (s *Store) TieUniquePairs(ctx context.Context, now time.Time) error {
	var pairs [][2]dossier.ID
	err := s.db.TransactAt(ctx, sql.LevelRepeatableRead, func(t *pg.Tx) error {
		judge, err := dossier.NewJudge(ctx, t, now)
		if err != nil {
			return err
		}
		todo, err := dossier.NewDocket(ctx, t, recon.Range{}, true)
		if err != nil {
			return err
		}
		if err := judgeAll(ctx, t, judge, todo.Dossiers, func(*dossier.Set, []recon.Verdict, float64) error { return nil }); err != nil {
			return err
		}
		var pair pq.Int64Array
		return t.Each(ctx, "unique_pairs", pg.Columns{s.db.Scope}, pg.Columns{&pair}, func() {
			pairs = append(pairs, [2]dossier.ID{dossier.ID(pair[0]), dossier.ID(pair[1])})
		})
	})
	for chunk := range slices.Chunk(pairs, pg.ChunkSize) {
		if err == nil {
			err = dossier.Write(ctx, s.db, func(w *dossier.Writer) error { return tiePairs(ctx, w, chunk) })
		}
	}
	return err
}

func tiePairs(ctx context.Context, w *dossier.Writer, pairs [][2]dossier.ID) error {
	var ids []dossier.ID
	for _, pair := range pairs {
		ids = append(ids, pair[:]...)
	}
	d, err := dossier.Load(ctx, w.Tx, ids)
	if err != nil {
		return err
	}
	items := map[dossier.ID][]*recon.Item{}
	for _, it := range w.Rules.Group(d.Facts) {
		items[d.Home(it.Anchor)] = append(items[d.Home(it.Anchor)], it)
	}
	var added dossier.Addition
	for _, pair := range pairs {
		if tie, found := recon.OnlyPair(items[pair[0]], items[pair[1]]); found {
			added.Ties, added.Joins = append(added.Ties, tie), append(added.Joins, pair)
		}
	}
	_, err = w.File(ctx, d, added)
	return err
}
