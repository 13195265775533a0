package store

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/lib/pq"

	"payrecon/recon"
)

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
}

// mark records that the items' dossiers have changed, in one row for all that are alike.
func (w *writer) mark(ctx context.Context, d *dossiers, items []*recon.Item) error {
	keys := make(map[dossierID]markKey, len(items))
	for _, it := range items {
		dossier, span := d.home[it.Anchor], w.rules.Span(it)
		if known, shared := keys[dossier]; shared {
			keys[dossier] = markKey{span: known.span.Including(span.From).Including(span.To)}
		} else {
			keys[dossier] = markKey{span, w.rules.Routine(it)}
		}
	}
	rows := map[markKey]*markRow{}
	listed := dossierSet{}
	for _, it := range items {
		dossier := d.home[it.Anchor]
		key := keys[dossier]
		if !listed.add(dossier) {
			continue
		}
		if rows[key] == nil {
			rows[key] = &markRow{markKey: key, amounts: pq.Int64Array{}, merged: pq.Int64Array{}}
		}
		row := rows[key]
		if row.dossiers = append(row.dossiers, int64(dossier)); key.routine != (recon.Routine{}) {
			row.amounts = append(row.amounts, int64(it.Amount()))
		}
	}
	for merged, survivor := range d.merged {
		if row := rows[keys[survivor]]; row != nil {
			row.merged = append(row.merged, int64(merged))
		}
	}
	version := w.rules.MatchVersion()
	return copyIn(ctx, w.tx, "copy_marks", slices.Collect(maps.Values(rows)), func(row **markRow) columns {
		r, shape := *row, []byte(nil)
		if len(r.amounts) > 0 {
			shape, _ = json.Marshal(r.routine) // it holds nothing that can fail to encode
		}
		return columns{int64(w.scope), date(r.span.From), date(r.span.To), r.dossiers, r.merged, string(shape), version, r.amounts}
	})
}

// docket is what a report has to do.
type docket struct {
	// dossiers must be loaded and judged.
	dossiers []dossierID
	// routines are the payments that need only be counted, and counted are their dossiers.
	routines map[recon.Routine]recon.Total
	counted  dossierSet
}

// docket finds the items that bear on days, every finding and every dossier marked since the last
// report: all of them, if the judge's version has changed. Only a dossier's newest mark counts. A
// routine one stands in for its facts where its span lies wholly inside the days or wholly outside.
//
// A newer mark is never missed for lying outside the days: it keeps the date of an event, a send or
// a posting of the older one, since facts stay. A retraction marks again whatever it takes from.
func (t *tx) docket(ctx context.Context, days recon.Range, useRoutines bool) (docket, error) {
	todo := docket{routines: map[recon.Routine]recon.Total{}, counted: dossierSet{}}
	current := t.rules.MatchVersion()
	judge, err := t.judge(ctx, time.Time{})
	if err != nil {
		return todo, err
	}
	judgedUnder, err := t.setpoint(ctx, matchVersion)
	if err != nil {
		return todo, err
	}
	seen := dossierSet{}
	var row markRow
	var shape, version string
	into := columns{(*date)(&row.span.From), (*date)(&row.span.To), &row.dossiers, &row.merged, &shape, &version, &row.amounts}
	for err := range t.scan(ctx, "report_marks", columns{t.scope, date(days.From), date(days.To), judgedUnder != judge.Version()}, into) {
		inside, outside := days.Has(row.span.From) && days.Has(row.span.To), row.span.To < days.From || days.To < row.span.From
		routine := shape != "" && version == current && (outside || inside && useRoutines)
		if err == nil && routine {
			err = json.Unmarshal([]byte(shape), &row.routine)
		}
		if err != nil {
			return todo, err
		}
		for _, id := range row.merged {
			seen.add(dossierID(id))
		}
		var payments recon.Total
		for i, id := range row.dossiers {
			switch id := dossierID(id); {
			case !seen.add(id):
			case !routine:
				todo.dossiers = append(todo.dossiers, id)
			case inside:
				payments.Add(recon.Cents(row.amounts[i]))
				todo.counted.add(id)
			}
		}
		if sum := todo.routines[row.routine]; payments.Count > 0 {
			todo.routines[row.routine] = recon.Total{Count: sum.Count + payments.Count, Amount: sum.Amount + payments.Amount}
		}
	}
	var id dossierID
	err = t.each(ctx, "finding_dossiers", columns{t.scope}, columns{(*int64)(&id)}, func() {
		if seen.add(id) {
			todo.dossiers = append(todo.dossiers, id)
		}
	})
	return todo, err
}

// dossierSet is a bitmap, since a report meets millions of ids that lie close together.
type dossierSet map[dossierID]uint64

func (s dossierSet) has(id dossierID) bool { return s[id/64]&(1<<(id%64)) != 0 }

// add reports whether the id is new.
func (s dossierSet) add(id dossierID) bool {
	word, bit := s[id/64], uint64(1)<<(id%64)
	if word&bit == 0 {
		s[id/64] = word | bit
	}
	return word&bit == 0
}
