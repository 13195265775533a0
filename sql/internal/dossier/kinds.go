package dossier

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// kinds has a row for each kind of fact that a dossier holds. A new kind needs its slice in
// [recon.Facts], a table with an indexed dossier column, its storage, and a row here.
var kinds = []kind{
	&kindOf[recon.Transfer]{
		table: "transfer", storage: transferRows{},
		in: func(f *recon.Facts) *[]recon.Transfer { return &f.Transfers },
		id: func(t *recon.Transfer) *recon.FactID { return &t.ID }, links: (*recon.Transfer).Links,
	},
	&kindOf[recon.Event]{
		table: "event", storage: eventRows{}, shared: true,
		in: func(f *recon.Facts) *[]recon.Event { return &f.Events },
		id: func(e *recon.Event) *recon.FactID { return &e.ID }, links: (*recon.Event).Links,
	},
	&kindOf[recon.Posting]{
		table: "posting", storage: rows[recon.Posting]{"load_postings", "copy_postings", PostingColumns, true},
		in: func(f *recon.Facts) *[]recon.Posting { return &f.Postings },
		id: func(p *recon.Posting) *recon.FactID { return &p.ID }, links: (*recon.Posting).Links,
	},
	&kindOf[recon.Rejection]{
		table: "rejection", storage: rows[recon.Rejection]{"load_rejections", "copy_rejections", rejectionColumns, false},
		in: func(f *recon.Facts) *[]recon.Rejection { return &f.Rejections },
		id: func(r *recon.Rejection) *recon.FactID { return &r.ID },
	},
	&kindOf[recon.Tie]{
		table: "tie", storage: rows[recon.Tie]{"load_ties", "copy_ties", tieColumns, false}, joins: true,
		in: func(f *recon.Facts) *[]recon.Tie { return &f.Ties },
		id: func(t *recon.Tie) *recon.FactID { return &t.ID },
	},
	&kindOf[recon.Decision]{
		table: "decision", storage: rows[recon.Decision]{"load_decisions", "copy_decisions", decisionColumns, false}, joins: true,
		in: func(f *recon.Facts) *[]recon.Decision { return &f.Decisions },
		id: func(d *recon.Decision) *recon.FactID { return &d.ID },
	},
	&kindOf[recon.Crosscheck]{
		table: "crosscheck", storage: rows[recon.Crosscheck]{"load_crosschecks", "copy_crosschecks", crosscheckColumns, false}, joins: true,
		in: func(f *recon.Facts) *[]recon.Crosscheck { return &f.Crosschecks },
		id: func(c *recon.Crosscheck) *recon.FactID { return &c.ID },
	},
}

// kindOf describes one kind of fact.
type kindOf[Fact any] struct {
	// table has each fact's dossier.
	table string
	storage[Fact]
	in func(*recon.Facts) *[]Fact
	id func(*Fact) *recon.FactID
	// links is nil for a kind that has no identifiers.
	links func(*Fact) []recon.Link
	// A shared fact is stored for all institutions, and its table has no index of ids.
	shared bool
	// joins is set for a word about other facts. It goes where [Addition.Joins] says, and is no news. An item that it anchors is found by its dossier.
	joins bool
}

// storage reads and writes one kind of fact.
type storage[Fact any] interface {
	// load takes the dossiers and the number of the last write to see. It may reuse the fact that it visits.
	load(ctx context.Context, t *pg.Tx, args pg.Columns, visit func(ID, *Fact)) error
	copy(ctx context.Context, f *filing, facts []Fact, home func(*Fact) ID) error
}

// rows is the storage of a kind that has a plain row for each fact.
type rows[Fact any] struct {
	// loading gives the dossier and the columns. copying takes the scope, the dossier, the columns and, if batched, the import.
	loading, copying pg.QueryName
	columns          func(*Fact) pg.Columns
	batched          bool
}

func (r rows[Fact]) load(ctx context.Context, t *pg.Tx, args pg.Columns, visit func(ID, *Fact)) error {
	var dossier ID
	var fact Fact
	return t.Each(ctx, r.loading, args, append(pg.Columns{(*int64)(&dossier)}, r.columns(&fact)...), func() { visit(dossier, &fact) })
}

func (r rows[Fact]) copy(ctx context.Context, f *filing, facts []Fact, home func(*Fact) ID) error {
	return copyAs(ctx, f, r, facts, home, func(row, fact *Fact) { *row = *fact })
}

// copyAs stores each fact as the row that fill makes of it. The row is reused.
func copyAs[Row, Fact any](ctx context.Context, f *filing, r rows[Row], facts []Fact, home func(*Fact) ID, fill func(*Row, *Fact)) error {
	var dossier ID
	var current Row
	row := append(pg.Columns{int64(f.Scope), (*int64)(&dossier)}, r.columns(&current)...)
	if r.batched {
		row = append(row, int64(f.Batch))
	}
	return pg.CopyIn(ctx, f.Tx, r.copying, facts, func(fact *Fact) pg.Columns {
		dossier = home(fact)
		fill(&current, fact)
		return row
	})
}

