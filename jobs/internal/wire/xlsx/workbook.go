// Package xlsx streams the cells of a workbook in bounded memory. It stands in for excelize, whose
// row stream cannot tell a number cell from a text cell, on which an account's zeros depend.
package xlsx

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"strings"
)

// Past these a workbook is refused.
const (
	MaxRows     = 50_000_000
	MaxColumns  = 1000
	MaxRowBytes = 64 << 10
	// MaxHeldBytes bounds the shared text, which cannot stream.
	MaxHeldBytes = 128 << 20
	// maxIndexBytes bounds the list of sheets, and the styles.
	maxIndexBytes = 32 << 20
	maxMerges     = 1_000_000
)

// workbook is what the sheets of a file share.
type workbook struct {
	archive fs.FS
	// strings has the shared strings end to end, and stringEnds a 0 and then where each of them stops.
	strings    string
	stringEnds []uint32
	// dateStyles says of each cell style whether it shows a number as a date.
	dateStyles []bool
	from1904   bool
}

// Sheet is one of a workbook's sheets.
type Sheet struct {
	Name     string `xml:"name,attr"`
	State    string `xml:"state,attr"`
	Relation string `xml:"id,attr"`
	path     string
	book     *workbook
}

const workbookPath = "xl/workbook.xml"

// Open reads what the sheets of a workbook share, and lists them.
func Open(archive fs.FS) ([]Sheet, error) {
	if _, err := fs.Stat(archive, workbookPath); err != nil {
		return nil, errors.New("this kind of workbook is not read: save it as xlsx or CSV")
	}
	sheets, err := (&workbook{archive: archive, stringEnds: []uint32{0}}).load()
	if err != nil {
		return nil, damagedWorkbook(err)
	}
	return sheets, nil
}

// Hidden reports whether a spreadsheet keeps the sheet out of sight.
func (s Sheet) Hidden() bool { return s.State != "" && s.State != "visible" }

// Read gives visit the sheet's rows, which last until it returns.
func (s Sheet) Read(visit func(*Rows) error) error {
	rows := &Rows{book: s.book}
	err := s.book.read(s.path, func(content io.Reader) (err error) {
		rows.merges, err = readMerges(content)
		return err
	})
	if err != nil {
		return damagedWorkbook(err)
	}
	return s.book.read(s.path, func(content io.Reader) error {
		rows.xml = newElements(content)
		return visit(rows)
	})
}

func (b *workbook) read(name string, read func(io.Reader) error) error {
	file, err := b.archive.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	return read(file)
}

func damagedWorkbook(err error) error {
	return fmt.Errorf("the workbook cannot be read, so save it again or as CSV: %w", err)
}

// load reads everything but the sheets, and lists those.
func (b *workbook) load() ([]Sheet, error) {
	var index struct {
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []Sheet `xml:"sheets>sheet"`
	}
	var relations struct {
		List []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:"Type,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	if err := errors.Join(b.decode(workbookPath, &index), b.decode("xl/_rels/workbook.xml.rels", &relations)); err != nil {
		return nil, err
	}
	b.from1904 = index.Properties.From1904
	// Each part is read once, so that the limit on unzipped size also bounds the work.
	paths, seen := map[string]string{}, map[string]bool{}
	for _, relation := range relations.List {
		target, absolute := strings.CutPrefix(relation.Target, "/")
		if !absolute {
			target = path.Join("xl", target)
		}
		if seen[target] {
			continue
		}
		paths[relation.ID], seen[target] = target, true
		var err error
		switch path.Base(relation.Type) {
		case "sharedStrings":
			err = b.read(target, b.loadStrings)
		case "styles":
			err = b.loadStyles(target)
		}
		if err != nil {
			return nil, err
		}
	}
	for i, entry := range index.Sheets {
		index.Sheets[i].path, index.Sheets[i].book = paths[entry.Relation], b
		delete(paths, entry.Relation)
	}
	return index.Sheets, nil
}

// decode reads one of the small parts whole.
func (b *workbook) decode(name string, into any) error {
	return b.read(name, func(file io.Reader) error { return xml.NewDecoder(io.LimitReader(file, maxIndexBytes)).Decode(into) })
}

func (b *workbook) loadStrings(file io.Reader) error {
	var all strings.Builder
	b.stringEnds = b.stringEnds[:1]
	for items := newElements(file); ; {
		var item richText
		if err := items.next("si", &item); errors.Is(err, io.EOF) {
			b.strings = all.String()
			return nil
		} else if err != nil {
			return err
		}
		all.WriteString(item.String())
		b.stringEnds = append(b.stringEnds, uint32(all.Len()))
		if all.Len()+4*len(b.stringEnds) > MaxHeldBytes {
			return fmt.Errorf("its text is over the limit of %d MiB", MaxHeldBytes>>20)
		}
	}
}

func (b *workbook) loadStyles(name string) error {
	type format struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Custom []format `xml:"numFmts>numFmt"`
		Cells  []format `xml:"cellXfs>xf"`
	}
	if err := b.decode(name, &styles); err != nil {
		return err
	}
	custom := map[int]bool{}
	for _, f := range styles.Custom {
		custom[f.ID] = strings.ContainsAny(formatLiteral.ReplaceAllString(f.Code, ""), "yYmMdDhH")
	}
	for _, f := range styles.Cells {
		isDate, isCustom := custom[f.ID]
		builtInDate := 14 <= f.ID && f.ID <= 22 || 45 <= f.ID && f.ID <= 47
		b.dateStyles = append(b.dateStyles, isDate || !isCustom && builtInDate)
	}
	return nil
}

// formatLiteral matches a format's literals, colours and currencies, whose letters are not a date's.
var formatLiteral = regexp.MustCompile(`"[^"]*"?|\[[^\]]*\]?|[\\_*].?`)
