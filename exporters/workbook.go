package exporters

import (
	"io"

	"github.com/xuri/excelize/v2"
)

const maxSheetRows = excelize.TotalRows

func writeWorkbook(w io.Writer, src source, _ int) error {
	file := excelize.NewFile()
	defer file.Close()
	if err := file.SetCellStr("Sheet1", "A1", src.Range.String()); err != nil {
		return err
	}
	return file.Write(w)
}
