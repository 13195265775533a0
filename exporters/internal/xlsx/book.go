// Package xlsx draws workbooks: cells, their styles and sizes, pages and streamed lists. It knows
// nothing of what a report holds.
package xlsx

import (
	"errors"
	"io"
	"time"

	"github.com/xuri/excelize/v2"
)

// MaxSheetRows is the most that a sheet holds, with its header.
const MaxSheetRows = excelize.TotalRows

// Document is what all the sheets of a workbook share.
type Document struct {
	Title string
	// Footer and Warning are printed at the foot of each page.
	Footer, Warning string
	Issued          time.Time
	SheetRows       int
}

// Workbook is an xlsx file being written, one sheet after another.
type Workbook struct {
	Document
	file     *excelize.File
	scratch  scratch
	styleIDs map[style]int
	sheets   int
}

// Write has addSheets fill a workbook, and writes it to w.
func Write(w io.Writer, doc Document, addSheets func(*Workbook) error) (err error) {
	dir, err := newScratch()
	if err != nil {
		return err
	}
	b := &Workbook{Document: doc, scratch: dir, styleIDs: map[style]int{}, file: excelize.NewFile(excelize.Options{TmpDir: dir.path()})}
	defer func() { err = errors.Join(err, b.file.Close(), dir.remove()) }()

	if err := addSheets(b); err != nil {
		return err
	}
	properties := excelize.DocProperties{Title: doc.Title, Creator: "payrecon"}
	if !doc.Issued.IsZero() {
		properties.Created = doc.Issued.UTC().Format(time.RFC3339)
		properties.Modified = properties.Created
	}
	if err := b.file.SetDocProps(&properties); err != nil {
		return err
	}
	return archive(w, b.file, dir)
}
