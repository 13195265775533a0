package store

import (
	"context"
	"slices"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// KeepAnswer commits PayCenter's answer without the write lock. It counts from the next [Store.CatchUp] on.
func (s *Store) KeepAnswer(ctx context.Context, transfer recon.FactID, answer recon.Observation) error {
	return s.db.Transact(ctx, func(t *pg.Tx) error {
		return pg.CopyIn(ctx, t, "copy_kept_answers", []recon.Observation{answer}, func(o *recon.Observation) pg.Columns {
			return append(pg.Columns{int64(t.Scope), o.Raw, int64(transfer)}, dossier.ObservationColumns(o)...)
		})
	})
}

// AwaitWriter returns once the write lock has been free, and the answers that it kept out are applied.
func (s *Store) AwaitWriter(ctx context.Context) error {
	return dossier.Write(ctx, s.db, func(w *dossier.Writer) error { return applyAnswers(ctx, w) })
}

func applyAnswers(ctx context.Context, w *dossier.Writer) error {
	var updates []Update
	var id recon.FactID
	var o recon.Observation
	// A commit that was repeated has kept one answer twice.
	seen := map[recon.FactID]bool{}
	err := w.Each(ctx, "take_kept_answers", pg.Columns{w.Scope}, append(pg.Columns{&o.Raw, &id}, dossier.ObservationColumns(&o)...), func() {
		if !seen[id] {
			seen[id], updates = true, append(updates, Answer(id, o))
		}
	})
	if err == nil && len(updates) > 0 {
		_, err = observe(ctx, w, updates, nil)
	}
	return err
}

// Answer stores an attempt's answer. It is safe to repeat.
func Answer(transfer recon.FactID, answer recon.Observation) Update {
	return Update{Transfer: transfer, Decide: func(current *recon.Item) []recon.Observation {
		if slices.ContainsFunc(current.Transfer.Observations, func(o recon.Observation) bool {
			return o.Kind == recon.Answered && o.Attempt == answer.Attempt
		}) {
			return nil
		}
		return []recon.Observation{answer}
	}}
}
