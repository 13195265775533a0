package camt

import (
	"cmp"
	"errors"
	"fmt"

	"payrecon/jobs/internal/wire/bankfile"
	"payrecon/recon"
)

// section is one Rpt, Stmt or Ntfctn: a statement, or a page of one.
type section struct {
	bankfile.Statement
	message message
	id      string
	dates   dates
	summary summary
	// unbooked sums the entries that are not yet money, which a bank may count in its totals.
	unbooked bankfile.Sides
	// otherCurrency is set once an amount was in another, so that nothing can be added up.
	otherCurrency bool
	// carried is a PRCD, which serves where there is no OPBD.
	carried *bankfile.Amount
}

// fedNowKinds are the values of MsgId by which FedNow's reports say what they hold.
var fedNowKinds = map[string]struct{ wholeDay, listsEntries, correspondents bool }{
	"AADR": {wholeDay: true, listsEntries: true},
	"AATR": {wholeDay: true},
	"CADR": {wholeDay: true, listsEntries: true, correspondents: true},
	"CATR": {wholeDay: true, correspondents: true},
	"IATR": {},
	"CITR": {correspondents: true},
	"ABAR": {},
}

func (r *reader) readSection(m message) {
	number, err := r.file.NextSection()
	r.check(err)
	s := &section{message: m, Statement: bankfile.Statement{
		Line: r.Line(), Sections: []bankfile.Section{number}, Form: m.form, Page: m.page, Scope: bankfile.PartOfDay,
	}}
	kind, isFedNow := fedNowKinds[m.id]
	if s.FedNow = isFedNow && m.form == accountReport; s.FedNow {
		s.Form, s.Correspondent, s.Unlisted = "FedNow "+m.id, kind.correspondents, !kind.listsEntries
	}
	for name := range r.Children() {
		r.readPart(s, name)
	}
	if s.Account == "" {
		r.Fail(errors.New("the statement that ends here names no account"))
	}
	if m.form == bankStatement || s.FedNow && kind.wholeDay && s.id != "IDAY" {
		s.Scope = bankfile.WholeDays
	}
	if s.FedNow {
		s.Currency = cmp.Or(s.Currency, bankfile.Dollars)
	}
	s.Opening = cmp.Or(s.Opening, s.carried)
	r.sections = append(r.sections, s)
}

func (r *reader) readPart(s *section, name string) {
	switch name {
	case "Id":
		s.id = r.id(name)
	case "RptPgntn", "StmtPgntn", "NtfctnPgntn":
		s.Page = r.page()
	case "CreDtTm":
		s.dates.created = r.moment(name).day
	case "FrToDt":
		r.readPeriod(&s.dates)
	case "Acct", "RltdAcct":
		r.readAccount(s, name == "RltdAcct")
	case "Bal":
		if !s.FedNow { // whose balances are of the whole Fed account, at one moment
			r.readBalance(s)
		}
	case "TxsSummry":
		s.summary = r.readSummary()
	case "Ntry":
		r.readEntry(s)
	}
}

// readAccount takes a correspondent's report to be its respondent's. In a bank's statement, RltdAcct is only a parent account.
func (r *reader) readAccount(s *section, related bool) {
	if related && !s.Correspondent {
		return
	}
	if s.Booked != (bankfile.Sides{}) {
		r.Fail(errors.New("the account is named after its entries"))
	}
	number, currency := r.account()
	if related || s.Account == "" {
		s.Account = number
	}
	if currency != "" {
		r.currency(s, currency)
	}
}

// currency notes one that the statement uses. The first is the statement's own.
func (r *reader) currency(s *section, code string) bankfile.Currency {
	if code == string(s.Currency) {
		return s.Currency
	}
	currency, err := bankfile.ParseCurrency(code)
	r.check(err)
	if s.Currency = cmp.Or(s.Currency, currency); currency != s.Currency && !s.otherCurrency {
		s.otherCurrency = true
		r.file.Problem(r.Line(), "an amount is in %s, but the statement is in %s", currency, s.Currency)
	}
	return currency
}

// amount is unsigned. what is the element that holds it.
func (r *reader) amount(s *section, what string, m money, side side) bankfile.Amount {
	switch {
	case m.number == "":
		r.Fail(fmt.Errorf("the %s has no Amt", what))
	case side == "":
		r.Fail(fmt.Errorf("the %s has no CdtDbtInd", what))
	case m.currency == "":
		r.Fail(fmt.Errorf("the %s's Amt has no Ccy", what))
	}
	amount, err := r.currency(s, m.currency).Parse(m.number)
	if err != nil {
		r.Fail(fmt.Errorf("the %s's Amt %s %w", what, bankfile.Quote(m.number), err))
	}
	return amount
}

func (r *reader) readBalance(s *section) {
	var (
		code, subtype string
		written       money
		side          side
		at            moment
	)
	for name := range r.Children() {
		switch name {
		case "Tp":
			for name := range r.Children() {
				switch name {
				case "CdOrPrtry":
					code = r.idAt("Cd")
				case "SubTp":
					subtype = r.idAt("Cd")
				}
			}
		case "Amt":
			written = r.money()
		case "CdtDbtInd":
			side = r.side()
		case "Dt":
			at = r.moment(name)
		}
	}
	place := map[string]**bankfile.Amount{"OPBD": &s.Opening, "PRCD": &s.carried, "CLBD": &s.Closing}[code]
	if place == nil || subtype == "INTM" { // which only links one page to the next
		return
	}
	amount := side.sign(r.amount(s, "Bal", written, side))
	if *place != nil && **place != amount {
		r.file.Problem(r.Line(), "the balance %s is given twice, with different amounts", code)
	}
	*place = &amount
	s.dates.noteBalance(code, at)
}

// finish checks a statement once its pages are joined, and dates it.
func (r *reader) finish(s *section) error {
	var err error
	if s.Days, err = s.dates.days(s.FedNow); err != nil {
		return fmt.Errorf("line %d: %w", s.Line, err)
	}
	if s.Days == (recon.Range{}) && s.Scope != bankfile.PartOfDay && s.FedNow {
		return fmt.Errorf("line %d: the report has no CreDtTm, which gives its day", s.Line)
	}
	r.file.Statements = append(r.file.Statements, &s.Statement)
	if s.otherCurrency {
		return nil
	}
	if err := r.checkSummary(s); err != nil {
		return err
	}
	if s.Page.Number == 0 {
		r.file.CheckRoll(&s.Statement)
	} else if s.Scope == bankfile.WholeDays {
		s.Scope = bankfile.OnePage
	}
	return nil
}
