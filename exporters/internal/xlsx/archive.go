package xlsx

import (
	"archive/zip"
	"compress/flate"
	"io"
	"os"
	"slices"
	"sort"
	"strings"

	"github.com/xuri/excelize/v2"
)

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
