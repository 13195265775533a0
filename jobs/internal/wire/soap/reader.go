package soap

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
)

const (
	maxDepth = 32
	// maxTokenBytes bounds one tag, one comment, or the text of one element.
	maxTokenBytes = 1 << 20
)

// ErrCutShort ends XML that stops before its root is closed.
var ErrCutShort = errors.New("the XML ends in the middle of a document")

// Reader walks XML in constant memory, by local names. Its iterators stop at each element that
// they yield, which becomes the current one; whatever the caller does not read of it is skipped.
// The first error ends all of them, and is kept for [Reader.Err].
type Reader struct {
	source   *source
	decoder  *xml.Decoder
	password string
	// linesPassed counts the lines that the decoder has not seen: ahead of its document, or in a shortcut.
	linesPassed int
	// settled is set while the decoder holds nothing back, so that a shortcut may be taken.
	settled bool
	open    []*tag
	// latest is the last tag to have opened, and known has those that are remembered, by name.
	latest *tag
	known  map[string]*tag
	// text gathers an element's while collecting is set.
	text       []byte
	collecting bool
	err        error
}

// NewReader reads one document or several in a row, in the encoding that a byte-order mark or
// each one's declaration gives.
func NewReader(r io.Reader) *Reader { return &Reader{source: newSource(r), known: map[string]*tag{}} }

// Err returns the first error, which names its line.
func (r *Reader) Err() error { return r.err }

// Fail stops the reader with an error at the current line, unless it has already stopped.
func (r *Reader) Fail(err error) {
	if r.err == nil {
		r.err = fmt.Errorf("line %d: %w", r.Line(), err)
	}
}

// Line is the line that has been reached, from 1.
func (r *Reader) Line() int {
	if r.decoder == nil {
		return r.linesPassed + 1
	}
	line, _ := r.decoder.InputPos()
	return r.linesPassed + line
}

// Documents yields the name of each document's root.
func (r *Reader) Documents() iter.Seq[string] {
	return func(yield func(string) bool) {
		for r.nextRoot() && yield(r.open[0].Name.Local) {
			for len(r.open) > 0 && r.err == nil {
				r.next()
			}
		}
	}
}

// Children yields the names of the elements directly in the current one.
func (r *Reader) Children() iter.Seq[string] { return r.within(1) }

// Descendants yields the names of the elements at any depth in the current one.
func (r *Reader) Descendants() iter.Seq[string] { return r.within(maxDepth) }

func (r *Reader) within(levels int) iter.Seq[string] {
	return func(yield func(string) bool) {
		for depth := len(r.open); len(r.open) >= depth && r.err == nil; {
			before := len(r.open)
			r.next()
			if now := len(r.open); now > before && now <= depth+levels && !yield(r.latest.Name.Local) {
				return
			}
		}
	}
}

// Attribute is the value of one of the current element's, or nothing.
func (r *Reader) Attribute(name string) string {
	value, _ := attribute(r.open[len(r.open)-1], xml.Name{Local: name})
	return value
}

// Namespace is the current element's, whichever element declares it.
func (r *Reader) Namespace() string {
	declaration := xml.Name{Local: "xmlns"}
	if prefix := r.open[len(r.open)-1].Name.Space; prefix != "" {
		declaration = xml.Name{Space: "xmlns", Local: prefix}
	}
	for _, element := range slices.Backward(r.open) {
		if value, declared := attribute(element, declaration); declared {
			return value
		}
	}
	return ""
}

func attribute(element *tag, name xml.Name) (value string, found bool) {
	for _, a := range element.Attr {
		if a.Name == name {
			return strings.TrimSpace(a.Value), true
		}
	}
	return "", false
}

// Text reads the rest of the current element, and returns its text, trimmed. That is always
// valid UTF-8 without NUL, or encoding/xml would have refused it.
func (r *Reader) Text() string { return r.TextLike("") }

// TextLike is [Reader.Text], which takes no memory if it turns out to be the likely one.
func (r *Reader) TextLike(likely string) string {
	if text := bytes.TrimSpace(r.readText()); string(text) != likely {
		return string(text)
	}
	return likely
}

// ExactText is [Reader.Text] with its outer spaces.
func (r *Reader) ExactText() string { return string(r.readText()) }

