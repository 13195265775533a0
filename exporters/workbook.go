package exporters

import (
	"fmt"
	"io"
)

// part is a sheet of a report's workbook, or several, or none if it has nothing to show.
type part func(*workbook, source) error

func pagePart(p page) part { return func(b *workbook, _ source) error { return p.write(b) } }

func writeWorkbook(w io.Writer, src source, sheetRows int) error {
	doc := document{
		title: fmt.Sprintf("%s, %s", reportTitle, src.Range), issued: src.IssuedAt, sheetRows: sheetRows,
		footer: fmt.Sprintf("Routing number %s, %s, version %d", src.Institution.RoutingNumber, src.Range, src.Version),
	}
	if !src.Complete {
		doc.warning = " (incomplete report)"
	}
	restated, err := restatedOpening(src)
	if err != nil {
		return err
	}
	return writeXLSX(w, doc, func(b *workbook) error {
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
