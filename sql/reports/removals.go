package reports

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"

	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// lastSettings gives the newest version, by whose settings the open exceptions were judged, with what has changed since.
func lastSettings(ctx context.Context, t *pg.Tx) (version int, change recon.SettingsChange, err error) {
	text, recorded := []byte("null"), []recon.Setting{}
	err = pg.InTurn(
		func() error {
			return t.Each(ctx, "last_settings", pg.Columns{t.Scope}, pg.Columns{&version, &text}, func() {})
		},
		func() error { return json.Unmarshal(text, &recorded) },
		func() (err error) { change, err = t.Rules.ChangeSince(recorded); return err },
	)
	return version, change, err
}

// removed names the setting behind each of the ended exceptions that facts alone would have left open.
func (l *exceptionLog) removed(ctx context.Context, change recon.SettingsChange, ended []recon.ExceptionID) (map[recon.ExceptionID]string, error) {
	removed := map[recon.ExceptionID]string{}
	if change.None() {
		return removed, nil
	}
	if err := l.PlanByIndex(ctx); err != nil {
		return nil, err
	}
	for chunk := range slices.Chunk(ended, judgedAtOnce) {
		d := dossier.NewSet()
		if _, err := openItems(ctx, l.Tx, d, chunk); err != nil {
			return nil, err
		}
		maps.Copy(removed, change.Removed(l.judge, d.Facts, chunk))
	}
	return removed, l.PlanFreely(ctx)
}

// listRemoved adds the exceptions that settings have removed to the draft.
func (d *Draft) listRemoved(ctx context.Context, earlier earlierReports) error {
	reports := []recon.FactID{earlier.since.lines, earlier.revised.lines, earlier.revised.lines}
	sections := []report.Section{report.SectionExceptions, report.SectionExceptions, report.SectionRemoved}
	newest := d.Version - 1
	oldest := min(cmp.Or(earlier.since.Version, newest), cmp.Or(earlier.revised.Version, newest))
	if earlier.revised.Summary.Removed > 0 {
		oldest = 0
	}
	var r recon.Removal
	return d.t.Each(ctx, "add_removed_lines", pg.Columns{d.t.Scope, d.id, newest, pg.Numbers(reports), pg.Texts(sections), oldest}, pg.Columns{&r.Setting, &r.Count, &r.Amount}, func() {
		d.Removed = append(d.Removed, r)
		d.Summary.Removed += r.Count
		d.Lines[report.SectionRemoved] += r.Count
	})
}
