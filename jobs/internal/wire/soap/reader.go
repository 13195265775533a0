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
	// linesBefore counts the lines ahead of the decoder's document.
	linesBefore int
	open        []xml.StartElement
	text        []byte
	err         error
}

// NewReader reads one document or several in a row, in the encoding that a byte-order mark or
// each one's declaration gives.
func NewReader(r io.Reader) *Reader { return &Reader{source: newSource(r)} }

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
		return r.linesBefore + 1
	}
	line, _ := r.decoder.InputPos()
	return r.linesBefore + line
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
			start, ok := r.next().(xml.StartElement)
			if ok && len(r.open) <= depth+levels && !yield(start.Name.Local) {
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

func attribute(element xml.StartElement, name xml.Name) (value string, found bool) {
	for _, a := range element.Attr {
		if a.Name == name {
			return strings.TrimSpace(a.Value), true
		}
	}
	return "", false
}

// Text reads the rest of the current element, and returns its text, trimmed. That is always
// valid UTF-8 without NUL, or encoding/xml would have refused it.
func (r *Reader) Text() string { return strings.TrimSpace(r.ExactText()) }

// ExactText is [Reader.Text] with its outer spaces.
func (r *Reader) ExactText() string {
	r.text = r.text[:0]
	for depth := len(r.open); len(r.open) >= depth && r.err == nil; {
		if text, ok := r.next().(xml.CharData); ok {
			if r.text = append(r.text, text...); len(r.text) > maxTokenBytes {
				r.Fail(errTooLong)
			}
		}
	}
	return string(r.text)
}

// nextRoot starts a new decoder, since each document declares its own encoding.
func (r *Reader) nextRoot() bool {
	if r.err != nil {
		return false
	}
	r.linesBefore, r.decoder = r.Line()-1, nil
	lines, err := r.source.skipToMarkup()
	r.linesBefore += lines
	if err != nil {
		if !errors.Is(err, io.EOF) {
			r.Fail(err)
		}
		return false
	}
	r.decoder = xml.NewDecoder(r.source)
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

// next returns the next token, or nil after an error. It takes raw tokens, because resolving
// namespaces that nothing reads would only cost time.
func (r *Reader) next() xml.Token {
	r.source.allowance = maxTokenBytes
	return r.accept(r.decoder.RawToken())
}

func (r *Reader) accept(token xml.Token, err error) xml.Token {
	switch token := token.(type) {
	case xml.StartElement:
		if r.open = append(r.open, token); len(r.open) > maxDepth {
			err = fmt.Errorf("elements are nested over %d deep", maxDepth)
		}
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
