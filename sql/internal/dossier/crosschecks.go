package dossier

import (
	"context"
	"slices"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// Filed is a crosscheck with the dossier of its item. That is [None] for a [recon.RecordKey] whose dossier is not known.
type Filed struct {
	recon.Crosscheck
	Dossier ID
}

func crosscheckColumns(c *recon.Crosscheck) pg.Columns {
	return pg.Columns{
		(*int64)(&c.ID), (*string)(&c.Item), &c.Part, (*string)(&c.Kind), (*pg.Date)(&c.Day), (*string)(&c.Rail),
		(*int64)(&c.Amount), (*int64)(&c.Moved), &c.Reference, &c.Text,
	}
}

// Crosschecks lists those of some kinds that stand, and are dated on some days. A zero range is all days.
func Crosschecks(ctx context.Context, t *pg.Tx, days recon.Range, kinds ...recon.CrosscheckKind) ([]Filed, error) {
	return pg.Rows(ctx, t.DB, func(f *Filed) pg.Columns {
		return append(pg.Columns{(*int64)(&f.Dossier)}, crosscheckColumns(&f.Crosscheck)...)
	}, "standing_crosschecks", t.Scope, pg.Date(days.From), pg.Date(days.To), pg.Texts(kinds))
}

// ReplaceCrosschecks files those of wanted that differ from standing, and withdraws the rest of standing.
func (w *Writer) ReplaceCrosschecks(ctx context.Context, standing, wanted []Filed) error {
	left := make(map[recon.CrosscheckSubject]recon.Crosscheck, len(standing))
	for _, f := range standing {
		f.ID = 0
		left[f.Subject()] = f.Crosscheck
	}
	var changed []Filed
	for _, f := range wanted {
		if f.ID = 0; left[f.Subject()] != f.Crosscheck {
			changed = append(changed, f)
		}
		delete(left, f.Subject())
	}
	for _, f := range standing {
		if _, ended := left[f.Subject()]; ended {
			changed = append(changed, Filed{recon.Crosscheck{Item: f.Item, Part: f.Part, Kind: recon.Withdrawn, Day: f.Day}, f.Dossier})
		}
	}
	for chunk := range slices.Chunk(changed, pg.ChunkSize) {
		if err := w.fileCrosschecks(ctx, chunk); err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer) fileCrosschecks(ctx context.Context, checks []Filed) error {
	// An item that comes back keeps its dossier, and with it what people have decided.
	homes := map[recon.ItemKey]ID{}
	var key recon.ItemKey
	var home ID
	keys := pg.Texts(pg.ArrayOf(checks, func(f *Filed) recon.ItemKey { return f.Item }))
	if err := w.Each(ctx, "crosscheck_homes", pg.Columns{w.Scope, keys}, pg.Columns{&key, &home}, func() { homes[key] = home }); err != nil {
		return err
	}
	var added Addition
	var ids, emptied []ID
	var days recon.Range
	for _, f := range checks {
		if f.Item.OfRecord() {
			f.Dossier = homes[f.Item]
		}
		added.Crosschecks, added.Joins = append(added.Crosschecks, f.Crosscheck), append(added.Joins, [2]ID{f.Dossier, f.Dossier})
		if f.Dossier != None {
			ids = append(ids, f.Dossier)
		}
		if f.Item.OfRecord() && f.Kind == recon.Withdrawn {
			emptied, days = append(emptied, f.Dossier), days.Including(f.Day)
		}
	}
	d, err := Load(ctx, w.Tx, ids)
	if err == nil {
		_, err = w.File(ctx, d, added)
	}
	if err != nil || len(emptied) == 0 {
		return err
	}
	// No item is left to mark them, and a report must still see that their exceptions have ended.
	return w.Exec(ctx, "mark_emptied", w.Scope, pg.Date(days.From), pg.Date(days.To), pg.Numbers(emptied))
}

// CheckedDays lists what came of the records of some days, by date and rail. A zero range is all days.
func CheckedDays(ctx context.Context, t *pg.Tx, days recon.Range) ([]recon.CheckedDay, error) {
	return pg.Rows(ctx, t.DB, func(day *recon.CheckedDay) pg.Columns { return pg.Columns{pg.JSON(day)} },
		"checked_days", t.Scope, pg.Date(days.From), pg.Date(days.To))
}
