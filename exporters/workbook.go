package exporters

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/xuri/excelize/v2"

	"payrecon/recon"
)

// maxSheetRows is the most that a sheet holds, with its header.
const maxSheetRows = excelize.TotalRows

// workbook is an xlsx file being written, one sheet after another.
type workbook struct {
	source
	file      *excelize.File
	styleIDs  map[style]int
	sheetRows int
	sheets    int
}

func writeWorkbook(w io.Writer, src source, sheetRows int) (err error) {
	// Large sheets wait on disk. They hold customers' data, so they get a private folder.
	dir, err := os.MkdirTemp("", "payrecon-xlsx-")
	if err != nil {
		return err
	}
	b := &workbook{
		source: src, sheetRows: sheetRows, styleIDs: map[style]int{},
		file: excelize.NewFile(excelize.Options{TmpDir: dir}),
	}
	defer func() { err = errors.Join(err, b.file.Close(), os.RemoveAll(dir)) }()

	if err := b.addSheets(); err != nil {
		return err
	}
	issued := b.IssuedAt.UTC().Format(time.RFC3339)
	properties := excelize.DocProperties{Title: fmt.Sprintf("%s, %s", reportTitle, b.Range), Creator: "payrecon", Created: issued, Modified: issued}
	if err := b.file.SetDocProps(&properties); err != nil {
		return err
	}
	return archive(w, b.file, dir)
}

func (b *workbook) addSheets() error {
	sheets := []interface{ addTo(*workbook) error }{
		summaryPage(b.Report),
		exceptionList,
		waitingList,
		settlementPage(b.Report, bridgeList.parts(b)),
		bridgeList,
		inputsPage(b.Report),
	}
	if b.has(recon.SectionMatched) {
		sheets = append(sheets, matchedList)
	}
	for _, sheet := range sheets {
		if err := sheet.addTo(b); err != nil {
			return err
		}
	}
	return nil
}
