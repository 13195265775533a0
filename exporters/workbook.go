package exporters

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"slices"

	"payrecon/exporters/internal/xlsx"
	"payrecon/recon"
)

// part is a sheet of a report's workbook, or several, or none if it has nothing to show.
type part func(*xlsx.Workbook, source) error

func pagePart(p xlsx.Page) part { return func(b *xlsx.Workbook, _ source) error { return p.Write(b) } }

func writeWorkbook(w io.Writer, src source, sheetRows int) error {
	doc := xlsx.Document{
		Title: title(src.Report, reportTitle), Issued: src.IssuedAt, SheetRows: sheetRows,
		Footer: fmt.Sprintf("Routing number %s, %s, %s", src.Institution.RoutingNumber, src.Range, src.Edition()),
	}
	if !src.Complete {
		doc.Warning = " (incomplete report)"
	}
	restated, err := restatedOpening(src)
	if err != nil {
		return err
	}
	return xlsx.Write(w, doc, func(b *xlsx.Workbook) error {
		for _, add := range []part{
			pagePart(summaryPage(src.Report, restated)), addBalance, exceptionList.addTo, waitingList.addTo,
			pagePart(settlementPage(src.Report, restated, sheetRows)), bridgeList.addTo, addBalanceItems, pagePart(inputsPage(src.Report)),
			explainedList.addTo, correctedList.addTo, removedList.addTo, priorPeriodList.addTo, changeList.addTo, returnList.addTo, addActions, matchedList.addTo,
		} {
			if err := add(b, src); err != nil {
				return err
			}
		}
		return nil
	})
}

// WriteExceptions writes a plain list of exceptions as xlsx or CSV. It has a report's columns, less
// the two that mean nothing outside one, new and carried forward, and each line's status. A workbook has
// the title in its properties and on each printed page. After an error, whatever w received is to be thrown away.
func WriteExceptions(w io.Writer, format Format, title string, lines iter.Seq2[recon.Line, error]) error {
	var err error
	switch format {
	case XLSX:
		err = writeExceptionSheets(w, title, visitLines(lines), xlsx.MaxSheetRows)
	case CSV:
		columns := without(csvColumns, func(c csvColumn) bool { return c.header == "new" || c.header == "carried_forward" })
		err = writeCSV(w, append(columns, csvColumn{"status", func(l *recon.Line) string { return string(statusOf(l)) }}), visitLines(lines))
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
	plain.Printed = slices.Insert(plain.Printed, 2, wordsColumn("Status", func(l *recon.Line) xlsx.Cell { return capitalized(statusOf(l)) }))
	plain.WhenEmpty = "There are no exceptions in this list."
	return xlsx.Write(w, xlsx.Document{Title: title, Footer: title, SheetRows: sheetRows}, func(b *xlsx.Workbook) error {
		return plain.Write(b, xlsx.Uncounted, each)
	})
}

func statusOf(l *recon.Line) recon.ExceptionStatus { return cmp.Or(l.Resolved, recon.StatusOpen) }

func without[T any](all []T, drop func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), drop)
}
