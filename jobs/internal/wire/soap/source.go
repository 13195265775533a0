package soap

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var (
	errNotXML  = errors.New("this is not XML")
	errTooLong = fmt.Errorf("a tag or its text is over the limit of %d MiB", maxTokenBytes>>20)
)

// source feeds one decoder after another, each with exactly the bytes of its own document.
type source struct {
	in *bufio.Reader
	// allowance is how much more the current token may take: encoding/xml would buffer any amount.
	allowance int
	unmarked  fallback
}

// fallback passes bytes through, and notes that it was asked to: there was no byte-order mark.
type fallback struct {
	transform.NopResetter
	used bool
}

func (f *fallback) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	f.used = true
	return transform.Nop.Transform(dst, src, atEOF)
}

func newSource(r io.Reader) *source {
	s := new(source)
	s.in = bufio.NewReader(transform.NewReader(r, unicode.BOMOverride(&s.unmarked)))
	return s
}

func (s *source) ReadByte() (byte, error) {
	if s.allowance--; s.allowance < 0 {
		return 0, errTooLong
	}
	return s.in.ReadByte()
}

// Read gives one byte at a time, so that a document's encoding is never applied to the next.
func (s *source) Read(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	b, err := s.ReadByte()
	if err != nil {
		return 0, err
	}
	p[0] = b
	return 1, nil
}

// decodeAs obeys an encoding declaration, unless the text was plainly saved in another since:
// it has a byte-order mark, or claims to be UTF-16 in letters that were just read as UTF-8.
func (s *source) decodeAs(label string, _ io.Reader) (io.Reader, error) {
	encoding, name := charset.Lookup(label)
	switch {
	case !s.unmarked.used, strings.HasPrefix(name, "utf-"):
		return s, nil
	case encoding == nil:
		return nil, errors.New("the encoding is unknown: save the file as UTF-8")
	}
	return encoding.NewDecoder().Reader(s), nil
}

// skipToMarkup passes what joining files leaves between documents, and counts its lines.
func (s *source) skipToMarkup() (lines int, err error) {
	for {
		c, _, err := s.in.ReadRune()
		if err != nil {
			return lines, err
		}
		switch c {
		case '<':
			return lines, s.in.UnreadRune()
		case '\n':
			lines++
		case ' ', '\t', '\r', '\uFEFF', '\x1A': // Windows' copy ends its output with a Ctrl-Z
		default:
			return lines, errNotXML
		}
	}
}
