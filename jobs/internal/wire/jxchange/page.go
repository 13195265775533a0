package jxchange

import (
	"fmt"

	"payrecon/jobs/internal/wire/soap"
)

const (
	maxMessages   = 8
	maxLines      = 40
	maxLineBytes  = 512
	maxFieldBytes = 256
)

// page is one reply to a search, as text.
type page struct {
	raw                       []byte
	sent, more, cursor, total string
	messages                  []soap.Message
	records                   []record
}

// record is one entry of either kind of history. Equal records compare equal.
type record struct {
	account, status, code, date, amount, side string
	batch, sequence                           string
	receiptID, reference, historyID           string
	description                               string
}

// readPage returns a [*soap.Fault] that the reply holds, or an [ErrUnreadable].
func readPage(r *soap.Reader, operation string) (page, error) {
	var p page
	replies := 0
	for range r.Documents() {
		for name := range r.Descendants() {
			switch name {
			case soap.FaultName:
				return page{}, r.Fault()
			case operation + "Response":
				replies++
			case "SrchMsgRsHdr":
				p.readHeader(r)
			case "AcctHistSrchRec", "GLHistSrchRec":
				if p.records = append(p.records, readRecord(r)); len(p.records) > MaxPageSize {
					r.Fail(fmt.Errorf("a page has over %d records", MaxPageSize))
				}
			}
		}
	}
	if replies != 1 {
		r.Fail(fmt.Errorf("the reply is not one %sResponse: check %surl", operation, table))
	}
	if err := r.Err(); err != nil {
		return page{}, fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	return p, nil
}

func (p *page) readHeader(r *soap.Reader) {
	fields := map[string]*string{"SentRec": &p.sent, "MoreRec": &p.more, "Cursor": &p.cursor, "TotRec": &p.total}
	for name := range r.Descendants() {
		if name != "MsgRec" {
			readOnce(r, name, fields[name])
		} else if message := r.Message(); len(p.messages) < maxMessages {
			p.messages = append(p.messages, message)
		} else if message.IsError() {
			p.messages[maxMessages-1] = message
		}
	}
}

func readRecord(r *soap.Reader) record {
	var reader recordReader
	reader.read(r)
	reader.description = describe(reader.lines)
	return reader.record
}

type recordReader struct {
	record
	lines []string
}

// read enters only the elements that it knows: others hold an Amt or an AcctId of their own.
func (rr *recordReader) read(r *soap.Reader) {
	for name := range r.Children() {
		switch name {
		case "DepHistSrchRec", "DepAcctId", "EftDescArray", "EftDescInfo", "TrnDescArray", "RmkInfo":
			rr.read(r)
		case "EftDesc", "Rmk":
			line := r.ExactText()
			if rr.lines = append(rr.lines, line); len(rr.lines) > maxLines || len(line) > maxLineBytes {
				r.Fail(fmt.Errorf("a description has over %d lines, or one of over %d bytes", maxLines, maxLineBytes))
			}
		default:
			readOnce(r, name, rr.field(name))
		}
	}
}

func (rec *record) field(name string) *string {
	switch name {
	case "AcctId":
		return &rec.account
	case "TrnStat":
		return &rec.status
	case "TrnCodeCode":
		return &rec.code
	case "PostDt":
		return &rec.date
	case "Amt":
		return &rec.amount
	case "TrnType":
		return &rec.side
	case "BatchNum":
		return &rec.batch
	case "SeqNum":
		return &rec.sequence
	case "TrnRcptId":
		return &rec.receiptID
	case "EFTTrnId":
		return &rec.reference
	case "HistRecId":
		return &rec.historyID
	default:
		return nil
	}
}

// readOnce refuses to choose between two values for one field. It skips an element that has no field.
func readOnce(r *soap.Reader, name string, field *string) {
	if field == nil {
		return
	}
	text := r.Text()
	switch {
	case len(text) > maxFieldBytes:
		r.Fail(fmt.Errorf("%s is over %d bytes long", name, maxFieldBytes))
	case *field != "" && *field != text:
		r.Fail(fmt.Errorf("%s is given twice, differently", name))
	}
	*field = text
}
