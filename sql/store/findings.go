package store

import (
	"context"
	"database/sql"
	"slices"
	"time"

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
		func() error { return t.setSetpoint(ctx, matchVersion, judge.Version()) },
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
