package store

import (
	"context"
	"database/sql"
	"slices"

	"github.com/lib/pq"
	"github.com/lib/pq/pqerror"

	"payrecon/recon"
)

// writer is a transaction that holds the institution's lock. Without the lock, an answer and its
// event that commit together would miss each other.
type writer struct {
	*tx
	// batch is the import that new postings came in.
	batch recon.FactID
	// sendMark is held from when attempts are stored until it is written.
	sendMark *markFile
}

// beginWrite starts a writer. One that stores raw events, or changes which it reads, first takes
// the lock that all institutions share for those.
func (s *Store) beginWrite(ctx context.Context, rawEvents bool) (*writer, error) {
	return s.beginLocked(ctx, rawEvents, (*tx).lock)
}

// beginWriteIfFree gives [ErrBusy] rather than wait out a long writer.
func (s *Store) beginWriteIfFree(ctx context.Context, rawEvents bool) (*writer, error) {
	w, err := s.beginLocked(ctx, rawEvents, (*tx).lockBriefly)
	if pq.As(err, pqerror.LockNotAvailable) != nil {
		return nil, ErrBusy
	}
	return w, err
}

func (t *tx) lock(ctx context.Context, key int64) error { return t.exec(ctx, "lock_transaction", key) }

func (t *tx) lockBriefly(ctx context.Context, key int64) error {
	return t.exec(ctx, "lock_briefly", key, writerPatience)
}

func (s *Store) beginLocked(ctx context.Context, rawEvents bool, lock func(*tx, context.Context, int64) error) (*writer, error) {
	t, err := s.begin(ctx, sql.LevelReadCommitted)
	if err != nil {
		return nil, err
	}
	if rawEvents {
		err = lock(t, ctx, lockKey("events"))
	}
	if err == nil {
		err = lock(t, ctx, s.scopedLockKey("write"))
	}
	if err == nil {
		err = t.planByIndex(ctx)
	}
	if err != nil {
		t.rollback()
		return nil, err
	}
	return &writer{tx: t}, nil
}

func (s *Store) write(ctx context.Context, work func(*writer) error) error {
	w, err := s.beginWrite(ctx, false)
	if err != nil {
		return err
	}
	defer w.rollback()
	if err := work(w); err != nil {
		return err
	}
	return w.commit()
}

// addition is new facts. A transfer that has an id is a stored one with more observations, and its
// dossier is open. Events are stored already, and are new to this institution.
type addition struct {
	recon.Facts
	// tied and decidedIn have, for each tie and each decision, the dossiers that it joins.
	tied, decidedIn [][2]dossierID
	// recount has common identifiers that may have lost bearers.
	recount []recon.Link
}

func (a addition) onlyPostings() bool {
	return len(a.Transfers)+len(a.Events) == 0 && len(a.Postings) > 0
}

// filing is the work of adding facts to their dossiers.
type filing struct {
	*writer
	addition
	into *dossiers
	// links are those of the new facts, each under the dossier that its fact starts in.
	links []identifier
	// touched are the dossiers that new facts start in.
	touched      []dossierID
	newTransfers []recon.Transfer
	observations []newObservation
	// actions are those of the observations that a person made.
	actions []recon.ManualAction
	// replaced has the stored transfers as they were before their new observations.
	replaced map[recon.FactID]recon.Transfer
	// commonChanged is set when an identifier has become common, or ceased to be.
	commonChanged bool
}

type newObservation struct {
	transfer recon.FactID
	recon.Observation
}

