package soap

import (
	"encoding/xml"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/net/html/charset"
)

// A transcript has each element below the root with its line, and the text of those whose name
// starts with t. It ends with the line of any refusal.
func readerTranscript(in io.Reader) (transcript []string) {
	r := NewReader(in)
	for range r.Documents() {
		for name := range r.Descendants() {
			transcript = append(transcript, fmt.Sprint(name, " ", r.Attribute("k"), " ", r.Line()))
			if name[0] != 't' {
				continue
			}
			if text := r.ExactText(); r.Err() == nil {
				transcript = append(transcript, text)
			}
		}
		break
	}
	if r.Err() != nil {
		line, _, _ := strings.Cut(r.Err().Error(), ":")
		transcript = append(transcript, "refused at "+line)
	}
	return transcript
}

func standardTranscript(document string) (transcript []string) {
	decoder := xml.NewDecoder(strings.NewReader(document))
	decoder.CharsetReader = charset.NewReaderLabel
	depth, textDepth, text := 0, 0, ""
	for {
		token, err := decoder.Token()
		line, _ := decoder.InputPos()
		if _, isDirective := token.(xml.Directive); err != nil || isDirective {
			return append(transcript, fmt.Sprint("refused at line ", line))
		}
		switch token := token.(type) {
		case xml.StartElement:
			if depth++; depth == 1 || textDepth > 0 {
				continue
			}
			k, _ := attribute(&tag{StartElement: token}, xml.Name{Local: "k"})
			transcript = append(transcript, fmt.Sprint(token.Name.Local, " ", k, " ", line))
			if token.Name.Local[0] == 't' {
				textDepth, text = depth, ""
			}
		case xml.CharData:
			text += string(token)
		case xml.EndElement:
			if depth == textDepth {
				transcript, textDepth = append(transcript, text), 0
			}
			if depth--; depth == 0 {
				return transcript
			}
		}
	}
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// kanji is two characters in ISO-2022-JP, whose bytes look like markup.
const kanji = "\x1b$B<a</\x1b(B"

func writeContent(random *rand.Rand, out *strings.Builder, levels int) {
	for range random.IntN(7) {
		name := pick(random, "a", "ab", "t", "tt", "x:t", "y:t", "x:a")
		switch kind := random.IntN(20); {
		case kind < 12 && levels > 0:
			out.WriteString("<" + name + pick(random, "", "", "", "", "", "", "", " ", ` k="v>"`, "\nk='&lt;'") + ">")
			writeContent(random, out, random.IntN(levels))
			out.WriteString("</" + name + pick(random, "", "", "", "", "", "", "\n") + ">")
		case kind == 12:
			out.WriteString("<" + name + pick(random, "/>", " />"))
		case kind == 13:
			out.WriteString(pick(random, "&amp;", "&#13;", "&#xE9;", "é", "<![CDATA[<a>\r\n]]>", "<!-- <t>\n -->", "<?pi <a>?>", " > ", "\r", "\x7f",
				kanji, strings.Repeat("long ", 150)))
		default:
			out.WriteString(pick(random, "12.50", "text", " ", "\t", "\n", "\r\n  ", "]]", `"'`))
		}
	}
}

func mutate(random *rand.Rand, text string) string {
	at := random.IntN(len(text) + 1)
	put := pick(random, "", "<", ">", "/", "&", "&nbsp;", "&#0;", "]]>", "\x00", "\x0b", "\xff", "\uFFFE", "\r", "\n", ":", "t", "<a>", "</a>",
		"</t>", "<!DOCTYPE a>", "<!--", string(rune(random.IntN(128))))
	return text[:at] + put + text[min(at+pick(random, 0, 0, 1, 1, 4, len(text)), len(text)):]
}

func TestReaderAgreesWithEncodingXML(t *testing.T) {
	t.Parallel()
	const documents = 2000
	random, refused := rand.New(rand.NewPCG(1, 2)), 0
	for range documents {
		var content strings.Builder
		for range pick(random, 3, 3, 3, 10, 10, 100) {
			writeContent(random, &content, 4)
		}
		body, prolog := content.String(), pick(random, "", "", "", declared("UTF-8"), declared("latin1"), declared("iso-2022-jp"))
		if !strings.Contains(prolog, "2022") {
			body = strings.ReplaceAll(body, kanji, "")
		}
		body += "</root>"
		for range random.IntN(3) {
			body = mutate(random, body)
		}
		document := prolog + "<root>" + body
		chop := pick(random, iotest.OneByteReader, iotest.HalfReader, iotest.DataErrReader)
		got, want := readerTranscript(chop(strings.NewReader(document))), standardTranscript(document)
		if !slices.Equal(got, want) {
			t.Fatalf("%q:\n got %q\nwant %q", document, got, want)
		}
		if len(want) > 0 && strings.HasPrefix(want[len(want)-1], "refused") {
			refused++
		}
	}
	if refused < documents/4 || refused > documents*3/4 {
		t.Errorf("%d of %d documents were refused, so one kind is hardly tried", refused, documents)
	}
}

func TestKnownTagsStayWithinTheLimits(t *testing.T) {
	t.Parallel()
	if _, err := texts(strings.NewReader("<a><a></a>" + strings.Repeat("<a>", maxDepth))); err == nil || !strings.Contains(err.Error(), "nested over") {
		t.Errorf("nesting a known tag: got %v", err)
	}
	var many strings.Builder
	for i := range 2 * maxKnownTags {
		fmt.Fprintf(&many, "<t%d>x</t%[1]d>", i)
	}
	r, found := NewReader(strings.NewReader("<a>"+many.String()+"</a>")), 0
	for range r.Documents() {
		for range r.Children() {
			found += len(r.Text())
		}
	}
	if r.Err() != nil || found != 2*maxKnownTags || len(r.known) > maxKnownTags {
		t.Errorf("read %d texts and remembered %d tags: %v", found, len(r.known), r.Err())
	}
}
