package exporters

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"payrecon/exporters/internal/xlsx"

	"github.com/xuri/excelize/v2"
)

// readBack is a written workbook, opened again.
type readBack struct {
	*excelize.File
	t *testing.T
}

var raw = excelize.Options{RawCellValue: true}

// must is for reading a workbook back, where an error can only be a mistake in the test.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (r issued) workbook(t *testing.T) readBack { return openWorkbook(t, r.as(t, XLSX)) }

func openWorkbook(t *testing.T, content []byte) readBack {
	t.Helper()
	file, err := excelize.OpenReader(bytes.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	return readBack{file, t}
}

// shown gives a sheet's rows as a reader sees them.
func (b readBack) shown(sheet string) [][]string {
	rows := must(b.GetRows(sheet))
	for _, r := range rows {
		for i := range r {
			r[i] = strings.TrimSpace(r[i])
		}
	}
	return rows
}

// wantRun checks that some row of the sheet shows these values next to each other.
func (b readBack) wantRun(sheet string, values ...string) {
	b.t.Helper()
	rows := b.shown(sheet)
	for _, r := range rows {
		for i := range len(r) - len(values) + 1 {
			if slices.Equal(r[i:i+len(values)], values) {
				return
			}
		}
	}
	b.t.Errorf("%s has no %q in:\n%q", sheet, values, rows)
}

// under names the cell of the first exception that has this header.
func (b readBack) under(header string) string {
	return xlsx.At(1+slices.Index(b.shown("Exceptions")[0], header), 2).String()
}

func (b readBack) isText(sheet, cell string) bool {
	return must(b.GetCellType(sheet, cell)) == excelize.CellTypeInlineString && must(b.GetCellFormula(sheet, cell)) == ""
}

func (b readBack) isNumber(sheet, cell string) bool {
	return must(b.GetCellType(sheet, cell)) == excelize.CellTypeUnset && must(b.GetCellValue(sheet, cell, raw)) != ""
}

// wantFormulasTrue works every formula out again and compares it with its cached value.
func (b readBack) wantFormulasTrue(sheet string, want int) {
	b.t.Helper()
	found := 0
	for y, r := range b.shown(sheet) {
		for x, cached := range r {
			cell := xlsx.At(x+1, y+1).String()
			formula := must(b.GetCellFormula(sheet, cell))
			if formula == "" {
				continue
			}
			found++
			if got := strings.TrimSpace(must(b.CalcCellValue(sheet, cell))); got != cached || !b.isNumber(sheet, cell) {
				b.t.Errorf("%s!%s: %s gives %s, but %q is cached", sheet, cell, formula, got, cached)
			}
		}
	}
	if found != want {
		b.t.Errorf("%s has %d formulas, want %d", sheet, found, want)
	}
}

func (b readBack) definedName(sheet, name string) string {
	for _, defined := range b.GetDefinedName() {
		if defined.Scope == sheet && defined.Name == name {
			return defined.RefersTo
		}
	}
	return ""
}