// file is the one write path. It returns the items of all the dossiers that d then holds.
func (w *writer) file(ctx context.Context, d *dossiers, added addition) ([]*recon.Item, error) {
	f := filing{writer: w, addition: added, into: d, replaced: map[recon.FactID]recon.Transfer{}}
	if err := f.place(ctx); err != nil {
		return nil, err
	}
	stored, m, err := f.follow(ctx)
	if err != nil {
		return nil, err
	}
	for i, pair := range added.tied {
		m.join(pair[0], pair[1])
		m.join(pair[0], d.home[added.Ties[i].ID])
	}
	for i, pair := range added.decidedIn {
		m.join(pair[0], pair[1])
		m.join(pair[0], d.home[added.Decisions[i].ID])
	}
	if err := f.merge(ctx, m); err != nil {
		return nil, err
	}
	// The rules work while the database does. Neither changes a fact from here on.
	var items []*recon.Item
	err = alongside(func() { items = w.rules.Group(d.Facts) }, func() error {
		return inTurn(func() error { return w.index(ctx, stored, f.links, m) }, func() error { return f.copyFacts(ctx) })
	})
	if err != nil {
		return nil, err
	}
	touched := make(map[dossierID]bool, len(f.touched))
	for _, id := range f.touched {
		touched[m.survivor(id)] = true
	}
	changed := slices.DeleteFunc(slices.Clone(items), func(it *recon.Item) bool { return !touched[d.home[it.Anchor]] })
	if err := w.outdate(ctx, f.news(changed)); err != nil {
		return nil, err
	}
	return items, w.derive(ctx, d, changed, f.newTransfers, added.onlyPostings() && !f.commonChanged)
}

// follow loads what the new facts are linked to. It returns the rows of the index that it found, and
// the merges that the links call for.
func (f *filing) follow(ctx context.Context) ([]identifier, merges, error) {
	d := f.into
	stored, err := f.openLinked(ctx, d, bothSides(arrayOf(f.links, func(row *identifier) linkHash { return row.hash })))
	if err != nil {
		return nil, nil, err
	}
	restored, err := f.countAgain(ctx, append(f.fallen(), f.recount...))
	if err != nil {
		return nil, nil, err
	}
	stored = append(stored, restored...)
	rows := slices.Concat(stored, f.links)
	m := joinLinked(f.linking(d, rows))
	if recon.MayHaveCommon(m.largest(d)) {
		err = f.recordCommon(ctx, rows)
		m = joinLinked(f.linking(d, rows))
	}
	return stored, m, err
}

// place numbers the new facts, and starts each in a dossier of its own.
func (f *filing) place(ctx context.Context) error {
	d := f.into
	count := len(f.Events) + len(f.Postings) + len(f.Rejections) + len(f.Ties) + len(f.Decisions)
	for i := range f.Transfers {
		if f.Transfers[i].ID == 0 {
			count++
		}
	}
	ids, err := f.reserveIDs(ctx, count)
	if err != nil {
		return err
	}
	start := func(id *recon.FactID, links []recon.Link) {
		if *id == 0 {
			*id = ids[0]
		}
		d.home[*id], ids = dossierID(ids[0]), ids[1:]
		f.touch(d.home[*id], links)
	}
	for _, t := range f.Transfers {
		known := 0
		if t.ID == 0 {
			start(&t.ID, t.Links())
			d.transferAt[t.ID], d.Transfers = len(d.Transfers), append(d.Transfers, t)
			f.newTransfers = append(f.newTransfers, t)
		} else {
			before := &d.Transfers[d.transferAt[t.ID]]
			old := before.Links()
			f.touch(d.home[t.ID], slices.DeleteFunc(t.Links(), func(link recon.Link) bool { return slices.Contains(old, link) }))
			f.replaced[t.ID] = *before
			known, *before = len(before.Observations), t
		}
		for _, o := range t.Observations[known:] {
			if f.observations = append(f.observations, newObservation{t.ID, o}); o.Actor != "" {
				f.actions = append(f.actions, recon.ManualAction{At: o.At, Actor: o.Actor, Action: o.Action(), Subject: string(t.BusinessID), Reason: o.Note})
			}
		}
	}
	for i := range f.Events {
		start(&f.Events[i].ID, f.Events[i].Links())
	}
	for i := range f.Postings {
		start(&f.Postings[i].ID, f.Postings[i].Links())
	}
	for i := range f.Rejections {
		start(&f.Rejections[i].ID, nil)
	}
	for i := range f.Ties {
		start(&f.Ties[i].ID, nil)
	}
	for i := range f.Decisions {
		start(&f.Decisions[i].ID, nil)
	}
	d.Decisions = append(d.Decisions, f.Decisions...)
	d.Events, d.Postings = append(d.Events, f.Events...), append(d.Postings, f.Postings...)
	d.Rejections, d.Ties = append(d.Rejections, f.Rejections...), append(d.Ties, f.Ties...)
	return nil
}

