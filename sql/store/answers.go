package store

import (
	"context"
	"slices"

	"payrecon/recon"
)

// KeepAnswer commits PayCenter's answer without the write lock. It counts from the next [Store.CatchUp] on.
func (s *Store) KeepAnswer(ctx context.Context, transfer recon.FactID, answer recon.Observation) error {
	return s.transact(ctx, func(t *tx) error {
		return copyIn(ctx, t, "copy_kept_answers", []recon.Observation{answer}, func(o *recon.Observation) columns {
			return append(columns{int64(t.scope), o.Raw, int64(transfer)}, observationColumns(o)...)
		})
	})
}

// AwaitWriter returns once the write lock has been free, and the answers that it kept out are applied.
func (s *Store) AwaitWriter(ctx context.Context) error {
	return s.write(ctx, func(w *writer) error { return w.applyAnswers(ctx) })
}

func (w *writer) applyAnswers(ctx context.Context) error {
	var updates []Update
	var id recon.FactID
	var o recon.Observation
	// A commit that was repeated has kept one answer twice.
	seen := map[recon.FactID]bool{}
	err := w.each(ctx, "take_kept_answers", columns{w.scope}, append(columns{&o.Raw, &id}, observationColumns(&o)...), func() {
		if !seen[id] {
			seen[id], updates = true, append(updates, Answer(id, o))
		}
	})
	if err == nil && len(updates) > 0 {
		_, err = w.observe(ctx, updates)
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
