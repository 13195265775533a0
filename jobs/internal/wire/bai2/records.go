package bai2

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"payrecon/jobs/internal/wire/bankfile"
)

const (
	maxLineBytes = 64 << 10
	// usualWidth is where banks cut a long text, unless the file's header gives another width.
	usualWidth = 80
)

// scanner gives a record's fields one by one, across its 88 records, and holds two lines at a time.
// The first error ends it.
type scanner struct {
	lines *bufio.Scanner
	// at is the line in hand, and ahead the one after it. Past the end, a line has no code.
	at, ahead line
	// spent is set once the last field of the line in hand has been given, and drained once that line is the last.
	spent, drained bool
	// scanned counts lines, and records those taken that are not blank.
	scanned, records int
	width            int
	err              error
}

type line struct {
	number int
	code   string
	// rest follows the code, without the slash that may end it.
	rest string
	// cut is set if text fills it to the last column, and so runs on into the next without a space.
	cut bool
}

func newScanner(r io.Reader) *scanner {
	s := &scanner{width: usualWidth}
	s.lines = bufio.NewScanner(transform.NewReader(r, textunicode.BOMOverride(textunicode.UTF8.NewDecoder())))
	s.lines.Buffer(nil, maxLineBytes+len("\r\n"))
	s.lines.Split(splitLines)
	s.lookAhead()
	return s
}

// splitLines ends a line at LF, CR or both.
func splitLines(data []byte, atEOF bool) (int, []byte, error) {
	end := bytes.IndexAny(data, "\r\n")
	switch {
	case !atEOF && (end < 0 || string(data[end:]) == "\r"), len(data) == 0:
		return 0, nil, nil
	case end < 0:
		return len(data), data, nil
	case bytes.HasPrefix(data[end:], []byte("\r\n")):
		return end + 2, data[:end], nil
	default:
		return end + 1, data[:end], nil
	}
}

// isPadding is also true of what joining files and fixed blocks leave: byte-order marks, Ctrl-Z and NUL.
func isPadding(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\uFEFF' }

func (s *scanner) lookAhead() {
	s.ahead = line{}
	for s.err == nil && s.lines.Scan() {
		s.scanned++
		text := strings.TrimFunc(s.lines.Text(), isPadding)
		if text == "" {
			continue
		}
		// One bank sometimes writes a colon after 88.
		if len(text) < len("88,") || text[2] != ',' && text[:3] != "88:" && text[2:] != "/" {
			s.failAt(s.scanned, fmt.Errorf("%s does not start with a record code, such as 16 and a comma", bankfile.Quote(text)))
			return
		}
		rest, ended := strings.CutSuffix(text[3:], "/")
		s.ahead = line{number: s.scanned, code: text[:2], rest: rest, cut: !ended && len(text) == s.width}
		return
	}
	if err := s.lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		s.failAt(s.scanned+1, fmt.Errorf("it is over the limit of %d KiB: put each record on a line of its own", maxLineBytes>>10))
	} else if err != nil {
		s.failAt(s.scanned+1, err)
	}
	s.drained = true
}

func (s *scanner) failAt(line int, err error) {
	if s.err != nil || err == nil {
		return
	}
	if s.drained && s.at.code != fileTrailer && !errors.Is(err, bankfile.ErrCutShort) {
		err = fmt.Errorf("%w, and the file ends there: %w", err, bankfile.ErrCutShort)
	}
	s.err = fmt.Errorf("line %d: %w", line, err)
}

// fail stops the scanner at the line in hand, unless err is nil.
func (s *scanner) fail(err error) { s.failAt(s.at.number, err) }

func (s *scanner) failf(format string, args ...any) { s.fail(fmt.Errorf(format, args...)) }

func (s *scanner) advance() {
	s.at, s.spent = s.ahead, false
	s.records++
	s.lookAhead()
}

// take starts on the next record, if it has this code.
func (s *scanner) take(code string) bool {
	if s.err != nil || s.ahead.code != code {
		return false
	}
	s.advance()
	return true
}

// more reports whether the record has another field.
func (s *scanner) more() bool { return s.err == nil && (!s.spent || s.take("88")) }

// field gives the next one. Those that a record leaves off its end are empty.
func (s *scanner) field() string {
	if !s.more() {
		return ""
	}
	field, rest, found := strings.Cut(s.at.rest, ",")
	s.at.rest, s.spent = rest, !found
	return strings.TrimFunc(field, isPadding)
}

// end passes over the empty fields that may follow a record's last.
func (s *scanner) end() {
	for code := s.at.code; s.more(); {
		if extra := s.field(); extra != "" {
			s.failf("%s follows the last field of the %s record: put each record on a line of its own", bankfile.Quote(extra), code)
		}
	}
}

// text gives all that is left of the record, commas and slashes too.
func (s *scanner) text() string {
	var text strings.Builder
	for ; s.more(); s.spent = true {
		if text.WriteString(s.at.rest); text.Len() > bankfile.MaxTextBytes {
			s.fail(bankfile.ErrTextTooLong)
		}
		if !s.at.cut {
			text.WriteByte(' ')
		}
	}
	return strings.Join(strings.FieldsFunc(text.String(), isPadding), " ")
}