// readText returns bytes that last until the next read.
func (r *Reader) readText() []byte {
	if text, taken := r.takeLeaf(); taken {
		return text
	}
	r.text, r.collecting = r.text[:0], true
	for depth := len(r.open); len(r.open) >= depth && r.err == nil; {
		r.next()
	}
	r.collecting = false
	return r.text
}

func (r *Reader) collect(text []byte) {
	if !r.collecting {
		return
	}
	if r.text = append(r.text, text...); len(r.text) > maxTokenBytes {
		r.Fail(errTooLong)
	}
}

// nextRoot starts a new decoder, since each document declares its own encoding.
func (r *Reader) nextRoot() bool {
	if r.err != nil {
		return false
	}
	r.linesPassed, r.decoder = r.Line()-1, nil
	lines, err := r.source.skipToMarkup()
	r.linesPassed += lines
	if err != nil {
		if !errors.Is(err, io.EOF) {
			r.Fail(err)
		}
		return false
	}
	r.decoder, r.source.keepsASCII = xml.NewDecoder(r.source), true
	r.decoder.CharsetReader = r.source.decodeAs

	for declared := false; r.err == nil; {
		r.source.allowance = maxTokenBytes
		token, err := r.decoder.RawToken()
		if errors.Is(err, io.EOF) && !declared {
			return false // only comments followed the last document
		}
		switch token := r.accept(token, err).(type) {
		case xml.StartElement:
			return true
		case xml.ProcInst:
			if token.Target == "xml" && declared {
				r.Fail(ErrCutShort)
			}
			declared = declared || token.Target == "xml"
		case xml.CharData:
			if len(bytes.Trim(token, " \t\r\n\uFEFF")) > 0 {
				r.Fail(errNotXML)
			}
		}
	}
	return false
}

// next reads one token. It takes raw ones, because resolving namespaces that nothing reads would
// only cost time.
func (r *Reader) next() {
	if !r.settled || !r.shortcut() {
		r.source.allowance = maxTokenBytes
		r.accept(r.decoder.RawToken())
	}
}

var errTooDeep = fmt.Errorf("elements are nested over %d deep", maxDepth)

func (r *Reader) enter(t *tag) {
	if len(r.open) == maxDepth {
		r.Fail(errTooDeep)
		return
	}
	r.open, r.latest = append(r.open, t), t
}

// accept returns the decoder's token, or nil if it is refused.
func (r *Reader) accept(token xml.Token, err error) xml.Token {
	// After text the decoder holds the next <, and after a start tag perhaps the end of an empty element.
	_, ended := token.(xml.EndElement)
	r.settled = ended && r.source.keepsASCII

	switch token := token.(type) {
	case xml.StartElement:
		r.enter(r.remember(token))
	case xml.CharData:
		r.collect(token)
	case xml.EndElement:
		if last := len(r.open) - 1; last >= 0 && r.open[last].Name == token.Name {
			r.open = r.open[:last]
		} else {
			err = fmt.Errorf("</%s> does not close the element that is open", r.redact(token.Name.Local))
		}
	case xml.ProcInst:
		if token.Target == "xml" && len(r.open) > 0 {
			err = ErrCutShort
		}
	case xml.Directive:
		err = errors.New("a DOCTYPE is not allowed: is this a web page?")
	}
	if err != nil {
		r.Fail(r.explain(err))
		return nil
	}
	return token
}

// explain rewords the decoder's errors, which count lines by the document and may quote its text.
func (r *Reader) explain(err error) error {
	syntax, ok := errors.AsType[*xml.SyntaxError](err)
	switch {
	case r.source.allowance < 0:
		return errTooLong
	case errors.Is(err, io.EOF), ok && strings.HasPrefix(syntax.Msg, "unexpected EOF"):
		return ErrCutShort
	case !ok && strings.HasPrefix(err.Error(), "xml: "): // about the declaration
		return errors.New(r.redact(strings.TrimPrefix(err.Error(), "xml: ")))
	case !ok:
		return err
	case strings.HasPrefix(syntax.Msg, "invalid character entity"):
		return errors.New("an & starts no known entity")
	case syntax.Msg == "invalid UTF-8":
		return errors.New("the text is not UTF-8, and declares no other encoding")
	default:
		return errors.New(r.redact(syntax.Msg))
	}
}
