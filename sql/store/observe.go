package store

import (
	"context"
	"errors"
	"slices"
	"time"

	"payrecon/recon"
	"payrecon/sql/custody"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// Update adds observations to one transfer.
type Update struct {
	Transfer recon.FactID
	Decide   Decide
}

// Decide sees a transfer as it stands under the lock, and returns what to add, if anything.
type Decide func(*recon.Item) []recon.Observation

// Updates makes the same update for several transfers.
func Updates(ids []recon.FactID, decide Decide) []Update {
	return pg.ArrayOf(ids, func(id *recon.FactID) Update { return Update{Transfer: *id, Decide: decide} })
}

// Observed is the result of an [Update].
type Observed struct {
	// Item is the transfer afterwards.
	*recon.Item
	// Stored is false if nothing was decided, or an attempt was not begun.
	Stored bool
	// Pause and Repeats say why an attempt was not begun. A queued transfer that repeats another is held instead.
	Pause   custody.Pause
	Repeats string
	// Unmarked is set if an attempt was stored but its mark was not. Its request must not leave.
	Unmarked error
}

// Observe applies updates to different transfers, in one transaction. It does not wait out a long writer.
// It is the only way to begin an attempt.
func (s *Store) Observe(ctx context.Context, updates []Update) ([]Observed, error) {
	if len(updates) == 0 {
		return nil, nil
	}
	passage := s.custody.NewPassage()
	defer passage.Close()
	var results []Observed
	err := dossier.OvertakeIfFree(ctx, s.db, func(w *dossier.Writer) (err error) {
		results, err = observe(ctx, w, updates, passage)
		return err
	})
	if err != nil {
		return nil, err
	}
	unmarked := passage.WriteMark()
	for i := range results {
		results[i].Unmarked = unmarked
	}
	return results, nil
}

// ObserveAll makes one update to any number of transfers, to all of them or none. If it has had to wait
// for an import, it begins again. begin gives each try's decision.
func (s *Store) ObserveAll(ctx context.Context, ids []recon.FactID, begin func() Decide) error {
	return s.overtakeOrWait(ctx, func(w *dossier.Writer) error { return observeAll(ctx, w, ids, begin()) })
}

// overtakeOrWait commits work ahead of any import or, if it cannot, does it again after that.
func (s *Store) overtakeOrWait(ctx context.Context, work func(*dossier.Writer) error) error {
	if err := dossier.Overtake(ctx, s.db, work); !errors.Is(err, pg.ErrImporting) {
		return err
	}
	return dossier.Write(ctx, s.db, work)
}

func observeAll(ctx context.Context, w *dossier.Writer, ids []recon.FactID, decide Decide) error {
	for chunk := range slices.Chunk(ids, pg.ChunkSize) {
		if _, err := observe(ctx, w, Updates(chunk, decide), nil); err != nil {
			return err
		}
	}
	return nil
}

// observe needs a passage only for attempts.
func observe(ctx context.Context, w *dossier.Writer, updates []Update, passage *custody.Passage) ([]Observed, error) {
	ids := pg.ArrayOf(updates, func(u *Update) recon.FactID { return u.Transfer })
	d := dossier.NewSet()
	if err := d.OpenTransfers(ctx, w.Tx, ids); err != nil {
		return nil, err
	}
	results, before := make([]Observed, len(updates)), dossier.TransferItems(w.Rules.Group(d.Facts), ids)
	decided := make([][]recon.Observation, len(updates))
	for i, it := range before {
		decided[i] = updates[i].Decide(it)
		results[i].Stored = len(decided[i]) > 0
	}
	if err := checkAttempts(ctx, w, passage, before, decided, results); err != nil {
		return nil, err
	}
	var added dossier.Addition
	for i, more := range decided {
		if len(more) > 0 {
			added.Transfers = append(added.Transfers, before[i].Transfer.WithObservations(more...))
		}
	}
	items, err := w.File(ctx, d, added)
	if err != nil {
		return nil, err
	}
	for i, it := range dossier.TransferItems(items, ids) {
		results[i].Item = it
	}
	return results, nil
}

// checkAttempts takes out of decided each attempt that may not begin, and says why in results.
func checkAttempts(ctx context.Context, w *dossier.Writer, passage *custody.Passage, items []*recon.Item, decided [][]recon.Observation, results []Observed) error {
	var places []int
	var now time.Time
	for i, more := range decided {
		if at := slices.IndexFunc(more, func(o recon.Observation) bool { return o.Kind == recon.Attempted }); at >= 0 {
			places, now = append(places, i), more[at].At
		}
	}
	if len(places) == 0 {
		return nil
	}
	if w.Overtakes() && slices.ContainsFunc(places, func(i int) bool { return items[i].Status.Submission != recon.Queued }) {
		// A payment of any age may have replaced one that is to be sent again.
		return pg.ErrImporting
	}
	twins, err := twinsAtSend(ctx, w.Tx, pg.ArrayOf(places, func(i *int) *recon.Item { return items[*i] }), now)
	if err != nil {
		return err
	}
	pause, err := passage.Pass(ctx, w.Tx, now)
	for _, i := range places {
		switch hold, repeats := twins.Hold(items[i]), twins.ForbidsResend(items[i]); {
		case pause != custody.Pause{}:
			decided[i], results[i] = nil, Observed{Pause: pause}
		case len(hold) > 0:
			decided[i], results[i] = hold, Observed{Repeats: hold[0].Note}
		case repeats != "":
			decided[i], results[i] = nil, Observed{Repeats: repeats}
		}
	}
	return err
}

// KeepAnswer commits PayCenter's answer without the write lock. It counts from the next [Store.CatchUp] on.
func (s *Store) KeepAnswer(ctx context.Context, transfer recon.FactID, answer recon.Observation) error {
	return s.db.Transact(ctx, func(t *pg.Tx) error {
		return pg.CopyIn(ctx, t, "copy_kept_answers", []recon.Observation{answer}, func(o *recon.Observation) pg.Columns {
			return append(pg.Columns{int64(t.Scope), o.Raw, int64(transfer)}, dossier.ObservationColumns(o)...)
		})
	})
}

// AwaitWriter returns once the writer that gave busy has let go, and the answers that it kept out are applied.
func (s *Store) AwaitWriter(ctx context.Context, busy error) error {
	apply := func(w *dossier.Writer) error { return applyAnswers(ctx, w) }
	if errors.Is(busy, pg.ErrImporting) {
		return dossier.Write(ctx, s.db, apply)
	}
	return s.overtakeOrWait(ctx, apply)
}

// Importing reports whether a pull or an import would have to wait for an import.
func (s *Store) Importing(ctx context.Context) (bool, error) { return dossier.Importing(ctx, s.db) }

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
