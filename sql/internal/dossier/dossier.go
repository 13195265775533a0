// Package dossier is the one write path of facts, and the way to load them.
//
// SQL finds candidates and never decides. Under the institution's lock, a write loads the dossiers
// that the new facts touch, has recon regroup and fold them, and stores the facts with the statuses
// and marks that follow, in one transaction.
package dossier

import (
	"context"
	"embed"
	"maps"
	"math"
	"slices"

	"github.com/lib/pq"

	"payrecon/recon"
	"payrecon/sql/pg"
)

//go:embed queries
var queries embed.FS

func init() {
	pg.AddQueries(queries)
	addKindQueries()
}

// ID names the facts that are linked to each other, directly or through others. Whatever
// recon needs to decide on a fact is in its dossier. Dossiers merge, and never split.
type ID int64

// Set holds whole dossiers in memory.
type Set struct {
	recon.Facts
	// home has the dossier of each fact.
	home map[recon.FactID]ID
	// opened is false for a dossier that turned out to have merged into another.
	opened map[ID]bool
	// transferAt has each transfer's place in Transfers.
	transferAt map[recon.FactID]int
	// recorded has the transfers whose first observation is in their own row.
	recorded map[recon.FactID]bool
	// merged has the survivor of each stored dossier that a write has just merged into another.
	merged map[ID]ID
	// asOf leaves out the facts that were written after it.
	asOf recon.FactID
	// probed has the rows of the values that were sought for a write to come.
	probed map[linkHash][]identifier
	// anyCommon is whether the institution has ever had a common identifier, once that has been asked.
	anyCommon *bool
}

// NewSet holds nothing yet.
func NewSet() *Set { return NewSetAsOf(math.MaxInt64) }

// NewSetAsOf will hold dossiers as they were after the write with that number.
func NewSetAsOf(write recon.FactID) *Set {
	return &Set{
		Facts: recon.Facts{Common: map[recon.Link]bool{}},
		home:  map[recon.FactID]ID{}, opened: map[ID]bool{}, transferAt: map[recon.FactID]int{}, recorded: map[recon.FactID]bool{}, asOf: write,
	}
}

// Home is the dossier of a fact that d holds.
func (d *Set) Home(fact recon.FactID) ID { return d.home[fact] }

// FactIDs lists the facts that d holds.
func (d *Set) FactIDs() []recon.FactID { return slices.Collect(maps.Keys(d.home)) }

// Sought lists the dossiers that d was asked to open, whether or not they have merged away.
func (d *Set) Sought() []ID { return slices.Collect(maps.Keys(d.opened)) }

// groupedAtOnce is how many dossiers recon is given at a time. Among so few facts it need not count identifiers or seek returns.
const groupedAtOnce = 8

// Items groups the facts. The items point to copies of them.
func (d *Set) Items(rules recon.Rules) []*recon.Item {
	var parts []*recon.Facts
	partOf := make(map[ID]*recon.Facts, len(d.opened))
	for _, k := range kinds {
		k.spread(d, func(fact recon.FactID) *recon.Facts {
			dossier := d.home[fact]
			part := partOf[dossier]
			if part == nil {
				if len(partOf)%groupedAtOnce == 0 {
					parts = append(parts, &recon.Facts{Common: d.Common, Inherited: d.Inherited})
				}
				part = parts[len(parts)-1]
				partOf[dossier] = part
			}
			return part
		})
	}
	items := make([]*recon.Item, 0, len(partOf))
	for _, part := range parts {
		items = append(items, rules.Group(*part)...)
	}
	return items
}

// Load makes a set of the given dossiers.
func Load(ctx context.Context, t *pg.Tx, ids []ID) (*Set, error) {
	d := NewSet()
	return d, d.Open(ctx, t, ids)
}

// eachSet loads some dossiers, a few thousand at a time.
func eachSet(ctx context.Context, t *pg.Tx, ids []ID, visit func(*Set)) error {
	slices.Sort(ids)
	for chunk := range slices.Chunk(ids, pg.ChunkSize/4) {
		d, err := Load(ctx, t, chunk)
		if err != nil {
			return err
		}
		visit(d)
	}
	return nil
}

