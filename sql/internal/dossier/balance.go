package dossier

import (
	"context"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// Transit is what may stand between the network's balance and the books' on some days.
type Transit struct {
	// Dossiers must be loaded and judged.
	Dossiers []ID
	Routines map[recon.Routine]*Alike
}

// Alike are routine payments of one shape.
type Alike struct {
	recon.Total
	// Dossiers are all theirs only while they are few enough to list.
	Dossiers []ID
}

// FindTransit finds the open items, and those whose spans reach into days. It counts routine payments from their
// marks, which it trusts where [NewDocket] would, and keeps the dossiers of up to mostListed of a shape.
func FindTransit(ctx context.Context, t *pg.Tx, judge recon.Judge, days recon.Range, mostListed int) (Transit, error) {
	found := Transit{Routines: map[recon.Routine]*Alike{}}
	judgedUnder, err := t.Setpoint(ctx, JudgedUnder)
	if err != nil {
		return found, err
	}
	placed, sought := Bitmap{}, t.Rules.TransitDays(days)
	args := pg.Columns{t.Scope, pg.Date(sought.From), pg.Date(sought.To), judgedUnder != judge.Version()}
	err = newestMarks(ctx, t, t.Rules, Bitmap{}, "report_marks", args, func(row *markRow) {
		routine, transit := row.routine != (recon.Routine{}), row.routine.InTransit(recon.Total{}).Days
		inTransit := max(transit.From, days.From) <= min(transit.To, days.To)
		switch {
		case days.To < row.span.From:
		case routine && sought.Has(row.span.From) && sought.Has(row.span.To):
			if inTransit {
				found.count(row, mostListed)
			}
		case routine && !inTransit:
			return // a mark outside those sought may have replaced it, and left a finding
		default:
			found.Dossiers = row.appendTo(found.Dossiers)
		}
		for _, id := range row.dossiers {
			placed.Add(ID(id))
		}
	})
	if err != nil {
		return found, err
	}
	found.Dossiers, err = appendFindings(ctx, t, found.Dossiers, placed)
	return found, err
}

func (found Transit) count(row *markRow, mostListed int) {
	if found.Routines[row.routine] == nil {
		found.Routines[row.routine] = &Alike{}
	}
	alike := found.Routines[row.routine]
	if alike.Merge(row.total()); alike.Count <= mostListed {
		alike.Dossiers = row.appendTo(alike.Dossiers)
	}
}
