package exporters

import (
	"fmt"
	"io"

	"payrecon/exporters/internal/xlsx"
)

// part is a sheet of a report's workbook, or several, or none if it has nothing to show.
type part func(*xlsx.Workbook, source) error

func pagePart(p xlsx.Page) part { return func(b *xlsx.Workbook, _ source) error { return p.Write(b) } }

func writeWorkbook(w io.Writer, src source, sheetRows int) error {
	doc := xlsx.Document{
		Title: fmt.Sprintf("%s, %s", reportTitle, src.Range), Issued: src.IssuedAt, SheetRows: sheetRows,
		Footer: fmt.Sprintf("Routing number %s, %s, version %d", src.Institution.RoutingNumber, src.Range, src.Version),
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
			pagePart(summaryPage(src.Report, restated)), exceptionList.addTo, waitingList.addTo,
			pagePart(settlementPage(src.Report, restated, sheetRows)), bridgeList.addTo, pagePart(inputsPage(src.Report)),
			explainedList.addTo, removedList.addTo, priorPeriodList.addTo, changeList.addTo, addActions, matchedList.addTo,
		} {
			if err := add(b, src); err != nil {
				return err
			}
		}
		return nil
	})
}