func (f *filing) touch(dossier dossierID, links []recon.Link) {
	f.touched = append(f.touched, dossier)
	for _, hash := range f.hashLinks(links) {
		f.links = append(f.links, identifier{hash, dossier})
	}
}

// merge moves facts to their surviving dossiers. Stored ones take their links along.
func (f *filing) merge(ctx context.Context, m merges) error {
	d := f.into
	var merged, survivors []dossierID
	d.merged = map[dossierID]dossierID{}
	for id := range m {
		if d.opened[id] {
			merged, survivors = append(merged, id), append(survivors, m.survivor(id))
			d.merged[id] = m.survivor(id)
		}
	}
	if len(merged) > 0 {
		relink := func(id recon.FactID, links func() []recon.Link) {
			if from := d.home[id]; d.opened[from] && m.survivor(from) != from {
				f.touch(from, links())
			}
		}
		for i := range d.Transfers {
			relink(d.Transfers[i].ID, d.Transfers[i].Links)
		}
		for i := range d.Events {
			relink(d.Events[i].ID, d.Events[i].Links)
		}
		for i := range d.Postings {
			relink(d.Postings[i].ID, d.Postings[i].Links)
		}
		if err := f.exec(ctx, "merge_dossiers", numbers(merged), numbers(survivors)); err != nil {
			return err
		}
	}
	for fact, dossier := range d.home {
		d.home[fact] = m.survivor(dossier)
	}
	return nil
}

func (f *filing) copyFacts(ctx context.Context) error {
	scope := int64(f.scope)
	home := func(id recon.FactID) int64 { return int64(f.into.home[id]) }
	return inTurn(
		func() error { return f.audit(ctx, f.actions...) },
		func() error {
			return copyIn(ctx, f.tx, "copy_transfers", f.newTransfers, func(t *recon.Transfer) columns {
				return append(columns{scope, home(t.ID)}, transferColumns(t)...)
			})
		},
		func() error {
			return copyIn(ctx, f.tx, "copy_observations", f.observations, func(o *newObservation) columns {
				return append(columns{o.Raw, int64(o.transfer)}, observationColumns(&o.Observation)...)
			})
		},
		func() error {
			return copyIn(ctx, f.tx, "copy_event_links", f.Events, func(e *recon.Event) columns {
				return columns{scope, home(e.ID), int64(e.ID)}
			})
		},
		func() error {
			return copyIn(ctx, f.tx, "copy_postings", f.Postings, func(p *recon.Posting) columns {
				return append(columns{scope, int64(f.batch), home(p.ID)}, postingColumns(p)...)
			})
		},
		func() error {
			return copyIn(ctx, f.tx, "copy_rejections", f.Rejections, func(r *recon.Rejection) columns {
				return append(columns{scope, home(r.ID)}, rejectionColumns(r)...)
			})
		},
		func() error {
			return copyIn(ctx, f.tx, "copy_ties", f.Ties, func(t *recon.Tie) columns {
				return append(columns{scope, home(t.ID)}, tieColumns(t)...)
			})
		},
		func() error {
			return copyIn(ctx, f.tx, "copy_decisions", f.Decisions, func(d *recon.Decision) columns {
				return append(columns{scope, home(d.ID)}, decisionColumns(d)...)
			})
		},
	)
}

// alongside computes on another core while work runs. A panic there is raised here, where the
// stage can recover from it.
func alongside(compute func(), work func() error) (err error) {
	done := make(chan any, 1)
	go func() {
		defer func() { done <- recover() }()
		compute()
	}()
	err = work()
	if cause := <-done; cause != nil {
		panic(cause)
	}
	return err
}
