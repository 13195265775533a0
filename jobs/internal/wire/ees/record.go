package ees

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"payrecon/recon"
)

const (
	maxEventValues = 1000
	maxTextBytes   = 256
)

// event reads the current element as one event. Elements that it does not know are skipped whole.
func (p *parser) event() recon.Event {
	var header recon.EventHeader
	p.data = p.data[:0]
	for name := range p.xml.Children() {
		switch name {
		case "EventNum":
			p.readOnce(name, &header.Number, p.header.Number)
		case "EventProd":
			p.readOnce(name, &header.Product, p.header.Product)
		case "EventTimeDt":
			p.readOnce(name, &header.Time, p.header.Time)
		case "InstId":
			p.readOnce(name, &header.InstID, p.header.InstID)
		case "ProdEnv":
			p.readOnce(name, &header.ProdEnv, p.header.ProdEnv)
		case "EventUniqueId":
			p.readOnce(name, &header.UniqueID, "")
		case dataArrayName:
			for name := range p.xml.Children() {
				if name == "EventDataInfo" {
					p.datum()
				}
			}
		}
	}
	if p.header = header; p.dataAlone {
		return recon.Event{}
	}
	return recon.NewEvent(header, p.data, p.receivedAt)
}

func (p *parser) datum() {
	var datum, last recon.EventDatum
	if at := len(p.data); at < cap(p.data) {
		last = p.data[:at+1][at]
	}
	for name := range p.xml.Children() {
		switch name {
		case "Name":
			p.readOnce(name, &datum.Name, last.Name)
		case "Val":
			p.readOnce(name, &datum.Value, last.Value)
		}
	}
	if p.data = append(p.data, datum); len(p.data) > maxEventValues {
		p.xml.Fail(fmt.Errorf("an event has over %d values", maxEventValues))
	}
}

// readOnce refuses to choose between two values for one field.
func (p *parser) readOnce(name string, field *string, likely string) {
	text := bounded(p.xml.TextLike(likely))
	if *field != "" && *field != text {
		p.xml.Fail(fmt.Errorf("an event gives %s twice, differently", name))
	}
	*field = text
}

// bounded shortens overlong text, so that it can be stored and indexed. A hash of the whole takes
// the place of its end: different values stay different, and none can pass for an amount or a time.
func bounded(text string) string {
	if len(text) <= maxTextBytes {
		return text
	}
	sum := sha256.Sum256([]byte(text))
	ending := fmt.Sprintf("…%x", sum[:16])
	return strings.ToValidUTF8(text[:maxTextBytes-len(ending)], "") + ending
}
