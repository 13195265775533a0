// Package camt reads ISO 20022's camt.052, camt.053 and camt.054 as they stream, FedNow's own reports among them,
// and checks their totals.
package camt

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"payrecon/jobs/internal/wire/bankfile"
	"payrecon/jobs/internal/wire/soap"
	"payrecon/recon"
)

// maxPages is what the format's five digits allow.
const maxPages = 99_999

const (
	accountReport = "camt.052"
	bankStatement = "camt.053"
)

// namespace fits ISO's own, and the national ones that add to it.
var namespace = regexp.MustCompile(`\bcamt\.05[234]\b`)

var errNotCamt = errors.New("the XML has no Document in the namespace of camt.052, camt.053 or camt.054")

type reader struct {
	*soap.Reader
	file     *bankfile.File
	visit    bankfile.Visit
	sections []*section
}

// message is what a Document's header says of all that it holds.
type message struct {
	form, id string
	page     bankfile.Page
}

// Read takes one document or several in a row, each bare or in an envelope. A file that does not add up is no error:
// the result says how.
func Read(content io.Reader, visit bankfile.Visit) (*bankfile.File, error) {
	r := &reader{Reader: soap.NewReader(content), file: new(bankfile.File), visit: visit}
	for root := range r.Documents() {
		if r.readIfDocument(root) {
			continue
		}
		found := false
		for name := range r.Descendants() {
			found = r.readIfDocument(name) || found
		}
		if !found {
			r.Fail(errNotCamt)
		}
	}
	if len(r.sections) == 0 {
		r.Fail(errNotCamt)
	}
	if err := r.Err(); errors.Is(err, soap.ErrCutShort) {
		return nil, fmt.Errorf("%w: %w", err, bankfile.ErrCutShort)
	} else if err != nil {
		return nil, err
	}
	if err := r.joinPages(); err != nil {
		return nil, err
	}
	return r.file, nil
}

func (r *reader) readIfDocument(name string) bool {
	if name != "Document" {
		return false
	}
	m := message{form: namespace.FindString(r.Namespace())}
	if m.form == "" {
		return false
	}
	before := len(r.sections)
	for range r.Children() {
		for name := range r.Children() {
			switch name {
			case "GrpHdr":
				r.readHeader(&m)
			case "Rpt", "Stmt", "Ntfctn":
				r.readSection(m)
			}
		}
	}
	if len(r.sections) == before {
		r.Fail(errors.New("the Document holds no Rpt, Stmt or Ntfctn"))
	}
	return true
}

func (r *reader) readHeader(m *message) {
	for name := range r.Children() {
		switch name {
		case "MsgId":
			m.id = r.id(name)
		case "MsgPgntn":
			m.page = r.page()
		}
	}
}

// page is zero for the only one.
func (r *reader) page() (page bankfile.Page) {
	for name := range r.Children() {
		switch name {
		case "PgNb":
			page.Number = r.count(name)
		case "LastPgInd":
			page.Last = r.flag(name)
		}
	}
	if page.Number < 1 || page.Number > maxPages {
		r.Fail(fmt.Errorf("PgNb is not a page's number, from 1 to %d", maxPages))
	}
	if page == (bankfile.Page{Number: 1, Last: true}) {
		return bankfile.Page{}
	}
	return page
}

// check stops the reader, unless err is nil.
func (r *reader) check(err error) {
	if err != nil {
		r.Fail(err)
	}
}

func (r *reader) id(name string) string {
	text := r.Text()
	r.check(bankfile.CheckID(name, text))
	return text
}

// idAt is the text at a path under the current element, or nothing.
func (r *reader) idAt(path ...string) (id string) {
	for name := range r.Children() {
		if name == path[0] && len(path) == 1 {
			id = r.id(name)
		} else if name == path[0] {
			id = r.idAt(path[1:]...)
		}
	}
	return id
}

func (r *reader) count(name string) int {
	text := r.Text()
	count, err := strconv.Atoi(text)
	if err != nil || count < 0 {
		r.Fail(fmt.Errorf("%s %s is not a count", name, bankfile.Quote(text)))
	}
	return count
}

func (r *reader) flag(name string) bool {
	text := r.Text()
	set, err := strconv.ParseBool(text)
	if err != nil {
		r.Fail(fmt.Errorf("%s %s is neither true nor false", name, bankfile.Quote(text)))
	}
	return set
}

// side is a CdtDbtInd, or empty where that is missing.
type side string

const (
	credit side = "CRDT"
	debit  side = "DBIT"
)

func (r *reader) side() side {
	text := r.Text()
	s := side(strings.ToUpper(text))
	if s != credit && s != debit {
		r.Fail(fmt.Errorf("CdtDbtInd %s is neither CRDT nor DBIT", bankfile.Quote(text)))
	}
	return s
}

func (s side) sign(amount bankfile.Amount) bankfile.Amount {
	if s == debit {
		return -amount
	}
	return amount
}

// money is an Amt as it was written.
type money struct{ currency, number string }

func (r *reader) money() money { return money{r.Attribute("Ccy"), r.Text()} }

func (r *reader) account() (number recon.Account, currency string) {
	for name := range r.Children() {
		switch name {
		case "Id":
			for name := range r.Children() {
				switch name {
				case "IBAN":
					number = recon.Account(r.id(name))
				case "Othr":
					number = recon.Account(r.idAt("Id"))
				}
			}
		case "Ccy":
			currency = r.Text()
		}
	}
	return number, currency
}
