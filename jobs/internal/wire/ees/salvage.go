package ees

import (
	"bytes"
	"io"
	"iter"
	"regexp"
	"time"

	"payrecon/jobs/internal/wire/soap"
	"payrecon/recon"
)

var (
	// prolog is what gives a document's encoding.
	prolog    = regexp.MustCompile(`\A\x{FEFF}?\s{0,100}(?:<\?xml[^>]{0,200}>)?`)
	eventOpen = regexp.MustCompile(`\A<` + anyPrefix + eventName + `[\s/>]`)
	// arrayClose fits the tag that ends the events.
	arrayClose = regexp.MustCompile(`</` + anyPrefix + arrayName + `\s*>`)
)

// Salvage is [Events] for a push or a page, which cannot be asked for again: it carries on at the
// next event after one that cannot be parsed. The first error is the last thing yielded.
func Salvage(raw []byte, receivedAt time.Time) iter.Seq2[recon.Event, error] {
	return func(yield func(recon.Event, error) bool) {
		p := parser{xml: soap.NewReader(bytes.NewReader(raw)), receivedAt: receivedAt}
		count := 0
		for event := range p.salvage(raw) {
			if count++; !yield(event, nil) {
				return
			}
		}
		err := p.savedError()
		if err == nil {
			err = p.paging.checkCount(count)
		}
		if err != nil {
			yield(recon.Event{}, err)
		}
	}
}

// salvage yields the events of raw, which p reads. If p fails, it then parses each event by itself,
// and yields those that it had not reached.
func (p *parser) salvage(raw []byte) iter.Seq[recon.Event] {
	return func(yield func(recon.Event) bool) {
		seen := map[recon.Digest]bool{}
		for event := range p.events {
			if seen[event.Digest] = true; !yield(event) {
				return
			}
		}
		if p.xml.Err() == nil {
			return
		}
		text := asUTF8(raw)
		encoding, bounds := prolog.Find(text), append(eventStarts(text), len(text))
		for i := range len(bounds) - 1 {
			event, whole := eventAlone(encoding, text[bounds[i]:bounds[i+1]], p.receivedAt)
			if !whole || seen[event.Digest] {
				continue
			}
			if seen[event.Digest] = true; !yield(event) {
				return
			}
		}
	}
}

// eventAlone parses the event that text begins with.
func eventAlone(encoding, text []byte, receivedAt time.Time) (event recon.Event, whole bool) {
	p := parser{xml: soap.NewReader(io.MultiReader(bytes.NewReader(encoding), bytes.NewReader(text))), receivedAt: receivedAt}
	for range p.xml.Documents() {
		event = p.event()
		return event, p.xml.Err() == nil
	}
	return event, false
}

// eventStarts finds where each event begins. What a comment or a CDATA section quotes is no event.
func eventStarts(text []byte) (starts []int) {
	const longestName = 256
	quotes := map[string]string{"<!--": "-->", "<![CDATA[": "]]>"}
	for at := 0; at < len(text); at++ {
		if text[at] != '<' {
			continue
		}
		rest := text[at:]
		if eventOpen.Match(rest[:min(len(rest), longestName)]) {
			starts = append(starts, at)
		}
		for opener, closer := range quotes {
			if !bytes.HasPrefix(rest, []byte(opener)) {
				continue
			}
			if length := bytes.Index(rest, []byte(closer)); length >= 0 {
				at += length
			} else {
				delete(quotes, opener) // no later one is closed either
			}
		}
	}
	return starts
}

// cutEvents parts a reply into its events and all else. count is 0 if it has none, or is cut short.
func cutEvents(raw []byte) (events, rest []byte, count int) {
	text := asUTF8(raw)
	starts := eventStarts(text)
	if len(starts) == 0 {
		return nil, text, 0
	}
	first, last := starts[0], starts[len(starts)-1]
	closing := arrayClose.FindIndex(text[last:])
	if closing == nil {
		return nil, text, 0
	}
	end := last + closing[0]
	return text[first:end], append(text[:first:first], text[end:]...), len(starts)
}
