package dossier

import (
	"context"
	"math"
	"slices"

	"github.com/lib/pq"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// ID names the facts that are linked to each other, directly or through others. Whatever
// recon needs to decide on a fact is in its dossier. Dossiers merge, and never split.
type ID int64

// Set holds whole dossiers in memory.
type Set struct {
	recon.Facts
	// Home has the dossier of each fact.
	Home map[recon.FactID]ID
	// Opened is false for a dossier that turned out to have merged into another.
	Opened map[ID]bool
	// transferAt has each transfer's place in Transfers.
	transferAt map[recon.FactID]int
	// merged has the survivor of each stored dossier that a write has just merged into another.
	merged map[ID]ID
	// AsOf leaves out the facts that were written after it.
	AsOf recon.FactID
	// anyCommon is whether the institution has ever had a common identifier, once that has been asked.
	anyCommon *bool
}

func NewSet() *Set {
	return &Set{
		Facts: recon.Facts{Common: map[recon.Link]bool{}},
		Home:  map[recon.FactID]ID{}, Opened: map[ID]bool{}, transferAt: map[recon.FactID]int{}, AsOf: math.MaxInt64,
	}
}

// Open loads those of the dossiers that d does not hold yet.
func Open(ctx context.Context, t *pg.Tx, d *Set, ids []ID) error {
	var wanted pq.Int64Array
	for _, id := range ids {
		if _, tried := d.Opened[id]; !tried {
			d.Opened[id], wanted = false, append(wanted, int64(id))
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	slices.Sort(wanted)
	known, knownEvents := len(d.Transfers), len(d.Events)
	return pg.InTurn(
		func() error { return loadFacts(ctx, t, d, "load_transfers", wanted, &d.Transfers, transferColumns) },
		func() error { return loadObservations(ctx, t, d, known) },
		func() error { return loadFacts(ctx, t, d, "load_events", wanted, &d.Events, EventColumns) },
		func() error { return loadFacts(ctx, t, d, "load_postings", wanted, &d.Postings, PostingColumns) },
		func() error { return loadFacts(ctx, t, d, "load_rejections", wanted, &d.Rejections, rejectionColumns) },
		func() error { return loadFacts(ctx, t, d, "load_ties", wanted, &d.Ties, tieColumns) },
		func() error { return loadFacts(ctx, t, d, "load_decisions", wanted, &d.Decisions, decisionColumns) },
		func() error {
			return loadCommon(ctx, t, d, func() []LinkHash { return ownedBy(t.DB, d.Transfers[known:], d.Events[knownEvents:]) })
		},
	)
}

// loadFacts appends facts of one kind. The first of any fact's columns is its id.
func loadFacts[Fact any](ctx context.Context, t *pg.Tx, d *Set, name pg.QueryName, ids pq.Int64Array, facts *[]Fact, columnsOf func(*Fact) pg.Columns) error {
	var dossier int64
	var fact Fact
	into := append(pg.Columns{&dossier}, columnsOf(&fact)...)
	id := into[1].(*int64)
	return t.Each(ctx, name, pg.Columns{ids, d.AsOf}, into, func() {
		if len(*facts) == cap(*facts) {
			// Most dossiers have one fact of a kind, if any has.
			*facts = slices.Grow(*facts, len(ids))
		}
		*facts = append(*facts, fact)
		d.Home[recon.FactID(*id)], d.Opened[ID(dossier)] = ID(dossier), true
	})
}

// loadObservations completes the transfers from the given place on.
func loadObservations(ctx context.Context, t *pg.Tx, d *Set, from int) error {
	var ids pq.Int64Array
	for at := from; at < len(d.Transfers); at++ {
		d.transferAt[d.Transfers[at].ID], ids = at, append(ids, int64(d.Transfers[at].ID))
	}
	if len(ids) == 0 {
		return nil
	}
	var id int64
	var o recon.Observation
	return t.Each(ctx, "load_observations", pg.Columns{ids, d.AsOf}, append(pg.Columns{&id}, ObservationColumns(&o)...), func() {
		transfer := &d.Transfers[d.transferAt[recon.FactID(id)]]
		transfer.Observations = append(transfer.Observations, o)
	})
}

// OpenFound loads the dossiers that a query lists.
func OpenFound(ctx context.Context, t *pg.Tx, d *Set, name pg.QueryName, args ...any) error {
	ids, err := pg.List[ID](ctx, t, name, args...)
	if err != nil {
		return err
	}
	return Open(ctx, t, d, ids)
}

// List gathers, in order and once each, the dossiers in the arrays that a query returns.
func List(ctx context.Context, t *pg.Tx, name pg.QueryName, args ...any) ([]ID, error) {
	var ids []ID
	var array pq.Int64Array
	compacted := 0
	compact := func() {
		slices.Sort(ids)
		ids = slices.Compact(ids)
		compacted = len(ids)
	}
	err := t.Each(ctx, name, args, pg.Columns{&array}, func() {
		for _, id := range array {
			ids = append(ids, ID(id))
		}
		if len(ids) > 2*compacted+pg.ChunkSize {
			compact()
		}
	})
	compact()
	return ids, err
}
