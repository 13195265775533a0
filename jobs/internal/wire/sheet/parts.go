package sheet

import (
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// part is one text file or one sheet.
type part struct {
	// name is empty for a file's only part.
	name   string
	format string
	// delimiter is 0 for a sheet.
	delimiter byte
	hidden    bool
	grid      grid
}

// blame puts the part's name before an error.
func (p part) blame(err error) error {
	if err == nil || p.name == "" {
		return err
	}
	return fmt.Errorf("%s: %w", p.name, err)
}

// opener takes a file apart, and visits each part in turn.
type opener struct {
	options Options
	section string
	// score rates cells as a header.
	score func([]cell) int
	visit func(part) error
	// persists makes it go on to the next part when one cannot be opened.
	persists bool
	// unzipped adds up the sizes of all the archives opened so far.
	unzipped uint64
}

const zipMagic = "PK\x03\x04"

func (o *opener) open(file *io.SectionReader) error {
	content := bufio.NewReaderSize(file, maxLineBytes)
	if !startsWith(content, zipMagic) && !startsWith(content, "PK\x05\x06") {
		return o.openText(content, part{})
	}
	archive, err := o.unzip(file, file.Size())
	if err != nil {
		return err
	}
	if slices.ContainsFunc(archive.File, isWorkbook) {
		return o.openWorkbook(archive, part{})
	}
	members := slices.DeleteFunc(slices.Clone(archive.File), isClutter)
	for _, member := range members {
		p := part{format: "zipped "}
		if len(members) > 1 {
			p.name = strings.ToValidUTF8(member.Name, "?")
		}
		if err := o.openMember(member, p); err != nil && !o.passesOver(err) {
			return err
		}
	}
	return nil
}

func (o *opener) passesOver(err error) bool { return o.persists && !errors.Is(err, errStopped) }

func startsWith(content *bufio.Reader, magic string) bool {
	start, _ := content.Peek(len(magic)) // A failure to read comes up again with the next read.
	return string(start) == magic
}

// unzip can trust the sizes that an archive declares: archive/zip fails a member that exceeds its own.
func (o *opener) unzip(content io.ReaderAt, size int64) (*zip.Reader, error) {
	archive, err := zip.NewReader(content, size)
	if err != nil {
		return nil, fmt.Errorf("the zip or xlsx file is damaged or cut off, so copy it again: %w", err)
	}
	if len(archive.File) > maxZipEntries {
		return nil, fmt.Errorf("the zip holds %d files: the limit is %d", len(archive.File), maxZipEntries)
	}
	for _, member := range archive.File {
		const encrypted = 1
		if member.Flags&encrypted != 0 {
			return nil, errors.New("the zip has a password: unzip it first")
		}
		if o.unzipped += min(member.UncompressedSize64, maxUnzippedBytes+1); o.unzipped > maxUnzippedBytes {
			return nil, fmt.Errorf("the file unzips to more than the limit of %d GiB: split it", maxUnzippedBytes>>30)
		}
	}
	return archive, nil
}

// isClutter recognises folders, and what macOS and Windows add to an archive.
func isClutter(member *zip.File) bool {
	name := path.Base(member.Name)
	return member.FileInfo().IsDir() || strings.HasPrefix(name, "._") || strings.HasPrefix(name, "~$") ||
		isAnyOf(name, ".DS_Store", "Thumbs.db")
}

func (o *opener) openMember(member *zip.File, p part) error {
	file, err := member.Open()
	if err != nil {
		return p.blame(fmt.Errorf("cannot unzip: %w", err))
	}
	defer file.Close()
	content := bufio.NewReader(file)
	if !startsWith(content, zipMagic) {
		return o.openText(content, p)
	}
	if member.UncompressedSize64 > maxHeldBytes {
		return p.blame(fmt.Errorf("a workbook inside a zip is limited to %d MiB: unzip it first", maxHeldBytes>>20))
	}
	held, err := io.ReadAll(content)
	if err != nil {
		return p.blame(fmt.Errorf("cannot unzip: %w", err))
	}
	archive, err := o.unzip(bytes.NewReader(held), int64(len(held)))
	if err != nil {
		return p.blame(err)
	}
	if !slices.ContainsFunc(archive.File, isWorkbook) {
		return p.blame(errors.New("a zip inside a zip is not read: unzip the outer one first"))
	}
	return o.openWorkbook(archive, p)
}

// otherFormats are the files that get taken for a table, by their first bytes.
var otherFormats = []struct{ magic, advice string }{
	{"\xd0\xcf\x11\xe0", "an old .xls workbook, or one with a password: save it as xlsx or CSV, with no password"},
	{"\x1f\x8b", "a gzip file: unpack it first"},
	{"%PDF-", "a PDF: export the table as CSV or xlsx"},
}

// otherTexts are those that are text, by how it starts. The first that matches counts.
var otherTexts = []struct {
	start  *regexp.Regexp
	advice string
}{
	{regexp.MustCompile(`(?s)^\s*(01,[^,\n]*,[^,\n]*,\d{6},|<.*\bcamt\.05)`), "camt or BAI2, which only `statement import` reads, and only unzipped"},
	{
		regexp.MustCompile(`(?i)^\s*(<[?!]|<(html|head|body|meta|style|table|div|workbook)\b|<[^>]*\sxmlns\b|MIME-Version:)`),
		"a web page or XML, whatever its name says: open it in a spreadsheet, and save it as CSV or xlsx",
	},
}

func (o *opener) openText(content *bufio.Reader, p part) error {
	for _, format := range otherFormats {
		if startsWith(content, format.magic) {
			return p.blame(errors.New("this is " + format.advice))
		}
	}
	undecodable := fmt.Sprintf(`holds bytes that are not %s text: set %s.encoding to the file's own, such as "windows-1252" or "utf-16le"`,
		o.options.encodingName(), o.section)
	decoded := bufio.NewReader(transform.NewReader(content, unicode.BOMOverride(o.options.decoder())))
	start, _ := decoded.Peek(decoded.Size()) // A failure to read comes up again with the next read.
	for _, format := range otherTexts {
		if format.start.Match(start) {
			return p.blame(errors.New("this is " + format.advice))
		}
	}
	text, err := newDelimited(decoded, undecodable, o.score)
	if err != nil {
		return p.blame(err)
	}
	p.format, p.delimiter, p.grid = fmt.Sprintf("%stext, delimited by %q", p.format, text.delimiter), text.delimiter, text
	return p.blame(o.visit(p))
}
