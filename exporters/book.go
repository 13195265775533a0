package exporters

import (
	"errors"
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
