package ees

import (
	"bytes"
	"encoding/xml"
	"io"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	callerName = "JESHdr"
	utf8Mark   = "\uFEFF"
)

type credentials struct{ Username, Password string }

// opening is what a delivery says ahead of its events.
type opening struct {
	// token is nil if there is no UsernameToken.
	token  *credentials
	caller element
}

// element is any XML, kept to be echoed.
type element struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Text       string     `xml:",chardata"`
	Children   []element  `xml:",any"`
}

// readOpening returns as much as it can read. It stops short of the events, so no flaw in them can
// matter. An echo needs namespaces, which soap.Reader does not keep.
func readOpening(text []byte) opening {
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
		if _, name := charset.Lookup(label); strings.HasPrefix(name, "utf-") || bytes.HasPrefix(text, []byte(utf8Mark)) {
			return r, nil
		}
		return charset.NewReaderLabel(label, r)
	}
	var o opening
	for inBody := false; ; {
		token, err := decoder.Token()
		if err != nil {
			return o
		}
		switch start, _ := token.(xml.StartElement); start.Name.Local {
		case "Body":
			inBody = true
		case "UsernameToken":
			var given credentials
			if !inBody && o.token == nil && decoder.DecodeElement(&given, &start) == nil {
				o.token = &given
			}
		case callerName:
			var caller element
			if decoder.DecodeElement(&caller, &start) == nil {
				o.caller = caller.within(start.Name.Space)
			}
			return o
		case arrayName:
			return o
		}
	}
}

// plainName fits what can be written again as a name, whatever its namespace.
var plainName = regexp.MustCompile(`^[A-Za-z_][\w.-]*$`)

// within prepares an element to be written inside one of a namespace.
func (e element) within(namespace string) element {
	e.Attributes = slices.DeleteFunc(e.Attributes, func(a xml.Attr) bool {
		return a.Name.Space == "xmlns" || a.Name.Local == "xmlns" || !plainName.MatchString(a.Name.Local)
	})
	e.Children = slices.DeleteFunc(e.Children, func(child element) bool { return !plainName.MatchString(child.XMLName.Local) })
	for i, child := range e.Children {
		e.Text, e.Children[i] = "", child.within(e.XMLName.Space)
	}
	// Left to itself, encoding/xml would declare a namespace on every element.
	if e.XMLName.Space != namespace {
		e.Attributes = append(e.Attributes, xml.Attr{Name: xml.Name{Local: "xmlns"}, Value: e.XMLName.Space})
	}
	e.XMLName.Space = ""
	return e
}

// asUTF8 converts UTF-16, in which a password could not be found. The mark stays, to outrank the
// declaration. Anything else is returned as it is.
func asUTF8(raw []byte) []byte {
	if !bytes.HasPrefix(raw, []byte("\xFF\xFE")) && !bytes.HasPrefix(raw, []byte("\xFE\xFF")) {
		return raw
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), raw) // what does not fit is replaced
	return append([]byte(utf8Mark), text...)
}

const (
	anyPrefix    = `(?:[^\s<>:/]+:)?`
	passwordOpen = `(<` + anyPrefix + `Password(?:\s(?:[^>"'/]|"[^"]*"|'[^']*')*)?>)`
)

var (
	// passwordElement is a pattern, not a parse, because broken XML is kept too.
	passwordElement = regexp.MustCompile(`(?s)` + passwordOpen +
		`(?:(?:<!\[CDATA\[.*?\]\]>|<!--.*?-->|.)*?(</` + anyPrefix + `Password\s*>)|(?:<!\[CDATA\[)?[^<]*)`)
	arrayOpen = regexp.MustCompile(`<` + anyPrefix + arrayName)
)

// withoutPassword blanks each Password element, however its text is spelt, and leaves the events
// as they came. A search for the password itself could alter an amount or an id that contains it.
func withoutPassword(text []byte) []byte {
	blank := func(part []byte) []byte { return passwordElement.ReplaceAll(part, []byte("${1}****${2}")) }
	first := arrayOpen.FindIndex(text)
	if first == nil {
		return blank(text)
	}
	last := bytes.LastIndex(text, []byte(arrayName))
	return slices.Concat(blank(text[:first[0]]), text[first[0]:last], blank(text[last:]))
}
