package soap

import (
	"bytes"
	"encoding/xml"
	"strings"
)

// Past these a tag is not remembered, and so is only slower to read.
const (
	maxKnownTags      = 1024
	maxKnownNameBytes = 128
)

// tag is a start tag that encoding/xml has accepted.
type tag struct {
	xml.StartElement
	// opening and closing spell a tag that is remembered. They are empty for any other.
	opening, closing string
	// successor is the known tag that last came after this one, and so is likely to again.
	successor *tag
}

// remember gives one tag for all that have the same name and no attributes.
func (r *Reader) remember(start xml.StartElement) *tag {
	name := start.Name.Local
	if start.Name.Space != "" {
		name = start.Name.Space + ":" + name
	}
	switch known := r.known[name]; {
	case len(start.Attr) > 0, len(name) > maxKnownNameBytes, known == nil && len(r.known) == maxKnownTags:
		return &tag{StartElement: start}
	case known == nil:
		r.known[name] = &tag{StartElement: start, opening: "<" + name + ">", closing: "</" + name + ">"}
	}
	return r.known[name]
}

// shortcut takes the next token if it is a known tag or plain text. It refuses nothing: whatever it
// does not take is for the decoder to judge.
func (r *Reader) shortcut() (taken bool) {
	ahead := r.source.ahead()
	switch {
	case len(ahead) < len("<a>"):
		return false
	case ahead[0] != '<':
		return r.takePlainText(ahead)
	case ahead[1] == '/':
		last := len(r.open) - 1
		if last < 0 || !r.source.take(r.open[last].closing) {
			return false
		}
		r.open = r.open[:last]
		return true
	}
	next := r.latest.successor
	if next == nil || !r.source.take(next.opening) {
		name, _, _ := bytes.Cut(ahead[1:], []byte(">"))
		if next = r.known[string(name)]; next == nil || !r.source.take(next.opening) {
			return false
		}
		r.latest.successor = next
	}
	r.enter(next)
	return true
}

// standsForItself marks the bytes that need no check and no decoding. A > could end a stray ]]>.
var standsForItself = func() (plain [256]bool) {
	for c := ' '; c <= '~'; c++ {
		plain[c] = !strings.ContainsRune("<>&", c)
	}
	plain['\t'] = true
	return plain
}()

func (r *Reader) takePlainText(ahead []byte) (taken bool) {
	lines := 0
	for at, c := range ahead {
		switch {
		case standsForItself[c]:
		case c == '<':
			r.source.unread, r.linesPassed = ahead[at:], r.linesPassed+lines
			r.collect(ahead[:at])
			return true
		case c == '\n':
			lines++
		case c != '\r' || r.collecting: // a CR that is kept must become an LF
			return false
		}
	}
	return false
}

// takeLeaf takes the rest of the current element in one step, if that is one line of plain text.
func (r *Reader) takeLeaf() (text []byte, taken bool) {
	last := len(r.open) - 1
	if !r.settled || r.err != nil || last < 0 {
		return nil, false
	}
	ahead, end := r.source.ahead(), 0
	for end < len(ahead) && standsForItself[ahead[end]] {
		end++
	}
	if r.source.unread = ahead[end:]; !r.source.take(r.open[last].closing) {
		r.source.unread = ahead
		return nil, false
	}
	r.open = r.open[:last]
	return ahead[:end], true
}
