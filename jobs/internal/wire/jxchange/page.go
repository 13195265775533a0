package jxchange

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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
	branch, costCenter, product               string
	// withheld names the first element that the posting needs, and whose value the core kept back.
	withheld string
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
				refuseWithheld(r, name)
			case "AcctHistSrchRecArray", "GLHistSrchRecArray":
				refuseWithheld(r, name)
			case "SrchMsgRsHdr":
				p.readHeader(r)
			case "AcctHistSrchRec", "GLHistSrchRec":
				refuseWithheld(r, name)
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
			if fields[name] != nil {
				refuseWithheld(r, name)
			}
			readOnce(r, name, fields[name])
		} else if message := r.Message(); message.Code == noRunningBalance && !message.IsError() {
			continue
		} else if len(p.messages) < maxMessages {
			p.messages = append(p.messages, message)
		} else if message.IsError() {
			p.messages[maxMessages-1] = message
		}
	}
}

func readRecord(r *soap.Reader) (rec record) {
	fields := map[string]*string{
		"AcctId": &rec.account, "TrnStat": &rec.status, "TrnCodeCode": &rec.code,
		"PostDt": &rec.date, "Amt": &rec.amount, "TrnType": &rec.side,
		"BatchNum": &rec.batch, "SeqNum": &rec.sequence,
		"BrCode": &rec.branch, "GLCostCtr": &rec.costCenter, "GLProdCode": &rec.product,
		"TrnRcptId": &rec.receiptID, "EFTTrnId": &rec.reference, "HistRecId": &rec.historyID,
	}
	rec.description = describe(rec.readFields(r, fields, nil))
	return rec
}

var (
	containers = []string{"DepHistSrchRec", "DepAcctId", "EftDescArray", "EftDescInfo", "TrnDescArray", "RmkInfo"}
	// dispensable elements leave a posting the same when they are absent.
	dispensable = []string{"DepAcctId", "AcctId", "BatchNum", "SeqNum", "BrCode"}
)

// readFields fills fields, and adds the description's lines to lines. It enters only the elements
// that it knows: others hold an Amt or an AcctId of their own.
func (rec *record) readFields(r *soap.Reader, fields map[string]*string, lines []string) []string {
	for name := range r.Children() {
		isContainer, isLine := slices.Contains(containers, name), name == "EftDesc" || name == "Rmk"
		switch {
		case !isContainer && !isLine && fields[name] == nil:
		case isWithheld(r):
			if !slices.Contains(dispensable, name) {
				rec.withheld = cmp.Or(rec.withheld, name)
			}
		case isContainer:
			lines = rec.readFields(r, fields, lines)
		case isLine:
			line := r.ExactText()
			if lines = append(lines, line); len(lines) > maxLines || len(line) > maxLineBytes {
				r.Fail(fmt.Errorf("a description has over %d lines, or one of over %d bytes", maxLines, maxLineBytes))
			}
		default:
			readOnce(r, name, fields[name])
		}
	}
	return lines
}

func isWithheld(r *soap.Reader) bool {
	return slices.Contains(withholding, strings.ToLower(r.Attribute("Rstr")))
}

func refuseWithheld(r *soap.Reader, name string) {
	if isWithheld(r) {
		r.Fail(withheldError(name))
	}
}

func withheldError(name string) error {
	return fmt.Errorf("its %s is withheld: have the core let payrecon see it, or set %saudit_user to a user who may", name, table)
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
