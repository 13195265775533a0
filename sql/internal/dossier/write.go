package dossier

import (
	"context"
	"database/sql"
	"slices"

	"github.com/lib/pq"
	"github.com/lib/pq/pqerror"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// Writer is a transaction that holds the institution's lock. Without the lock, an answer and its
// event that commit together would miss each other.
type Writer struct {
	*pg.Tx
	// Batch is the import that new postings came in.
	Batch recon.FactID
}

// BeginWrite starts a writer. One that stores raw events, or changes which it reads, first takes
// the lock that all institutions share for those.
func BeginWrite(ctx context.Context, db *pg.DB, rawEvents bool) (*Writer, error) {
	return beginLocked(ctx, db, rawEvents, (*pg.Tx).Hold)
}

// BeginWriteIfFree gives [ErrBusy] rather than wait out a long writer.
func BeginWriteIfFree(ctx context.Context, db *pg.DB, rawEvents bool) (*Writer, error) {
	w, err := beginLocked(ctx, db, rawEvents, (*pg.Tx).HoldBriefly)
	if pq.As(err, pqerror.LockNotAvailable) != nil {
		return nil, pg.ErrBusy
	}
	return w, err
}

func beginLocked(ctx context.Context, db *pg.DB, rawEvents bool, lock func(*pg.Tx, context.Context, int64) error) (*Writer, error) {
	t, err := db.Begin(ctx, sql.LevelReadCommitted)
	if err != nil {
		return nil, err
	}
	if rawEvents {
		err = lock(t, ctx, pg.LockKey("events"))
	}
	if err == nil {
		err = lock(t, ctx, db.ScopedLockKey("write"))
	}
	if err == nil {
		err = t.PlanByIndex(ctx)
	}
	if err != nil {
		t.Rollback()
		return nil, err
	}
	return &Writer{Tx: t}, nil
}

func Write(ctx context.Context, db *pg.DB, work func(*Writer) error) error {
	w, err := BeginWrite(ctx, db, false)
	if err != nil {
		return err
	}
	defer w.Rollback()
	if err := work(w); err != nil {
		return err
	}
	return w.Commit()
}

// Addition is new facts. A transfer that has an id is a stored one with more observations, and its
// dossier is open. Events are stored already, and are new to this institution.
type Addition struct {
	recon.Facts
	// Tied and decidedIn have, for each tie and each decision, the dossiers that it joins.
	Tied, DecidedIn [][2]ID
	// recount has common identifiers that may have lost bearers.
	recount []recon.Link
}

func (a Addition) onlyPostings() bool {
	return len(a.Transfers)+len(a.Events) == 0 && len(a.Postings) > 0
}

// filing is the work of adding facts to their dossiers.
type filing struct {
	*Writer
	Addition
	into *Set
	// links are those of the new facts, each under the dossier that its fact starts in.
	links []identifier
	// touched are the dossiers that new facts start in.
	touched      []ID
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

// File is the one write path. It returns the items of all the dossiers that d then holds.
func (w *Writer) File(ctx context.Context, d *Set, added Addition) ([]*recon.Item, error) {
	f := filing{Writer: w, Addition: added, into: d, replaced: map[recon.FactID]recon.Transfer{}}
	if err := f.place(ctx); err != nil {
		return nil, err
	}
	stored, m, err := f.follow(ctx)
	if err != nil {
		return nil, err
	}
	for i, pair := range added.Tied {
		m.join(pair[0], pair[1])
		m.join(pair[0], d.Home[added.Ties[i].ID])
	}
	for i, pair := range added.DecidedIn {
		m.join(pair[0], pair[1])
		m.join(pair[0], d.Home[added.Decisions[i].ID])
	}
	if err := f.merge(ctx, m); err != nil {
		return nil, err
	}
	// The rules work while the database does. Neither changes a fact from here on.
	var items []*recon.Item
	err = alongside(func() { items = w.Rules.Group(d.Facts) }, func() error {
		return pg.InTurn(func() error { return storeIndex(ctx, w.Tx, stored, f.links, m) }, func() error { return f.copyFacts(ctx) })
	})
	if err != nil {
		return nil, err
	}
	touched := make(map[ID]bool, len(f.touched))
	for _, id := range f.touched {
		touched[m.survivor(id)] = true
	}
	changed := slices.DeleteFunc(slices.Clone(items), func(it *recon.Item) bool { return !touched[d.Home[it.Anchor]] })
	if err := w.outdate(ctx, f.news(changed)); err != nil {
		return nil, err
	}
	return items, w.Derive(ctx, d, changed, f.newTransfers, added.onlyPostings() && !f.commonChanged)
}

// follow loads what the new facts are linked to. It returns the rows of the index that it found, and
// the merges that the links call for.
func (f *filing) follow(ctx context.Context) ([]identifier, merges, error) {
	d := f.into
	stored, err := OpenLinked(ctx, f.Tx, d, bothSides(pg.ArrayOf(f.links, func(row *identifier) LinkHash { return row.hash })))
	if err != nil {
		return nil, nil, err
	}
	restored, err := f.countAgain(ctx, append(f.fallen(), f.recount...))
	if err != nil {
		return nil, nil, err
	}
	stored = append(stored, restored...)
	rows := slices.Concat(stored, f.links)
	m := joinLinked(linking(f.DB, d, rows))
	if recon.MayHaveCommon(m.largest(d)) {
		err = f.recordCommon(ctx, rows)
		m = joinLinked(linking(f.DB, d, rows))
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
	ids, err := f.ReserveIDs(ctx, count)
	if err != nil {
		return err
	}
	start := func(id *recon.FactID, links []recon.Link) {
		if *id == 0 {
			*id = ids[0]
		}
		d.Home[*id], ids = ID(ids[0]), ids[1:]
		f.touch(d.Home[*id], links)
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
			f.touch(d.Home[t.ID], slices.DeleteFunc(t.Links(), func(link recon.Link) bool { return slices.Contains(old, link) }))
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

func (f *filing) touch(dossier ID, links []recon.Link) {
	f.touched = append(f.touched, dossier)
	for _, hash := range HashLinks(f.DB, links) {
		f.links = append(f.links, identifier{hash, dossier})
	}
}

// merge moves facts to their surviving dossiers. Stored ones take their links along.
func (f *filing) merge(ctx context.Context, m merges) error {
	d := f.into
	var merged, survivors []ID
	d.merged = map[ID]ID{}
	for id := range m {
		if d.Opened[id] {
			merged, survivors = append(merged, id), append(survivors, m.survivor(id))
			d.merged[id] = m.survivor(id)
		}
	}
	if len(merged) > 0 {
		relink := func(id recon.FactID, links func() []recon.Link) {
			if from := d.Home[id]; d.Opened[from] && m.survivor(from) != from {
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
		if err := f.Exec(ctx, "merge_dossiers", pg.Numbers(merged), pg.Numbers(survivors)); err != nil {
			return err
		}
	}
	for fact, dossier := range d.Home {
		d.Home[fact] = m.survivor(dossier)
	}
	return nil
}

func (f *filing) copyFacts(ctx context.Context) error {
	scope := int64(f.Scope)
	home := func(id recon.FactID) int64 { return int64(f.into.Home[id]) }
	return pg.InTurn(
		func() error { return f.Audit(ctx, f.actions...) },
		func() error {
			return pg.CopyIn(ctx, f.Tx, "copy_transfers", f.newTransfers, func(t *recon.Transfer) pg.Columns {
				return append(pg.Columns{scope, home(t.ID)}, transferColumns(t)...)
			})
		},
		func() error {
			return pg.CopyIn(ctx, f.Tx, "copy_observations", f.observations, func(o *newObservation) pg.Columns {
				return append(pg.Columns{o.Raw, int64(o.transfer)}, ObservationColumns(&o.Observation)...)
			})
		},
		func() error {
			return pg.CopyIn(ctx, f.Tx, "copy_event_links", f.Events, func(e *recon.Event) pg.Columns {
				return pg.Columns{scope, home(e.ID), int64(e.ID)}
			})
		},
		func() error {
			return pg.CopyIn(ctx, f.Tx, "copy_postings", f.Postings, func(p *recon.Posting) pg.Columns {
				return append(pg.Columns{scope, int64(f.Batch), home(p.ID)}, PostingColumns(p)...)
			})
		},
		func() error {
			return pg.CopyIn(ctx, f.Tx, "copy_rejections", f.Rejections, func(r *recon.Rejection) pg.Columns {
				return append(pg.Columns{scope, home(r.ID)}, rejectionColumns(r)...)
			})
		},
		func() error {
			return pg.CopyIn(ctx, f.Tx, "copy_ties", f.Ties, func(t *recon.Tie) pg.Columns {
				return append(pg.Columns{scope, home(t.ID)}, tieColumns(t)...)
			})
		},
		func() error {
			return pg.CopyIn(ctx, f.Tx, "copy_decisions", f.Decisions, func(d *recon.Decision) pg.Columns {
				return append(pg.Columns{scope, home(d.ID)}, decisionColumns(d)...)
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
