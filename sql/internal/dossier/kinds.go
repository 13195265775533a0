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
// [recon.Facts], a table with an indexed dossier column, its columns and two queries, and a row here.
var kinds = []kind{
	&kindOf[recon.Transfer]{
		table: "transfer", load: "load_transfers", copy: "copy_transfers", columns: transferColumns,
		in: func(f *recon.Facts) *[]recon.Transfer { return &f.Transfers },
		id: func(t *recon.Transfer) *recon.FactID { return &t.ID }, links: (*recon.Transfer).Links,
	},
	&kindOf[recon.Event]{
		table: "event_link", load: "load_events", copy: "copy_event_links", columns: EventColumns, shared: true,
		in: func(f *recon.Facts) *[]recon.Event { return &f.Events },
		id: func(e *recon.Event) *recon.FactID { return &e.ID }, links: (*recon.Event).Links,
	},
	&kindOf[recon.Posting]{
		table: "posting", load: "load_postings", copy: "copy_postings", columns: PostingColumns, batched: true,
		in: func(f *recon.Facts) *[]recon.Posting { return &f.Postings },
		id: func(p *recon.Posting) *recon.FactID { return &p.ID }, links: (*recon.Posting).Links,
	},
	&kindOf[recon.Rejection]{
		table: "rejection", load: "load_rejections", copy: "copy_rejections", columns: rejectionColumns,
		in: func(f *recon.Facts) *[]recon.Rejection { return &f.Rejections },
		id: func(r *recon.Rejection) *recon.FactID { return &r.ID },
	},
	&kindOf[recon.Tie]{
		table: "tie", load: "load_ties", copy: "copy_ties", columns: tieColumns, joins: true,
		in: func(f *recon.Facts) *[]recon.Tie { return &f.Ties },
		id: func(t *recon.Tie) *recon.FactID { return &t.ID },
	},
	&kindOf[recon.Decision]{
		table: "decision", load: "load_decisions", copy: "copy_decisions", columns: decisionColumns, joins: true,
		in: func(f *recon.Facts) *[]recon.Decision { return &f.Decisions },
		id: func(d *recon.Decision) *recon.FactID { return &d.ID },
	},
	&kindOf[recon.Crosscheck]{
		table: "crosscheck", load: "load_crosschecks", copy: "copy_crosschecks", columns: crosscheckColumns, joins: true,
		in: func(f *recon.Facts) *[]recon.Crosscheck { return &f.Crosschecks },
		id: func(c *recon.Crosscheck) *recon.FactID { return &c.ID },
	},
}

// kindOf describes one kind of fact.
type kindOf[Fact any] struct {
	// table has each fact's dossier.
	table string
	// load gives the dossier and the columns. copy takes the scope, the dossier and the columns.
	load, copy pg.QueryName
	columns    func(*Fact) pg.Columns
	in         func(*recon.Facts) *[]Fact
	id         func(*Fact) *recon.FactID
	// links is nil for a kind that has no identifiers.
	links func(*Fact) []recon.Link
	// A shared fact is stored already, for all institutions, so copy takes only its id.
	// For a batched one, copy takes its import after its columns.
	shared, batched bool
	// joins is set for a word about other facts. It goes where [Addition.Joins] says, and is no news. An item that it anchors is found by its dossier.
	joins bool
}

// kind is a [kindOf] any type. Each method takes all the facts of its kind, so none is boxed.
type kind interface {
	statements() (merge, find string)
	count(*recon.Facts) int
	open(context.Context, *pg.Tx, *Set, []ID) error
	place(*filing)
	relink(*filing, func(ID) bool)
	linksAfter(*recon.Facts, int) []recon.Link
	store(context.Context, *filing) error
}

// addKindQueries builds the statements that span the tables of all kinds.
func addKindQueries() {
	var updates, finds []string
	for _, k := range kinds {
		update, find := k.statements()
		if updates = append(updates, update); find != "" {
			finds = append(finds, find)
		}
	}
	pg.AddQuery("merge_dossiers", "WITH merge (merged, survivor) AS (SELECT * FROM unnest($1::bigint[], $2::bigint[])), "+strings.Join(updates, ", ")+" SELECT")
	pg.AddQuery("dossiers_of_anchors", strings.Join(finds, " UNION ALL "))
}

func (k *kindOf[Fact]) statements() (merge, find string) {
	if !k.shared && !k.joins {
		find = fmt.Sprintf("SELECT dossier FROM %s WHERE id = ANY ($1::bigint[])", k.table)
	}
	return fmt.Sprintf("moved_%s AS (UPDATE %[1]s SET dossier = survivor FROM merge WHERE dossier = merged)", k.table), find
}

func (k *kindOf[Fact]) count(facts *recon.Facts) int { return len(*k.in(facts)) }

