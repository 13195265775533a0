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

// judgeAll is [judgeEach] that also replaces the findings and clears the marks.
func judgeAll(ctx context.Context, t *pg.Tx, judge recon.Judge, summaries *dossier.Summaries, ids []dossier.ID, visit visitor) error {
	keep := func(d *dossier.Set, verdicts []recon.Verdict, done float64) followUp {
		store := visit(d, verdicts, done)
		var open []pg.Columns
		for i := range verdicts {
			if v := &verdicts[i]; v.Watched() {
				open = append(open, findingColumns(t, d, v))
			}
		}
		return func() error { return pg.InTurn(store, func() error { return copyRows(ctx, t, "copy_findings", open) }) }
	}
	return pg.InTurn(
		func() error { return t.Exec(ctx, "begin_findings") },
		func() error { return judgeEach(ctx, t, judge, summaries, ids, keep) },
		func() error { return t.Exec(ctx, "analyze_findings") },
		func() error { return t.Exec(ctx, "replace_findings", t.Scope) },
		func() error { return t.SetSetpoint(ctx, dossier.JudgedUnder, judge.Version()) },
	)
}

// openWork finds every item that is open or has a new fact, and shows the judge their summaries.
func openWork(ctx context.Context, t *pg.Tx, judge *recon.Judge) (*dossier.Summaries, []dossier.ID, error) {
	todo, err := dossier.NewDocket(ctx, t, recon.Range{}, true)
	if err != nil {
		return nil, nil, err
	}
	summaries, err := dueSummaries(ctx, t, judge, recon.Range{})
	return summaries, todo.Dossiers, err
}

func findingColumns(t *pg.Tx, d *dossier.Set, v *recon.Verdict) pg.Columns {
	key, pairs := v.Pairing()
	return pg.Columns{
		int64(t.Scope), string(t.Rules.Institution.ExceptionID(v.Key)), int64(d.Home(v.Anchor)), int64(v.Anchor), string(v.State), string(v.Type),
		pg.Date(v.Date), int64(v.Amount()), sql.NullString{String: recon.Digest(key).String(), Valid: pairs && v.State.Open()},
		v.Kind == recon.PostingItem, v.Label(),
	}
}

// TieUniquePairs ties each untied posting to the open payment with the same account, amount and
// direction, where neither has another candidate. The caller holds the report's lock.
func (s *Store) TieUniquePairs(ctx context.Context, now time.Time) error {
	var pairs [][2]dossier.ID
	err := s.db.TransactAt(ctx, sql.LevelRepeatableRead, func(t *pg.Tx) error {
		judge, err := dossier.NewJudge(ctx, t, now)
		if err != nil {
			return err
		}
		judge.Hits = nil // a tie comes before a standing rule, whichever of the pair came first
		summaries, ids, err := openWork(ctx, t, &judge)
		if err != nil {
			return err
		}
		if err := judgeAll(ctx, t, judge, summaries, ids, func(*dossier.Set, []recon.Verdict, float64) followUp { return nothingMore }); err != nil {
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
