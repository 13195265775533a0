package soap

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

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
	in io.Reader
	// unread is the end of what buffer holds, and err is what follows it.
	buffer [8 << 10]byte
	unread []byte
	err    error
	// keepsASCII is set while the document's encoding is one in which such a byte always means itself.
	keepsASCII bool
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
	s.in = transform.NewReader(r, unicode.BOMOverride(&s.unmarked))
	return s
}

// lookahead is longer than most tokens, so that few of them straddle the buffer's end.
const lookahead = 512

// ahead shows what is unread, which is nothing only once there is an error.
func (s *source) ahead() []byte {
	if len(s.unread) < lookahead {
		s.fill()
	}
	return s.unread
}

func (s *source) fill() {
	if s.err != nil {
		return
	}
	kept := copy(s.buffer[:], s.unread)
	added, err := io.ReadAtLeast(s.in, s.buffer[kept:], 1)
	s.unread, s.err = s.buffer[:kept+added], err
}

// take passes text, if there is any and it comes next.
func (s *source) take(text string) bool {
	if text == "" || len(s.unread) < len(text) || string(s.unread[:len(text)]) != text {
		return false
	}
	s.unread = s.unread[len(text):]
	return true
}

func (s *source) ReadByte() (byte, error) {
	if s.allowance--; s.allowance < 0 {
		return 0, errTooLong
	}
	ahead := s.ahead()
	if len(ahead) == 0 {
		return 0, s.err
	}
	s.unread = ahead[1:]
	return ahead[0], nil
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
	s.keepsASCII = name == "windows-1252" // which also stands for ASCII and Latin-1
	return encoding.NewDecoder().Reader(s), nil
}

// skipToMarkup passes what joining files leaves between documents, and counts its lines.
func (s *source) skipToMarkup() (lines int, err error) {
	for {
		for !utf8.FullRune(s.unread) && s.err == nil {
			s.fill()
		}
		c, size := utf8.DecodeRune(s.unread)
		if size == 0 {
			return lines, s.err
		}
		switch c {
		case '<':
			return lines, nil
		case '\n':
			lines++
		case ' ', '\t', '\r', '\uFEFF', '\x1A': // Windows' copy ends its output with a Ctrl-Z
		default:
			return lines, errNotXML
		}
		s.unread = s.unread[size:]
	}
}
