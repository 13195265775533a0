package soap

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"
)

// texts joins the text of every root's children.
func texts(in io.Reader) (string, error) {
	var found []string
	r := NewReader(in)
	for range r.Documents() {
		for range r.Children() {
			found = append(found, r.Text())
		}
	}
	return strings.Join(found, "|"), r.Err()
}

func declared(encoding string) string {
	return `<?xml version="1.0" encoding="` + encoding + `"?>` + "\r\n"
}

func utf16(order unicode.Endianness, text string) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func TestReaderTakesXMLAsPeopleSaveIt(t *testing.T) {
	const doc, latin = "<a>\r\n<b> café </b>\r\n</a>\r\n", "<a><b>caf\xe9</b></a>"
	for name, first := range map[string]string{
		"plain":                   doc,
		"marked":                  "\uFEFF" + declared("UTF-8") + doc,
		"prefixed":                `<x:a xmlns:x="urn:x"><x:b>caf&#233;</x:b></x:a>`,
		"comments and CDATA":      "<!-- saved --><a><b>ca<!-- - --><![CDATA[fé]]></b></a><!-- end -->",
		"UTF-16LE":                utf16(unicode.LittleEndian, declared("utf-16")+doc),
		"UTF-16BE":                utf16(unicode.BigEndian, doc),
		"UTF-16 only by its word": declared("utf-16") + doc,
		"saved anew with a mark":  "\uFEFF" + declared("windows-1252") + doc,
		"Latin-1":                 declared("ISO-8859-1") + latin,
		"joined by copy":          doc + "\x1a",
	} {
		if got, err := texts(strings.NewReader(first + first)); got != "café|café" || err != nil {
			t.Errorf("%s, twice over: got %q, %v", name, got, err)
		}
	}
	if got, err := texts(strings.NewReader(declared("windows-1252") + latin + doc)); got != "café|café" || err != nil {
		t.Errorf("two encodings: got %q, %v", got, err)
	}
}

func TestReaderNamesTheLineAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"date,amount\n":                      "line 1: this is not XML",
		"<a/>\n\nrest":                       "line 3: this is not XML",
		"<!-- -->rest<a/>":                   "line 1: this is not XML",
		"<a>\n</a>\n<a>\n<b>":                "line 4: the XML ends in the middle",
		"<a>\n<b":                            "line 2: the XML ends in the middle",
		declared("utf-8"):                    "line 2: the XML ends in the middle",
		declared("l1") + declared("l1"):      "line 2: the XML ends in the middle",
		"<a>\n" + declared("utf-8") + "<a/>": "line 2: the XML ends in the middle",
		"<a>\n<b></a>":                       "line 2: </a> does not close",
		"</a>":                               "line 1: </a> does not close",
		"<!DOCTYPE html><html/>":             "line 1: a DOCTYPE",
		"<a><b>pass&word</b></a>":            "line 1: an & starts no known entity",
		"<a><b>caf\xe9</b></a>":              "line 1: the text is not UTF-8",
		"<a><b>&#0;</b></a>":                 "line 1: illegal character",
		declared("klingon") + "<a/>":         `line 1: opening charset "klingon": the encoding is unknown`,
	} {
		if _, err := texts(strings.NewReader(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

// endless repeats its text for ever.
type endless struct {
	text string
	read int
}

func (e *endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = e.text[(e.read+i)%len(e.text)]
	}
	e.read += len(p)
	return len(p), nil
}

func TestReaderStopsAtItsLimits(t *testing.T) {
	for _, c := range []struct{ start, repeated, want string }{
		{"", "<a>", "nested over 32"},
		{"<a>", "x", "over the limit"},
		{"<a", ` b="c"`, "over the limit"},
		{"<!--", "x", "over the limit"},
		{"<a><b>", "0123456789abcdef<c/>", "over the limit"},
		{declared("l1") + "<a>", "x", "over the limit"},
	} {
		rest := &endless{text: c.repeated}
		_, err := texts(io.MultiReader(strings.NewReader(c.start), rest))
		if err == nil || !strings.Contains(err.Error(), c.want) || rest.read > 2*maxTokenBytes {
			t.Errorf("%+v: got %v after %d bytes", c, err, rest.read)
		}
	}
}

func TestReaderPassesOnAFailedRead(t *testing.T) {
	broken := errors.New("disk failed")
	for _, start := range []string{"", "<a><b>", "<a/>"} {
		if _, err := texts(io.MultiReader(strings.NewReader(start), iotest.ErrReader(broken))); !errors.Is(err, broken) {
			t.Errorf("after %q: got %v", start, err)
		}
	}
}
