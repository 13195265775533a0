package dossier

import (
	"context"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// Positions estimates each rail's liquidity. Routine payments are counted from their marks. If more than
// mostLoaded other dossiers bear on it, the payments since the closing balances are left out.
func Positions(ctx context.Context, t *pg.Tx, mostLoaded int) ([]recon.Position, error) {
	records, err := RecordDays(ctx, t, recon.Range{})
	if err != nil {
		return nil, err
	}
	var queued recon.Total
	if err := t.Row(ctx, "queued_total", pg.Columns{t.Scope}, pg.Columns{&queued.Count, &queued.Amount}); err != nil {
		return nil, err
	}
	liquidity := t.Rules.Liquidity(records, queued)
	if liquidity.Since() == 0 {
		return liquidity.Positions(true), nil
	}
	if err := t.PlanByIndex(ctx); err != nil {
		return nil, err
	}
	var others []ID
	err = newestMarks(ctx, t, t.Rules, Bitmap{}, "marks_from_day", pg.Columns{t.Scope, pg.Date(liquidity.Since())}, func(row *markRow) {
		if row.routine != (recon.Routine{}) {
			liquidity.AddRoutine(row.routine, row.total())
			return
		}
		others = row.appendTo(others)
	})
	if err != nil || len(others) > mostLoaded {
		return liquidity.Positions(false), err
	}
	err = eachSet(ctx, t, others, func(d *Set) {
		for _, it := range t.Rules.Group(d.Facts) {
			liquidity.Add(it)
		}
	})
	return liquidity.Positions(true), err
}
