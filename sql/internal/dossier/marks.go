package dossier

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/lib/pq"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// JudgedUnder is the version of the judge that last cleared the marks.
const JudgedUnder pg.Setpoint = "match_version"

// markKey is what the dossiers of one mark have in common.
type markKey struct {
	span recon.Range
	// routine is set when each is one payment of that shape.
	routine recon.Routine
}

type markRow struct {
	markKey
	// amounts are those of routine payments, and merged the dossiers that have joined these.
	dossiers, amounts, merged pq.Int64Array
	// ids has each routine payment's, after their length. places says where each of dossiers was in the stored row.
	ids    []byte
	places []int
}

// mark records that the items' dossiers have changed, in one row for all that are alike.
func (w *Writer) mark(ctx context.Context, d *Set, items []*recon.Item) error {
	keys := make(map[ID]markKey, len(items))
	for _, it := range items {
		dossier, span := d.home[it.Anchor], w.Rules.Span(it)
		if known, shared := keys[dossier]; shared {
			keys[dossier] = markKey{span: known.span.Including(span.From).Including(span.To)}
		} else {
			keys[dossier] = markKey{span, w.Rules.Routine(it)}
		}
	}
	rows := map[markKey]*markRow{}
	listed := Bitmap{}
	for _, it := range items {
		dossier := d.home[it.Anchor]
		key := keys[dossier]
		if !listed.Add(dossier) {
			continue
		}
		if rows[key] == nil {
			rows[key] = &markRow{markKey: key, amounts: pq.Int64Array{}, merged: pq.Int64Array{}, ids: []byte{}}
		}
		row := rows[key]
		if row.dossiers = append(row.dossiers, int64(dossier)); key.routine != (recon.Routine{}) {
			row.amounts, row.ids = append(row.amounts, int64(it.Amount())), appendIDs(row.ids, it.IDHashes())
		}
	}
	for merged, survivor := range d.merged {
		if row := rows[keys[survivor]]; row != nil {
			row.merged = append(row.merged, int64(merged))
		}
	}
	version := w.Rules.MatchVersion()
	return pg.CopyIn(ctx, w.Tx, "copy_marks", slices.Collect(maps.Values(rows)), func(row **markRow) pg.Columns {
		r, shape := *row, []byte(nil)
		if len(r.amounts) > 0 {
			shape, _ = json.Marshal(r.routine) // it holds nothing that can fail to encode
		}
		return pg.Columns{int64(w.Scope), pg.Date(r.span.From), pg.Date(r.span.To), r.dossiers, r.merged, string(shape), version, r.amounts, r.ids}
	})
}

func appendIDs(all []byte, one recon.IDHashes) []byte {
	return append(binary.AppendUvarint(all, uint64(len(one))), one...)
}

func cutIDs(all []byte) (one recon.IDHashes, rest []byte) {
	length, read := binary.Uvarint(all)
	return all[read:][:length], all[read:][length:]
}

// Docket is what a report has to do.
type Docket struct {
	// Dossiers must be loaded and judged.
	Dossiers []ID
	// Routines are the payments that need only be counted, and Counted are their dossiers.
	Routines map[recon.Routine]recon.Total
	Counted  Bitmap
}

