package exporters

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/xuri/excelize/v2"
)

// maxSheetRows is the most that a sheet holds, with its header.
const maxSheetRows = excelize.TotalRows

// document is what all the sheets of a workbook share.
type document struct {
	title string
	// footer and warning are printed at the foot of each page.
	footer, warning string
	issued          time.Time
	sheetRows       int
}

// workbook is an xlsx file being written, one sheet after another.
type workbook struct {
	document
	file     *excelize.File
	scratch  scratch
	styleIDs map[style]int
	sheets   int
}

func writeXLSX(w io.Writer, doc document, addSheets func(*workbook) error) (err error) {
	dir, err := newScratch()
	if err != nil {
		return err
	}
	b := &workbook{document: doc, scratch: dir, styleIDs: map[style]int{}, file: excelize.NewFile(excelize.Options{TmpDir: dir.path()})}
	defer func() { err = errors.Join(err, b.file.Close(), dir.remove()) }()

	if err := addSheets(b); err != nil {
		return err
	}
	properties := excelize.DocProperties{Title: doc.title, Creator: "payrecon"}
	if !doc.issued.IsZero() {
		properties.Created = doc.issued.UTC().Format(time.RFC3339)
		properties.Modified = properties.Created
	}
	if err := b.file.SetDocProps(&properties); err != nil {
		return err
	}
	return archive(w, b.file, dir)
}

// part is a sheet of a report's workbook, or several, or none if it has nothing to show.
type part interface {
	addTo(*workbook, source) error
}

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
		for _, p := range []part{
			summaryPage(src.Report, restated), exceptionList, waitingList,
			settlementPage(src.Report, restated, sheetRows), bridgeList, inputsPage(src.Report),
			explainedList, removedList, priorPeriodList, changeList, actionList{}, matchedList,
		} {
			if err := p.addTo(b, src); err != nil {
				return err
			}
		}
		return nil
	})
}
