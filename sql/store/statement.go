package store

import (
	"context"
	"slices"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// Statement stores those of the network's totals that are new or differ from the last for their
// day and rail, and returns how many.
func (im *Import) Statement(ctx context.Context, lines []recon.StatementLine) (int, error) {
	for _, line := range lines {
		im.dates = im.dates.Including(line.Date)
	}
	stored, err := dossier.Statement(ctx, im.w.Tx, im.dates)
	if err != nil {
		return 0, err
	}
	known := map[recon.StatementLine]bool{}
	for _, line := range stored {
		known[line] = true
	}
	fresh := slices.DeleteFunc(slices.Clone(lines), func(line recon.StatementLine) bool { return known[line] })
	im.rows, im.added = im.rows+len(lines), im.added+len(fresh)
	days := pg.ArrayOf(fresh, func(line *recon.StatementLine) recon.Date { return line.Date })
	if err := im.w.OutdateDays(ctx, recon.StatementNews, slices.Values(days)); err != nil {
		return 0, err
	}
	return len(fresh), pg.CopyIn(ctx, im.w.Tx, "copy_statement", fresh, func(line *recon.StatementLine) pg.Columns {
		return append(pg.Columns{int64(im.w.Scope), int64(im.w.Batch)}, dossier.StatementColumns(line)...)
	})
}
