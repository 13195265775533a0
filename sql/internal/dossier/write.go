package dossier

import (
	"cmp"
	"context"
	"slices"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// Addition is new facts. A transfer that has an id is a stored one with more observations, and its
// dossier is open. Events are stored already, and are new to this institution.
type Addition struct {
	recon.Facts
	// Joins has the dossiers that each tie, decision or crosscheck joins, in the order of [kinds].
	Joins [][2]ID
	// recount has common identifiers that may have lost bearers.
	recount []recon.Link
	// relink has the facts that are open follow their links again.
	relink bool
}

func (a Addition) onlyPostings() bool {
	return len(a.Transfers)+len(a.Events)+len(a.Crosschecks) == 0 && len(a.Postings) > 0
}

// filing is the work of adding facts to their dossiers.
type filing struct {
	*Writer
	Addition
	into *Set
	// links are those of the new facts, each under the dossier that its fact starts in.
	links []identifier
	// fresh is the addition without its stored transfers, and ids are the numbers left for it.
	fresh recon.Facts
	ids   []recon.FactID
	// number is the first of them, by which a reader tells whether it came before this write.
	number recon.FactID
	// touched are the dossiers that new facts start in, and joiners those of the facts in Joins.
	touched, joiners []ID
	arrived          recon.Arrivals
	observations     []newObservation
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
	for i, pair := range added.Joins {
		if pair[0] != None {
			m.join(pair[0], pair[1])
			m.join(pair[0], f.joiners[i])
		}
	}
	if err := pg.InTurn(func() error { return f.noteOvertaking(ctx, m) }, func() error { return f.merge(ctx, m) }); err != nil {
		return nil, err
	}
	var items []*recon.Item
	err = w.Overlap(func() error {
		if err := f.copyFacts(ctx, stored, m); err != nil {
			return err
		}
		items = d.Items(w.Rules)
		return f.deriveTouched(ctx, items, m)
	})
	return items, err
}

func (f *filing) deriveTouched(ctx context.Context, items []*recon.Item, m merges) error {
	d := f.into
	touched := make(map[ID]bool, len(f.touched))
	for _, id := range f.touched {
		touched[m.survivor(id)] = true
	}
	changed := slices.DeleteFunc(slices.Clone(items), func(it *recon.Item) bool { return !touched[d.home[it.Anchor]] })
	return pg.InTurn(
		func() error {
			return f.derive(ctx, d, changed, cause{f.arrived, f.onlyPostings() && !f.commonChanged, f.relink || f.commonChanged})
		},
		func() error { return f.outdate(ctx, f.Rules.News(changed, f.arrived)) },
	)
}

// follow loads what the new facts are linked to. It returns the rows of the index that it found, and
// the merges that the links call for.
func (f *filing) follow(ctx context.Context) ([]identifier, merges, error) {
	d := f.into
	stored, err := d.openHashed(ctx, f.Tx, bothSides(pg.ArrayOf(f.links, func(row *identifier) linkHash { return row.hash })))
	if err != nil {
		return nil, nil, err
	}
	d.probed = nil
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
func (f *filing) place(ctx context.Context) (err error) {
	f.fresh = f.Facts
	f.fresh.Transfers = slices.DeleteFunc(slices.Clone(f.Transfers), func(t recon.Transfer) bool { return t.ID != 0 })
	count, firstNew := 0, len(f.into.Transfers)
	for _, k := range kinds {
		count += k.count(&f.fresh)
	}
	if f.ids, err = f.ReserveIDs(ctx, count); err != nil {
		return err
	}
	f.number, f.links = recon.FirstOf(f.ids), make([]identifier, 0, 3*count+6*len(f.Events))
	f.arrived = recon.Arrivals{Facts: make(map[recon.FactID]bool, count), ObservedFrom: map[recon.FactID]int{}}
	for _, k := range kinds {
		if k.place(f); f.relink {
			k.relink(f, func(ID) bool { return true })
		}
	}
	f.placeObservations(firstNew)
	return nil
}

// start gives a new fact a dossier of its own, and that dossier's number unless it has one.
func (f *filing) start(id *recon.FactID) ID {
	*id = cmp.Or(*id, f.ids[0])
	f.into.home[*id], f.ids = ID(f.ids[0]), f.ids[1:]
	return f.into.home[*id]
}

// placeObservations finds what the added transfers have that is not stored. The new ones are in the set from next on.
func (f *filing) placeObservations(next int) {
	d := f.into
	for _, t := range f.Transfers {
		known, isNew := 0, t.ID == 0
		if isNew {
			t = d.Transfers[next]
			d.transferAt[t.ID] = next
			next++
		} else {
			before := &d.Transfers[d.transferAt[t.ID]]
			old := before.Links()
			f.index(d.home[t.ID], slices.DeleteFunc(t.Links(), func(link recon.Link) bool { return slices.Contains(old, link) }))
			f.touched, f.replaced[t.ID] = append(f.touched, d.home[t.ID]), *before
			known, *before = len(before.Observations), t
		}
		for _, o := range t.Observations[known:] {
			f.arrived.ObservedFrom[t.ID] = cmp.Or(f.arrived.ObservedFrom[t.ID], o.Seq)
			if isNew && o.Seq == 1 && recordOf(&t) != nil {
				d.recorded[t.ID] = true
				continue
			}
			if f.observations = append(f.observations, newObservation{t.ID, o}); o.Actor != "" {
				f.actions = append(f.actions, recon.ManualAction{At: o.At, Actor: o.Actor, Action: o.Action(), Subject: string(t.BusinessID), Reason: o.Note})
			}
		}
	}
}

func (f *filing) index(dossier ID, links []recon.Link) {
	for _, link := range links {
		f.links = append(f.links, identifier{hashLink(f.DB, link), dossier})
	}
}

// merge moves facts to their surviving dossiers. Stored ones take their links along.
func (f *filing) merge(ctx context.Context, m merges) error {
	d := f.into
	var merged, survivors []ID
	d.merged = map[ID]ID{}
	for id := range m {
		if d.opened[id] {
			merged, survivors = append(merged, id), append(survivors, m.survivor(id))
			d.merged[id] = m.survivor(id)
		}
	}
	if len(merged) > 0 {
		for _, k := range kinds {
			k.relink(f, func(id ID) bool { return m.survivor(id) != id })
		}
		if err := f.Exec(ctx, "merge_dossiers", pg.Numbers(merged), pg.Numbers(survivors)); err != nil {
			return err
		}
	}
	for fact, dossier := range d.home {
		d.home[fact] = m.survivor(dossier)
	}
	return nil
}

// copyFacts stores the facts, and the index's rows that the surviving dossiers lack.
func (f *filing) copyFacts(ctx context.Context, stored []identifier, m merges) error {
	if err := f.Audit(ctx, f.actions...); err != nil {
		return err
	}
	for _, k := range kinds {
		if err := k.store(ctx, f); err != nil {
			return err
		}
	}
	err := pg.CopyIn(ctx, f.Tx, "copy_observations", f.observations, func(o *newObservation) pg.Columns {
		return append(pg.Columns{o.Raw, int64(o.transfer)}, ObservationColumns(&o.Observation)...)
	})
	if err != nil {
		return err
	}
	var current identifier
	row := pg.Columns{(*int64)(&current.hash), (*int64)(&current.dossier)}
	return pg.CopyIn(ctx, f.Tx, "copy_identifiers", missingRows(stored, f.links, m), func(missing *identifier) pg.Columns {
		current = *missing
		return row
	})
}
