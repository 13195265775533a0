package reports

import (
	"context"
	"database/sql"
	"slices"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

func verdictsOn(judge recon.Judge, items []*recon.Item) []recon.Verdict {
	return pg.ArrayOf(items, func(it **recon.Item) recon.Verdict { return judge.Verdict(*it) })
}

// judgedAtOnce is smaller than a write's chunk, since each item also makes lines to hold.
const judgedAtOnce = pg.ChunkSize / 4

// visitor takes one chunk of verdicts, and the share of all that it brings the work to.
type visitor func(chunk *dossier.Set, verdicts []recon.Verdict, done float64) error

// judgeAll judges the dossiers of a docket, a chunk at a time. It hands each chunk to visit,
// replaces the findings and clears the marks.
func judgeAll(ctx context.Context, t *pg.Tx, judge recon.Judge, ids []dossier.ID, visit visitor) error {
	slices.Sort(ids)
	ids = slices.Compact(ids)
	if err := pg.InTurn(func() error { return t.Exec(ctx, "begin_findings") }, func() error { return t.PlanByIndex(ctx) }); err != nil {
		return err
	}
	done := 0
	for chunk := range slices.Chunk(ids, judgedAtOnce) {
		done += len(chunk)
		d, err := dossier.Load(ctx, t, chunk)
		if err != nil {
			return err
		}
		verdicts := verdictsOn(judge, t.Rules.Group(d.Facts))
		if err := visit(d, verdicts, float64(done)/float64(len(ids))); err != nil {
			return err
		}
		open := slices.DeleteFunc(verdicts, func(v recon.Verdict) bool { return !v.Watched() })
		if err := pg.CopyIn(ctx, t, "copy_findings", open, func(v *recon.Verdict) pg.Columns { return findingColumns(t, d, v) }); err != nil {
			return err
		}
	}
	return pg.InTurn(
		func() error { return t.PlanFreely(ctx) },
		func() error { return t.Exec(ctx, "analyze_findings") },
		func() error { return t.Exec(ctx, "replace_findings", t.Scope) },
		func() error { return t.SetSetpoint(ctx, dossier.JudgedUnder, judge.Version()) },
	)
}

func findingColumns(t *pg.Tx, d *dossier.Set, v *recon.Verdict) pg.Columns {
	key, pairs := v.Pairing()
	return pg.Columns{
		int64(t.Scope), string(t.Rules.Institution.ExceptionID(v.Key)), int64(d.Home(v.Anchor)), int64(v.Anchor), string(v.State), string(v.Type),
		pg.Date(v.Date), int64(v.Amount()), sql.NullString{String: recon.Digest(key).String(), Valid: pairs && v.State.Open()},
		v.Kind == recon.PostingItem, v.Label(),
	}
}
