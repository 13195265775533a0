package sheet

import (
	"archive/zip"
	"path"
	"slices"

	"payrecon/jobs/internal/wire/xlsx"
)

// isWorkbook also knows xlsb and ods, which are then refused by name.
func isWorkbook(member *zip.File) bool {
	return isAnyOf(member.Name, "xl/workbook.xml", "xl/workbook.bin", "META-INF/manifest.xml")
}

func (o *opener) openWorkbook(archive *zip.Reader, whole part) error {
	sheets, err := xlsx.Open(archive)
	for _, sheet := range sheets {
		p := part{name: whole.name, format: whole.format + "xlsx", hidden: sheet.Hidden()}
		if len(sheets) > 1 {
			p.name = path.Join(whole.name, sheet.Name)
		}
		err := sheet.Read(func(rows *xlsx.Rows) error {
			p.grid = &worksheet{rows: rows}
			return o.visit(p)
		})
		if err != nil && !o.passesOver(err) {
			return p.blame(err)
		}
	}
	return whole.blame(err)
}

// worksheet is the grid of one sheet.
type worksheet struct {
	rows  *xlsx.Rows
	cells []cell
}

// expect has nothing to do: a sheet's cells carry their own positions.
func (*worksheet) expect([]cell) {}

func (w *worksheet) next() (record, error) {
	for {
		row, err := w.rows.Next()
		w.cells = w.cells[:0]
		for _, c := range row.Cells {
			w.cells = append(w.cells, cell{trim(c.Text), c.Kind, c.Merged})
		}
		if err != nil || slices.ContainsFunc(w.cells, cell.isFilled) {
			return record{line: row.Line, cells: w.cells, hidden: row.Hidden}, err
		}
	}
}
