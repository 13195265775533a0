package dossier

import (
	"context"
	"slices"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// linkedUnder is the revision of the links under which the stored facts are indexed.
const linkedUnder pg.Setpoint = "links_revision"

// IsIndexed is false while the stored facts cannot be found by today's links.
func IsIndexed(ctx context.Context, t *pg.Tx) (bool, error) {
	revision, err := t.Setpoint(ctx, linkedUnder)
	return revision == recon.LinksRevision, err
}

// Relink is [Writer.Refold] that also follows the links of all that is stored again. It tells the share that it has done.
func (w *Writer) Relink(ctx context.Context, all []ID, progress func(float64)) error {
	done := 0
	for chunk := range slices.Chunk(all, pg.ChunkSize) {
		d, err := Load(ctx, w.Tx, chunk)
		if err == nil {
			_, err = w.File(ctx, d, Addition{relink: true})
		}
		if err != nil {
			return err
		}
		done += len(chunk)
		progress(float64(done) / float64(len(all)))
	}
	return pg.InTurn(func() error { return w.recountCommon(ctx) }, func() error { return w.SetSetpoint(ctx, linkedUnder, recon.LinksRevision) })
}

// loadInherited tells d which of some decisions are an earlier release's explanations.
func loadInherited(ctx context.Context, t *pg.Tx, d *Set, decisions []recon.Decision) error {
	if len(decisions) == 0 {
		return nil
	}
	if d.Inherited == nil {
		d.Inherited = map[recon.FactID]bool{}
	}
	var id recon.FactID
	var untouched bool
	ids := pg.Numbers(pg.ArrayOf(decisions, func(d *recon.Decision) recon.FactID { return d.ID }))
	return t.Each(ctx, "inherited_explanations", pg.Columns{ids, d.asOf}, pg.Columns{&id, &untouched}, func() { d.Inherited[id] = untouched })
}

// ReadUnder is the version of the settings by which the stored facts were last read.
const ReadUnder pg.Setpoint = "reading_version"
