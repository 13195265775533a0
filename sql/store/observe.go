package store

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/lib/pq"
	"github.com/lib/pq/pqerror"

	"payrecon/recon"
)

// Update adds observations to one transfer.
type Update struct {
	Transfer recon.FactID
	// Decide sees the transfer as it stands under the lock, and returns what to add, if anything.
	Decide func(*recon.Item) []recon.Observation
}

// Updates makes the same update for several transfers.
func Updates(ids []recon.FactID, decide func(*recon.Item) []recon.Observation) []Update {
	return arrayOf(ids, func(id *recon.FactID) Update { return Update{Transfer: *id, Decide: decide} })
}

// Observed is the result of an [Update].
type Observed struct {
	// Item is the transfer afterwards.
	*recon.Item
	// Stored is false if nothing was decided, or an attempt was not begun.
	Stored bool
	// Pause and Repeats say why an attempt was not begun. A queued transfer that repeats another is held instead.
	Pause   Pause
	Repeats string
	// Unmarked is set if an attempt was stored but its mark was not. Its request must not leave.
	Unmarked error
}

// ErrBusy means that another writer, such as an import, has the lock. Nothing was stored.
var ErrBusy = errors.New("another process is writing to the database")

// writerPatience is how long a writer that may give [ErrBusy] waits for a lock.
const writerPatience = "1s"

// Observe applies updates to different transfers, in one transaction. It does not wait out a long writer.
func (s *Store) Observe(ctx context.Context, updates []Update) (results []Observed, err error) {
	if len(updates) == 0 {
		return nil, nil
	}
	w := writer{}
	err = s.transact(ctx, func(t *tx) error {
		w.tx = t
		return inTurn(
			func() error { return t.lockBriefly(ctx, s.scopedLockKey("write")) },
			func() error { return t.planByIndex(ctx) },
			func() (err error) { results, err = w.observe(ctx, updates); return err },
		)
	})
	if w.sendMark != nil {
		defer w.sendMark.close()
	}
	if pq.As(err, pqerror.LockNotAvailable) != nil {
		return nil, ErrBusy
	}
	if err == nil && w.sendMark != nil {
		unmarked := w.sendMark.write()
		for i := range results {
			results[i].Unmarked = unmarked
		}
	}
	return results, err
}

// ObserveAll makes one update to any number of transfers, to all of them or none.
func (s *Store) ObserveAll(ctx context.Context, ids []recon.FactID, decide func(*recon.Item) []recon.Observation) error {
	return s.write(ctx, func(w *writer) error { return w.observeAll(ctx, ids, decide) })
}

func (w *writer) observeAll(ctx context.Context, ids []recon.FactID, decide func(*recon.Item) []recon.Observation) error {
	for chunk := range slices.Chunk(ids, ChunkSize) {
		if _, err := w.observe(ctx, Updates(chunk, decide)); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) observe(ctx context.Context, updates []Update) ([]Observed, error) {
	ids := arrayOf(updates, func(u *Update) recon.FactID { return u.Transfer })
	d := newDossiers()
	if err := w.openFound(ctx, d, "dossiers_of_transfers", numbers(ids)); err != nil {
		return nil, err
	}
	results, before := make([]Observed, len(updates)), transferItems(w.rules.Group(d.Facts), ids)
	decided := make([][]recon.Observation, len(updates))
	for i, it := range before {
		decided[i] = updates[i].Decide(it)
		results[i].Stored = len(decided[i]) > 0
	}
	if err := w.checkAttempts(ctx, before, decided, results); err != nil {
		return nil, err
	}
	var added addition
	for i, more := range decided {
		if len(more) > 0 {
			added.Transfers = append(added.Transfers, before[i].Transfer.WithObservations(more...))
		}
	}
	items, err := w.file(ctx, d, added)
	if err != nil {
		return nil, err
	}
	for i, it := range transferItems(items, ids) {
		results[i].Item = it
	}
	return results, nil
}

// checkAttempts takes out of decided each attempt that may not begin, and says why in results.
func (w *writer) checkAttempts(ctx context.Context, items []*recon.Item, decided [][]recon.Observation, results []Observed) error {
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
	twins, err := w.twinsAtSend(ctx, arrayOf(places, func(i *int) *recon.Item { return items[*i] }), now)
	if err != nil {
		return err
	}
	pause, err := w.passGate(ctx, now)
	for _, i := range places {
		switch hold, repeats := twins.Hold(items[i]), twins.ForbidsResend(items[i]); {
		case pause != Pause{}:
			decided[i], results[i] = nil, Observed{Pause: pause}
		case len(hold) > 0:
			decided[i], results[i] = hold, Observed{Repeats: hold[0].Note}
		case repeats != "":
			decided[i], results[i] = nil, Observed{Repeats: repeats}
		}
	}
	return err
}

// passGate has the transaction that stores attempts store their mark too.
func (w *writer) passGate(ctx context.Context, now time.Time) (pause Pause, err error) {
	if w.sendMark, err = w.takeMark(ctx); err != nil {
		return pause, err
	}
	g, err := w.lockGate(ctx, w.sendMark)
	if err != nil {
		return pause, err
	}
	return g.pause(), w.vouch(ctx, g, w.sendMark, now)
}
