package xlsx

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
)

var errValueTooLong = fmt.Errorf("a value is longer than the limit of %d KiB", MaxRowBytes>>10)

// xmlStream walks a large part of a workbook in bounded memory.
type xmlStream struct {
	decoder *xml.Decoder
	// source is topped up before each token, since the decoder holds a token of any size.
	source *io.LimitedReader
	depth  int
}

func newXMLStream(r io.Reader) *xmlStream {
	source := &io.LimitedReader{R: r}
	return &xmlStream{decoder: xml.NewDecoder(source), source: source}
}

// token returns io.EOF only where the document is whole.
func (s *xmlStream) token() (xml.Token, error) {
	const roomForEscapes = 16
	s.source.N = roomForEscapes * MaxRowBytes
	token, err := s.decoder.RawToken()
	switch token.(type) {
	case xml.StartElement:
		s.depth++
	case xml.EndElement:
		s.depth--
	}
	switch {
	case s.source.N == 0:
		return nil, errValueTooLong
	case errors.Is(err, io.EOF) && s.depth != 0:
		return nil, io.ErrUnexpectedEOF
	}
	return token, err
}

// seek moves past the start of the next element with the name.
func (s *xmlStream) seek(name string) (xml.StartElement, error) {
	start, _, err := s.child(name, "")
	return start, err
}

// child is seek within the open element parent. It finds nothing once that has ended.
func (s *xmlStream) child(name, parent string) (start xml.StartElement, found bool, err error) {
	for {
		token, err := s.token()
		if err != nil {
			return start, false, err
		}
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == name {
			return start, true, nil
		}
		if end, ok := token.(xml.EndElement); ok && end.Name.Local == parent {
			return start, false, nil
		}
	}
}

// contents says which elements a cell had.
type contents struct{ formula, value bool }

// readValue collects the value or the runs of text up to the end of the open element parent.
func (s *xmlStream) readValue(parent string, into *bytes.Buffer) (contents, error) {
	into.Reset()
	var held contents
	var inText, inPhonetics bool
	for {
		token, err := s.token()
		if err != nil {
			return held, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			name := token.Name.Local
			inPhonetics = inPhonetics || name == "rPh"
			inText = name == "v" || name == "t" && !inPhonetics
			held = contents{formula: held.formula || name == "f", value: held.value || inText}
		case xml.CharData:
			if inText {
				into.Write(token)
			}
			if into.Len() > MaxRowBytes {
				return held, errValueTooLong
			}
		case xml.EndElement:
			if token.Name.Local == parent {
				return held, nil
			}
			inText, inPhonetics = false, inPhonetics && token.Name.Local != "rPh"
		}
	}
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

var escapedCharacter = regexp.MustCompile(`_x[[:xdigit:]]{4}_`)

// unescape restores the characters that a workbook writes as _x000D_.
func unescape(text string) string {
	return escapedCharacter.ReplaceAllStringFunc(text, func(escape string) string {
		code, _ := strconv.ParseUint(escape[2:6], 16, 16) // four hex digits
		return string(rune(code))
	})
}
