package store

import (
	"context"
	"math"
	"slices"

	"github.com/lib/pq"

	"payrecon/recon"
)

// dossierID names the facts that are linked to each other, directly or through others. Whatever
// recon needs to decide on a fact is in its dossier. Dossiers merge, and never split.
type dossierID int64

// dossiers holds whole dossiers in memory.
type dossiers struct {
	recon.Facts
	// home has the dossier of each fact.
	home map[recon.FactID]dossierID
	// opened is false for a dossier that turned out to have merged into another.
	opened map[dossierID]bool
	// transferAt has each transfer's place in Transfers.
	transferAt map[recon.FactID]int
	// merged has the survivor of each stored dossier that a write has just merged into another.
	merged map[dossierID]dossierID
	// asOf leaves out the facts that were written after it.
	asOf recon.FactID
	// anyCommon is whether the institution has ever had a common identifier, once that has been asked.
	anyCommon *bool
}

func newDossiers() *dossiers {
	return &dossiers{
		Facts: recon.Facts{Common: map[recon.Link]bool{}},
		home:  map[recon.FactID]dossierID{}, opened: map[dossierID]bool{}, transferAt: map[recon.FactID]int{}, asOf: math.MaxInt64,
	}
}

// open loads those of the dossiers that d does not hold yet.
func (t *tx) open(ctx context.Context, d *dossiers, ids []dossierID) error {
	var wanted pq.Int64Array
	for _, id := range ids {
		if _, tried := d.opened[id]; !tried {
			d.opened[id], wanted = false, append(wanted, int64(id))
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	slices.Sort(wanted)
	known, knownEvents := len(d.Transfers), len(d.Events)
	return inTurn(
		func() error { return loadFacts(ctx, t, d, "load_transfers", wanted, &d.Transfers, transferColumns) },
		func() error { return t.loadObservations(ctx, d, known) },
		func() error { return loadFacts(ctx, t, d, "load_events", wanted, &d.Events, eventColumns) },
		func() error { return loadFacts(ctx, t, d, "load_postings", wanted, &d.Postings, postingColumns) },
		func() error { return loadFacts(ctx, t, d, "load_rejections", wanted, &d.Rejections, rejectionColumns) },
		func() error { return loadFacts(ctx, t, d, "load_ties", wanted, &d.Ties, tieColumns) },
		func() error { return loadFacts(ctx, t, d, "load_decisions", wanted, &d.Decisions, decisionColumns) },
		func() error {
			return t.loadCommon(ctx, d, func() []linkHash { return t.ownedBy(d.Transfers[known:], d.Events[knownEvents:]) })
		},
	)
}

// loadFacts appends facts of one kind. The first of any fact's columns is its id.
func loadFacts[Fact any](ctx context.Context, t *tx, d *dossiers, name queryName, ids pq.Int64Array, facts *[]Fact, columnsOf func(*Fact) columns) error {
	var dossier int64
	var fact Fact
	into := append(columns{&dossier}, columnsOf(&fact)...)
	id := into[1].(*int64)
	return t.each(ctx, name, columns{ids, d.asOf}, into, func() {
		if len(*facts) == cap(*facts) {
			// Most dossiers have one fact of a kind, if any has.
			*facts = slices.Grow(*facts, len(ids))
		}
		*facts = append(*facts, fact)
		d.home[recon.FactID(*id)], d.opened[dossierID(dossier)] = dossierID(dossier), true
	})
}

// loadObservations completes the transfers from the given place on.
func (t *tx) loadObservations(ctx context.Context, d *dossiers, from int) error {
	var ids pq.Int64Array
	for at := from; at < len(d.Transfers); at++ {
		d.transferAt[d.Transfers[at].ID], ids = at, append(ids, int64(d.Transfers[at].ID))
	}
	if len(ids) == 0 {
		return nil
	}
	var id int64
	var o recon.Observation
	return t.each(ctx, "load_observations", columns{ids, d.asOf}, append(columns{&id}, observationColumns(&o)...), func() {
		transfer := &d.Transfers[d.transferAt[recon.FactID(id)]]
		transfer.Observations = append(transfer.Observations, o)
	})
}

// openFound loads the dossiers that a query lists.
func (t *tx) openFound(ctx context.Context, d *dossiers, name queryName, args ...any) error {
	ids, err := list[dossierID](ctx, t, name, args...)
	if err != nil {
		return err
	}
	return t.open(ctx, d, ids)
}

// listDossiers gathers, in order and once each, the dossiers in the arrays that a query returns.
func (t *tx) listDossiers(ctx context.Context, name queryName, args ...any) ([]dossierID, error) {
	var ids []dossierID
	var array pq.Int64Array
	compacted := 0
	compact := func() {
		slices.Sort(ids)
		ids = slices.Compact(ids)
		compacted = len(ids)
	}
	err := t.each(ctx, name, args, columns{&array}, func() {
		for _, id := range array {
			ids = append(ids, dossierID(id))
		}
		if len(ids) > 2*compacted+ChunkSize {
			compact()
		}
	})
	compact()
	return ids, err
}

// transferItems returns the items of the given transfers in that order.
func transferItems(items []*recon.Item, ids []recon.FactID) []*recon.Item {
	byID := make(map[recon.FactID]*recon.Item, len(ids))
	for _, it := range items {
		if it.Transfer != nil {
			byID[it.Transfer.ID] = it
		}
	}
	return arrayOf(ids, func(id *recon.FactID) *recon.Item { return byID[*id] })
}