// kind is a [kindOf] any type. Each method takes all the facts of its kind, so none is boxed.
type kind interface {
	statements() (merge, find, reach string)
	spread(d *Set, partOf func(recon.FactID) *recon.Facts)
	count(*recon.Facts) int
	open(ctx context.Context, t *pg.Tx, d *Set, args pg.Columns, dossiers int) error
	place(*filing)
	relink(*filing, func(ID) bool)
	linksAfter(*recon.Facts, int) []recon.Link
	store(context.Context, *filing) error
}

// addKindQueries builds the statements that span the tables of all kinds.
func addKindQueries() {
	var updates, finds, reaches []string
	for _, k := range kinds {
		update, find, reach := k.statements()
		if updates, reaches = append(updates, update), append(reaches, reach); find != "" {
			finds = append(finds, find)
		}
	}
	pg.AddQuery("merge_dossiers", "WITH merge (merged, survivor) AS (SELECT * FROM unnest($1::bigint[], $2::bigint[])), "+strings.Join(updates, ", ")+" SELECT")
	pg.AddQuery("dossiers_of_anchors", strings.Join(finds, " UNION ALL "))
	pg.AddQuery("kinds_between", "SELECT ARRAY["+strings.Join(reaches, ", ")+"]")
}

func (k *kindOf[Fact]) statements() (merge, find, reach string) {
	if !k.shared && !k.joins {
		find = fmt.Sprintf("SELECT dossier FROM %s WHERE id = ANY ($1::bigint[])", k.table)
	}
	return fmt.Sprintf("moved_%s AS (UPDATE %[1]s SET dossier = survivor FROM merge WHERE dossier = merged)", k.table), find,
		fmt.Sprintf("EXISTS (SELECT FROM %s WHERE dossier BETWEEN $1 AND $2)", k.table)
}

// spread copies each of d's facts to its part.
func (k *kindOf[Fact]) spread(d *Set, partOf func(recon.FactID) *recon.Facts) {
	facts := *k.in(&d.Facts)
	for i := range facts {
		part := k.in(partOf(*k.id(&facts[i])))
		if *part == nil {
			*part = make([]Fact, 0, min(groupedAtOnce, len(facts)-i))
		}
		*part = append(*part, facts[i])
	}
}

func (k *kindOf[Fact]) count(facts *recon.Facts) int { return len(*k.in(facts)) }

// open adds the facts of some dossiers to d.
func (k *kindOf[Fact]) open(ctx context.Context, t *pg.Tx, d *Set, args pg.Columns, dossiers int) error {
	facts := k.in(&d.Facts)
	return k.load(ctx, t, args, func(dossier ID, fact *Fact) {
		if len(*facts) == cap(*facts) {
			// Most dossiers have one fact of a kind, if any has.
			*facts = slices.Grow(*facts, dossiers)
		}
		*facts = append(*facts, *fact)
		d.home[*k.id(fact)], d.opened[dossier] = dossier, true
	})
}

// place starts each new fact in a dossier of its own.
func (k *kindOf[Fact]) place(f *filing) {
	fresh := *k.in(&f.fresh)
	for i := range fresh {
		id := k.id(&fresh[i])
		dossier := f.start(id)
		if f.touched = append(f.touched, dossier); k.links != nil {
			f.index(dossier, k.links(&fresh[i]))
		}
		if k.joins {
			f.joiners = append(f.joiners, dossier)
		} else {
			f.arrived.Facts[*id] = true
		}
	}
	held := k.in(&f.into.Facts)
	*held = append(*held, fresh...)
}

// relink indexes the stored facts of some dossiers again.
func (k *kindOf[Fact]) relink(f *filing, wanted func(ID) bool) {
	facts := *k.in(&f.into.Facts)
	for i := 0; i < len(facts) && k.links != nil; i++ {
		if from := f.into.home[*k.id(&facts[i])]; f.into.opened[from] && wanted(from) {
			f.touched = append(f.touched, from)
			f.index(from, k.links(&facts[i]))
		}
	}
}

// linksAfter lists the links of all but the first so many facts.
func (k *kindOf[Fact]) linksAfter(facts *recon.Facts, skipped int) (links []recon.Link) {
	for i := skipped; i < k.count(facts) && k.links != nil; i++ {
		links = append(links, k.links(&(*k.in(facts))[i])...)
	}
	return links
}

func (k *kindOf[Fact]) store(ctx context.Context, f *filing) error {
	return k.copy(ctx, f, *k.in(&f.fresh), func(fact *Fact) ID { return f.into.home[*k.id(fact)] })
}
