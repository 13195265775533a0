package store

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/lib/pq"

	"payrecon/recon"
)

func (t *tx) judge(ctx context.Context, now time.Time) (recon.Judge, error) {
	covered, err := t.coverage(ctx)
	return recon.Judge{Rules: t.rules, Now: now, Covered: covered}, err
}

func verdictsOn(judge recon.Judge, items []*recon.Item) []recon.Verdict {
	return arrayOf(items, func(it **recon.Item) recon.Verdict { return judge.Verdict(*it) })
}

// judgedAtOnce is smaller than a write's chunk, since each item also makes lines to hold.
const judgedAtOnce = ChunkSize / 4

// visitor takes one chunk of verdicts, and the share of all that it brings the work to.
type visitor func(chunk *dossiers, verdicts []recon.Verdict, done float64) error

// judgeAll judges the dossiers of a docket, a chunk at a time. It hands each chunk to visit,
// replaces the findings and clears the marks.
func (t *tx) judgeAll(ctx context.Context, judge recon.Judge, ids []dossierID, visit visitor) error {
	slices.Sort(ids)
	ids = slices.Compact(ids)
	if err := inTurn(func() error { return t.exec(ctx, "begin_findings") }, func() error { return t.planByIndex(ctx) }); err != nil {
		return err
	}
	done := 0
	for chunk := range slices.Chunk(ids, judgedAtOnce) {
		done += len(chunk)
		d := newDossiers()
		if err := t.open(ctx, d, chunk); err != nil {
			return err
		}
		verdicts := verdictsOn(judge, t.rules.Group(d.Facts))
		if err := visit(d, verdicts, float64(done)/float64(len(ids))); err != nil {
			return err
		}
		open := slices.DeleteFunc(verdicts, func(v recon.Verdict) bool { return !v.Watched() })
		if err := copyIn(ctx, t, "copy_findings", open, func(v *recon.Verdict) columns { return t.findingColumns(d, v) }); err != nil {
			return err
		}
	}
	return inTurn(
		func() error { return t.planFreely(ctx) },
		func() error { return t.exec(ctx, "analyze_findings") },
		func() error { return t.exec(ctx, "replace_findings", t.scope) },
		func() error { return t.setSetpoint(ctx, matchVersion, t.rules.MatchVersion()) },
	)
}

func (t *tx) findingColumns(d *dossiers, v *recon.Verdict) columns {
	key, pairs := v.Pairing()
	return columns{
		int64(t.scope), string(t.rules.Institution.ExceptionID(v.Key)), int64(d.home[v.Anchor]), int64(v.Anchor), string(v.State), string(v.Type),
		date(v.Date), int64(v.Amount()), sql.NullString{String: recon.Digest(key).String(), Valid: pairs && v.State.Open()},
		v.Kind == recon.PostingItem, v.Label(),
	}
}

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
