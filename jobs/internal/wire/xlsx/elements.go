package xlsx

import (
	"encoding/xml"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
)

// elements walks a large part of a workbook in bounded memory.
type elements struct {
	decoder *xml.Decoder
	// source is topped up for each element, since the decoder holds one of any size.
	source *io.LimitedReader
}

func newElements(r io.Reader) elements {
	source := &io.LimitedReader{R: r}
	return elements{xml.NewDecoder(source), source}
}

// next decodes the next element with the name. It returns io.EOF where the rows or the document end.
func (e elements) next(name string, into any) (err error) {
	const roomForMarkup = 16
	for e.source.N = roomForMarkup * MaxRowBytes; err == nil; {
		var token xml.Token
		token, err = e.decoder.Token()
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == name {
			err = e.decoder.DecodeElement(into, &start)
			break
		} else if end, ok := token.(xml.EndElement); ok && end.Name.Local == "sheetData" {
			return io.EOF
		}
	}
	if e.source.N == 0 {
		return fmt.Errorf("a row is longer than the limit of %d KiB", MaxRowBytes>>10)
	}
	return err
}

// richText is plain, or in runs that each have their own font.
type richText struct {
	Plain []string `xml:"t"`
	Runs  []string `xml:"r>t"`
}

func (t richText) String() string { return unescape(strings.Join(append(t.Plain, t.Runs...), "")) }

var escapedCharacter = regexp.MustCompile(`_x[[:xdigit:]]{4}_`)

// unescape restores the characters that a workbook writes as _x000D_.
func unescape(text string) string {
	return escapedCharacter.ReplaceAllStringFunc(text, func(escape string) string {
		code, _ := strconv.ParseUint(escape[2:6], 16, 16) // four hex digits
		return string(rune(code))
	})
}