// open adds the facts of some dossiers to d.
func (k *kindOf[Fact]) open(ctx context.Context, t *pg.Tx, d *Set, ids []ID) error {
	var dossier ID
	var fact Fact
	facts, id := k.in(&d.Facts), k.id(&fact)
	return t.Each(ctx, k.load, pg.Columns{pg.Numbers(ids), d.asOf}, append(pg.Columns{(*int64)(&dossier)}, k.columns(&fact)...), func() {
		if len(*facts) == cap(*facts) {
			// Most dossiers have one fact of a kind, if any has.
			*facts = slices.Grow(*facts, len(ids))
		}
		*facts = append(*facts, fact)
		d.home[*id], d.opened[dossier] = dossier, true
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
	return pg.CopyIn(ctx, f.Tx, k.copy, *k.in(&f.fresh), func(fact *Fact) pg.Columns {
		id := *k.id(fact)
		row := pg.Columns{int64(f.Scope), int64(f.into.home[id])}
		if k.shared {
			return append(row, int64(id))
		}
		if row = append(row, k.columns(fact)...); k.batched {
			row = append(row, int64(f.Batch))
		}
		return row
	})
}

// Each function here lists a fact's columns, for reading and for writing alike. The pointers are
// converted to plain types because database/sql handles those without reflection.

func transferColumns(t *recon.Transfer) pg.Columns {
	return pg.Columns{
		(*int64)(&t.ID), (*string)(&t.BusinessID), (*string)(&t.RequestID), (*int64)(&t.Amount), (*int64)(&t.Fee),
		&t.DebtorName, (*string)(&t.DebtorAccount), (*string)(&t.DebtorAccountType),
		&t.CreditorName, (*string)(&t.CreditorAccount), (*string)(&t.CreditorRouting),
		(*string)(&t.OriginatorType), &t.Notes, (*pg.Digest)(&t.Digest), &t.BatchID, &t.StagedAt, (*pg.OptionalTime)(&t.NotBefore),
		(*string)(&t.QueuedBy),
	}
}

// ObservationColumns leave out its transfer and the raw answer.
func ObservationColumns(o *recon.Observation) pg.Columns {
	return pg.Columns{
		&o.Seq, (*string)(&o.Kind), &o.At, &o.Attempt, (*string)(&o.API), (*string)(&o.RequestID), (*string)(&o.Asked),
		&o.HTTPStatus, &o.NeverLeft, pg.Words(&o.Codes), (*string)(&o.TrackID), &o.Status,
		(*int64)(&o.Amount), (*int64)(&o.Fee), (*string)(&o.DebtorAccount), (*string)(&o.CreditorAccount),
		(*string)(&o.ReceiptID), (*string)(&o.ReversalReceiptID),
		(*pg.OptionalTime)(&o.RetryAt), (*string)(&o.Hold), (*string)(&o.Outcome), (*string)(&o.Actor), &o.Note,
		&o.NetworkID, &o.InstructionID, &o.EndToEndID,
	}
}

// EventColumns leave out its batch.
func EventColumns(e *recon.Event) pg.Columns {
	return append(pg.Columns{
		(*int64)(&e.ID), (*pg.Digest)(&e.Digest), &e.ReceivedAt, &e.Number, &e.Product, &e.InstID, &e.ProdEnv, &e.UniqueID, &e.Time,
		&e.ActType, &e.ActStatus, (*string)(&e.TrackID), (*string)(&e.RequestID), (*string)(&e.ReceiptID),
		&e.Rail, &e.Direction, &e.Amount, &e.Fee, (*string)(&e.DebtorAccount), (*string)(&e.CreditorAccount), &e.Ambiguous,
	}, DetailColumns(&e.EventDetails)...)
}

// DetailColumns are the last of [EventColumns].
func DetailColumns(d *recon.EventDetails) pg.Columns {
	return pg.Columns{
		&d.NetworkID, &d.InstructionID, &d.EndToEndID, &d.DebtorName, &d.CreditorName, &d.StatusText,
		(*string)(&d.TranslatedDebtor), (*string)(&d.TranslatedCreditor), pg.Words(&d.Mentions),
	}
}

// PostingColumns leave out its batch.
func PostingColumns(p *recon.Posting) pg.Columns {
	return pg.Columns{
		(*int64)(&p.ID), (*pg.Digest)(&p.Digest), &p.Occurrence, (*pg.Date)(&p.Date), (*string)(&p.Account), (*int64)(&p.Amount),
		(*string)(&p.ReceiptID), &p.Reference, &p.Description, &p.PostingID, &p.Code,
	}
}

func rejectionColumns(r *recon.Rejection) pg.Columns {
	return pg.Columns{(*int64)(&r.ID), &r.Origin, (*string)(&r.BusinessID), (*int64)(&r.Amount), &r.StagedAt, &r.Reason}
}

func tieColumns(t *recon.Tie) pg.Columns {
	return pg.Columns{(*int64)(&t.ID), (*string)(&t.Posting), (*string)(&t.Payment), (*string)(&t.Rule)}
}

func decisionColumns(d *recon.Decision) pg.Columns {
	return append(pg.Columns{
		(*int64)(&d.ID), (*string)(&d.Item), (*string)(&d.Kind), &d.At, (*string)(&d.Actor), &d.Note, &d.Owner,
		(*string)(&d.Code), (*pg.Digest)(&d.Fingerprint), (*string)(&d.Payment), (*pg.Date)(&d.TakenUp), (*string)(&d.Rail),
	}, EvidenceColumns(&d.Evidence)...)
}
