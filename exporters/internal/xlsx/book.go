// Package xlsx draws workbooks: cells, their styles and sizes, pages and streamed lists. It knows
// nothing of what a report holds.
package xlsx

import (
	"archive/zip"
	"errors"
	"io"
	"os"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/klauspost/compress/flate"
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

// archive writes the finished file to w. Left to itself, excelize builds the whole zip in
// memory, with the sheets in a random order. So it is given a zip on disk to fill, whose
// entries are then copied to w by name, still compressed.
func archive(w io.Writer, file *excelize.File, dir scratch) error {
	spool, err := os.CreateTemp(dir.path(), "zip-")
	if err != nil {
		return err
	}
	defer spool.Close()
	if err := dir.unname(); err != nil {
		return err
	}

	// A chart makes excelize list the image types, in a random order too.
	if types := file.ContentTypes; types != nil {
		sort.Slice(types.Defaults, func(i, j int) bool { return types.Defaults[i].Extension < types.Defaults[j].Extension })
	}
	file.SetZipWriter(func(io.Writer) excelize.ZipWriter {
		unsorted := zip.NewWriter(spool)
		unsorted.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
			return flate.NewWriter(w, flate.BestSpeed)
		})
		return unsorted
	})
	if err := file.Write(io.Discard); err != nil {
		return err
	}
	size, err := spool.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	return copySorted(w, spool, size)
}

func copySorted(w io.Writer, unsorted io.ReaderAt, size int64) error {
	in, err := zip.NewReader(unsorted, size)
	if err != nil {
		return err
	}
	byName := func(a, b *zip.File) int { return strings.Compare(a.Name, b.Name) }
	out := zip.NewWriter(w)
	for _, entry := range slices.SortedFunc(slices.Values(in.File), byName) {
		if err := out.Copy(entry); err != nil {
			return err
		}
	}
	return out.Close()
}