// Open loads those of the dossiers that d does not hold yet.
func (d *Set) Open(ctx context.Context, t *pg.Tx, ids []ID) error {
	var wanted []ID
	for _, id := range ids {
		if _, tried := d.opened[id]; !tried {
			d.opened[id], wanted = false, append(wanted, id)
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	slices.Sort(wanted)
	known, held := len(d.Transfers), d.Facts
	args := pg.Columns{pg.Numbers(wanted), d.asOf}
	// Most kinds are rare, and asking for each costs more than asking which there are.
	var there pq.BoolArray
	if err := t.Row(ctx, "kinds_between", pg.Columns{wanted[0], wanted[len(wanted)-1]}, pg.Columns{&there}); err != nil {
		return err
	}
	for i, k := range kinds {
		if !there[i] {
			continue
		}
		if err := k.open(ctx, t, d, args, len(wanted)); err != nil {
			return err
		}
	}
	if err := loadObservations(ctx, t, d, known); err != nil {
		return err
	}
	if err := loadInherited(ctx, t, d, d.Decisions[len(held.Decisions):]); err != nil {
		return err
	}
	return loadCommon(ctx, t, d, func() (hashes []linkHash) {
		for _, k := range kinds {
			hashes = append(hashes, hashLinks(t.DB, k.linksAfter(&d.Facts, k.count(&held)))...)
		}
		return hashes
	})
}

// loadObservations completes the transfers from the given place on.
func loadObservations(ctx context.Context, t *pg.Tx, d *Set, from int) error {
	var ids pq.Int64Array
	for at := from; at < len(d.Transfers); at++ {
		d.transferAt[d.Transfers[at].ID], ids = at, append(ids, int64(d.Transfers[at].ID))
		if len(d.Transfers[at].Observations) > 0 {
			d.recorded[d.Transfers[at].ID] = true
		}
	}
	if len(ids) == 0 {
		return nil
	}
	var id int64
	var o recon.Observation
	return t.Each(ctx, "load_observations", pg.Columns{ids, d.asOf}, append(pg.Columns{&id}, ObservationColumns(&o)...), func() {
		transfer := &d.Transfers[d.transferAt[recon.FactID(id)]]
		transfer.Observations = append(transfer.Observations, o)
	})
}

// OpenFound loads the dossiers that a query lists.
func (d *Set) OpenFound(ctx context.Context, t *pg.Tx, name pg.QueryName, args ...any) error {
	ids, err := pg.List[ID](ctx, t.DB, name, args...)
	if err != nil {
		return err
	}
	return d.Open(ctx, t, ids)
}

// Gather lists, in order and once each, the dossiers in the arrays that a query returns.
func Gather(ctx context.Context, t *pg.Tx, name pg.QueryName, args ...any) ([]ID, error) {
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

// TransferItems returns the items of the given transfers in that order.
func TransferItems(items []*recon.Item, ids []recon.FactID) []*recon.Item {
	byID := make(map[recon.FactID]*recon.Item, len(ids))
	for _, it := range items {
		if it.Transfer != nil {
			byID[it.Transfer.ID] = it
		}
	}
	return pg.ArrayOf(ids, func(id *recon.FactID) *recon.Item { return byID[*id] })
}

// Transfers loads the items of the given transfers, in that order.
func Transfers(ctx context.Context, t *pg.Tx, ids []recon.FactID) ([]*recon.Item, error) {
	d := NewSet()
	err := pg.InTurn(
		func() error { return t.PlanByIndex(ctx) },
		func() error { return d.OpenTransfers(ctx, t, ids) },
	)
	return TransferItems(t.Rules.Group(d.Facts), ids), err
}

// OpenTransfers loads the dossiers of the given transfers.
func (d *Set) OpenTransfers(ctx context.Context, t *pg.Tx, ids []recon.FactID) error {
	return d.OpenFound(ctx, t, "dossiers_of_transfers", pg.Numbers(ids))
}

// OpenBusinessIDs loads the dossiers of the transfers that have these ids.
func (d *Set) OpenBusinessIDs(ctx context.Context, t *pg.Tx, ids ...recon.BusinessID) error {
	return d.OpenFound(ctx, t, "dossiers_of_business_ids", t.Scope, pg.Texts(ids))
}
