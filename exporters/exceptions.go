package exporters

import (
	"fmt"
	"io"
	"iter"
	"slices"

	"payrecon/exporters/internal/xlsx"
	"payrecon/recon"
)

// WriteExceptions writes a plain list of exceptions as xlsx or CSV. It has a report's columns, less
// the two that mean nothing outside one: new and carried forward. A workbook has the title in its
// properties and on each printed page. After an error, whatever w received is to be thrown away.
func WriteExceptions(w io.Writer, format Format, title string, lines iter.Seq2[recon.Line, error]) error {
	var err error
	switch format {
	case XLSX:
		err = writeExceptionSheets(w, title, visitLines(lines), xlsx.MaxSheetRows)
	case CSV:
		err = writeCSV(w, without(csvColumns, func(c csvColumn) bool { return c.header == "new" || c.header == "carried_forward" }), visitLines(lines))
	default:
		return fmt.Errorf("%q is not a format for a list of exceptions: use xlsx or csv", format)
	}
	if err != nil {
		return fmt.Errorf("write the exceptions as %s: %w", format, err)
	}
	return nil
}

func writeExceptionSheets(w io.Writer, title string, each xlsx.Visitor[recon.Line], sheetRows int) error {
	plain := exceptionList.List
	ofReport := func(c column) bool {
		return c.Header.Text == newColumn.Header.Text || c.Header.Text == carriedColumn.Header.Text
	}
	plain.Printed, plain.Details = without(plain.Printed, ofReport), without(plain.Details, ofReport)
	plain.WhenEmpty = "There are no exceptions in this list."
	return xlsx.Write(w, xlsx.Document{Title: title, Footer: title, SheetRows: sheetRows}, func(b *xlsx.Workbook) error {
		return plain.Write(b, xlsx.Uncounted, each)
	})
}

func without[T any](all []T, drop func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), drop)
}
