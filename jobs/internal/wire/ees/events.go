// Package ees reads events of Jack Henry's Enterprise Event System, from its search operation,
// its pushes and saved XML.
package ees

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"time"

	"payrecon/jobs/internal/wire/soap"
	"payrecon/recon"
)

const (
	pushName      = "EESEventAdd"
	arrayName     = "EESEventInfoArray"
	eventName     = "EESEventInfo"
	dataArrayName = "EventDataInfoArray"
)

var (
	errEmpty  = errors.New("it holds no XML")
	errNotEES = errors.New("this XML is not from EES: it has no " + arrayName)
	// errStrayData keeps events under an unexpected name from passing for no events.
	errStrayData = errors.New("event data stands outside an " + eventName)
)

// Events streams the events of saved XML: pushes, search replies or bare arrays, one or many.
// An error names its line, and is the last thing yielded.
func Events(r io.Reader, receivedAt time.Time) iter.Seq2[recon.Event, error] {
	return func(yield func(recon.Event, error) bool) {
		p := parser{xml: soap.NewReader(r), receivedAt: receivedAt}
		for event := range p.events {
			if !yield(event, nil) {
				return
			}
		}
		if err := p.savedError(); err != nil {
			yield(recon.Event{}, err)
		}
	}
}

// RequestIDs yields those that the events of saved XML give, as far as it can be read.
func RequestIDs(r io.Reader) iter.Seq[recon.RequestID] {
	return func(yield func(recon.RequestID) bool) {
		p := parser{xml: soap.NewReader(r), dataAlone: true}
		for range p.events {
			for _, datum := range p.data {
				if id := datum.RequestID(); id != "" && !yield(id) {
					return
				}
			}
		}
	}
}

// Survey shows each event of saved XML to the survey, with all its named values.
func Survey(r io.Reader, receivedAt time.Time, survey *recon.EventSurvey) error {
	p := parser{xml: soap.NewReader(r), receivedAt: receivedAt}
	for event := range p.events {
		survey.Add(&event, p.data)
	}
	return p.savedError()
}

// savedError is the reader's error, for XML that was read some time after it came.
func (p *parser) savedError() error {
	err := p.xml.Err()
	if fault, ok := errors.AsType[*soap.Fault](err); ok {
		// Its text may quote a password, which is not known here and so cannot be hidden.
		return fmt.Errorf("line %d: this is a saved %w, not events", p.xml.Line(), &soap.Fault{Code: fault.Code})
	}
	return err
}

// parser finds events in whatever wraps them.
type parser struct {
	xml        *soap.Reader
	receivedAt time.Time
	paging     paging
	// recognized is set once the current document has shown itself to be from EES.
	recognized bool
	// fault waits for the end of its document, so that no event beside it is lost.
	fault *soap.Fault
	// header and data are the last event's. The next repeats most of their text, and shares it.
	header recon.EventHeader
	data   []recon.EventDatum
	// dataAlone spares the making of events that nobody reads.
	dataAlone bool
}

// paging is what a search reply says about itself, as text.
type paging struct{ sent, more, cursor string }

// events yields each whole event. The reader then has the error, if any.
func (p *parser) events(yield func(recon.Event) bool) {
	empty := true
	for root := range p.xml.Documents() {
		empty, p.recognized = false, false
		if !p.walk(root, yield) {
			return
		}
		switch {
		case p.fault != nil:
			p.xml.Fail(p.fault)
		case !p.recognized:
			p.xml.Fail(errNotEES)
		}
	}
	if empty {
		p.xml.Fail(errEmpty)
	}
}

// walk reads the current element, and reports whether more events are wanted.
func (p *parser) walk(name string, yield func(recon.Event) bool) bool {
	switch name {
	case eventName:
		p.recognized = true
		event := p.event()
		return p.xml.Err() != nil || yield(event)
	case dataArrayName:
		p.xml.Fail(errStrayData)
	case soap.FaultName:
		p.fault = p.xml.Fault()
	case messageName:
		if message := p.xml.Message(); message.IsError() {
			p.fault = &soap.Fault{Messages: []soap.Message{message}}
		}
	case sentName:
		p.paging.sent = p.xml.Text()
	case moreName:
		p.paging.more = p.xml.Text()
	case cursorName:
		p.paging.cursor = p.xml.Text()
	case arrayName, pushName, searchReplyName:
		p.recognized = true
		fallthrough
	default:
		for child := range p.xml.Children() {
			if !p.walk(child, yield) {
				return false
			}
		}
	}
	return true
}