// NewDocket finds the items that bear on days, every finding and every dossier marked since the last
// report: all of them, if the judge's version has changed. Only a dossier's newest mark counts. A
// routine one stands in for its facts where its span lies wholly inside the days or wholly outside,
// and always for a payment in a summary.
//
// A newer mark is never missed for lying outside the days: it keeps the date of an event, a send or
// a posting of the older one, since facts stay. A retraction marks again whatever it takes from.
func NewDocket(ctx context.Context, t *pg.Tx, days recon.Range, useRoutines bool) (Docket, error) {
	todo := Docket{Routines: map[recon.Routine]recon.Total{}, Counted: Bitmap{}}
	judge, err := NewJudge(ctx, t, time.Time{})
	if err != nil {
		return todo, err
	}
	judgedUnder, err := t.Setpoint(ctx, JudgedUnder)
	if err != nil {
		return todo, err
	}
	seen, sought := Bitmap{}, t.Rules.SummedFrom(days)
	args := pg.Columns{t.Scope, pg.Date(sought.From), pg.Date(sought.To), judgedUnder != judge.Version()}
	err = newestMarks(ctx, t, t.Rules, seen, "report_marks", args, func(row *markRow) {
		inside, outside := days.Has(row.span.From) && days.Has(row.span.To), row.span.To < days.From || days.To < row.span.From
		switch routine := row.routine != (recon.Routine{}); {
		case routine && outside:
		case routine && useRoutines && (inside || row.routine.Summary.Day != 0):
			todo.Routines[row.routine] = todo.Routines[row.routine].Plus(row.total())
			for _, id := range row.dossiers {
				todo.Counted.Add(ID(id))
			}
		default:
			todo.Dossiers = row.appendTo(todo.Dossiers)
		}
	})
	if err != nil {
		return todo, err
	}
	todo.Dossiers, err = appendFindings(ctx, t, todo.Dossiers, seen)
	return todo, err
}

// appendFindings adds the dossiers of the findings that have not been seen.
func appendFindings(ctx context.Context, t *pg.Tx, dossiers []ID, seen Bitmap) ([]ID, error) {
	var id ID
	err := t.Each(ctx, "finding_dossiers", pg.Columns{t.Scope}, pg.Columns{(*int64)(&id)}, func() {
		if seen.Add(id) {
			dossiers = append(dossiers, id)
		}
	})
	return dossiers, err
}

// newestMarks visits the marks that a query gives, newest first, each with only the dossiers that have
// not been seen. One that was made under other rules is not routine. ids is for a query that also gives those.
func newestMarks(ctx context.Context, t *pg.Tx, rules recon.Rules, seen Bitmap, name pg.QueryName, args pg.Columns, visit func(*markRow), ids ...*[]byte) error {
	var row markRow
	var shape, version string
	current := rules.MatchVersion()
	into := pg.Columns{(*pg.Date)(&row.span.From), (*pg.Date)(&row.span.To), (*pg.ManyNumbers)(&row.dossiers), &row.merged, &shape, &version, (*pg.ManyNumbers)(&row.amounts)}
	for _, column := range ids {
		into = append(into, column)
	}
	for err := range t.Scan(ctx, name, args, into) {
		if row.routine = (recon.Routine{}); err == nil && shape != "" && version == current {
			err = json.Unmarshal([]byte(shape), &row.routine)
		}
		if err != nil {
			return err
		}
		for _, id := range row.merged {
			seen.Add(ID(id))
		}
		dossiers, amounts := row.dossiers[:0], row.amounts[:0]
		row.places = row.places[:0]
		for i, id := range row.dossiers {
			if !seen.Add(ID(id)) {
				continue
			}
			if dossiers = append(dossiers, id); shape != "" {
				amounts, row.places = append(amounts, row.amounts[i]), append(row.places, i)
			}
		}
		if row.dossiers, row.amounts = dossiers, amounts; len(dossiers) > 0 {
			visit(&row)
		}
	}
	return nil
}

func (row *markRow) appendTo(dossiers []ID) []ID {
	for _, id := range row.dossiers {
		dossiers = append(dossiers, ID(id))
	}
	return dossiers
}

func (row *markRow) total() (payments recon.Total) {
	for _, amount := range row.amounts {
		payments.Add(recon.Cents(amount))
	}
	return payments
}

// Bitmap is a set of dossiers, packed since a report meets millions of ids that lie close together.
type Bitmap map[ID]uint64

// Has reports whether the id was added.
func (s Bitmap) Has(id ID) bool { return s[id/64]&(1<<(id%64)) != 0 }

// Remove takes an id out.
func (s Bitmap) Remove(id ID) { s[id/64] &^= 1 << (id % 64) }

// Add reports whether the id is new.
func (s Bitmap) Add(id ID) bool {
	word, bit := s[id/64], uint64(1)<<(id%64)
	if word&bit == 0 {
		s[id/64] = word | bit
	}
	return word&bit == 0
}
