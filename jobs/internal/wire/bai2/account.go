package bai2

import (
	"errors"
	"fmt"

	"payrecon/jobs/internal/wire/bankfile"
	"payrecon/recon"
)

// Type codes.
const (
	openingLedger = 10
	closingLedger = 15
	totalCredits  = 100
	totalDebits   = 400
)

func isCredit(code int) bool { return 101 <= code && code <= 399 || 920 <= code && code <= 959 }

func isDebit(code int) bool { return 401 <= code && code <= 699 || 960 <= code && code <= 999 }

// account reads from an 03 record to its 49.
type account struct {
	reader
	*bankfile.Statement
	control control
	// The summaries are nil unless stated. A bank that does not count gives them a count of zero.
	credits, debits *bankfile.Total
	// negativeAt is the first line whose entry has a minus sign.
	negativeAt int
	entry      bankfile.Entry
}

func (a *account) readSummaries() {
	for a.more() {
		text := a.field()
		if text == "" { // banks pad a line, or a missing summary, with any number of commas
			continue
		}
		code, amount := a.typeCode(text), a.amount("the amount")
		count, _ := a.count("the number of items")
		if a.skipFunds(); amount == nil {
			continue
		}
		a.fail(a.control.total.Add(*amount))
		switch code {
		case openingLedger:
			setOnce(a, &a.Opening, *amount, text)
		case closingLedger:
			setOnce(a, &a.Closing, *amount, text)
		case totalCredits:
			setOnce(a, &a.credits, bankfile.Total{Count: count, Amount: *amount}, text)
		case totalDebits:
			setOnce(a, &a.debits, bankfile.Total{Count: count, Amount: *amount}, text)
		}
	}
}

func setOnce[T comparable](a *account, place **T, value T, code string) {
	if *place != nil && **place != value {
		a.file.Problem(a.at.number, "type code %s is given twice, with different figures", code)
	}
	*place = &value
}

func (a *account) readDetail() {
	a.fail(a.file.CountEntry())
	e := &a.entry
	*e = bankfile.Entry{Line: a.at.number, Section: a.Sections[0]}
	e.Codes[0] = a.field()
	code, amount := a.typeCode(e.Codes[0]), a.amount("the amount")
	a.skipFunds()
	e.IDs[recon.EntryReference] = a.id("the bank's reference")
	e.IDs[recon.EntryEndToEndID] = a.id("the customer's reference")
	e.IDs[recon.EntryText] = a.text()
	if amount != nil {
		e.Amount = *amount
	}
	switch moves := isCredit(code) || isDebit(code); {
	case !moves && e.Amount == 0: // such as 890, which is only a message
		a.NotBooked++
		return
	case !moves:
		a.failAt(e.Line, fmt.Errorf("the entry has an amount, but its type code %s is neither a credit nor a debit", bankfile.Quote(e.Codes[0])))
	case amount == nil:
		a.failAt(e.Line, errors.New("the entry has no amount"))
	case e.Amount < 0 && a.negativeAt == 0:
		a.negativeAt = e.Line
	}
	a.fail(a.control.total.Add(e.Amount))
	a.fail(a.Booked.Of(isDebit(code)).Merge(bankfile.Total{Count: 1, Amount: e.Amount}))
	if isDebit(code) {
		e.Amount = -e.Amount
	}
	if a.err == nil {
		a.failAt(e.Line, a.visit(a.Statement, e))
	}
}

// checkFigures sets the entries beside the summaries and the balances.
func (a *account) checkFigures() {
	if a.credits != nil || a.debits != nil {
		a.Stated = &bankfile.Sides{Credits: a.checkSide("credit", a.credits, a.Booked.Credits), Debits: a.checkSide("debit", a.debits, a.Booked.Debits)}
	}
	if a.negativeAt > 0 && (a.Opening == nil || a.Closing == nil) {
		a.file.Problem(a.negativeAt, "the entry has a minus sign, and no opening and closing balance show whether that reverses its type code")
	}
}

// checkSide gives the side's whole total. The format lets a bank sum up entries that it does not list, but not list more than it sums up.
func (a *account) checkSide(side string, stated *bankfile.Total, listed bankfile.Total) bankfile.Total {
	switch {
	case stated == nil:
		return listed
	case stated.Amount > listed.Amount:
		a.Unlisted = true
	case stated.Amount < listed.Amount:
		a.file.Problem(a.Line, "the %ss are stated as %s, but those listed add up to %s", side, a.Currency.Format(stated.Amount), a.Currency.Format(listed.Amount))
	case stated.Count > 0 && stated.Count < listed.Count:
		a.file.Problem(a.Line, "the account states %s, but lists %d", recon.Plural(stated.Count, side), listed.Count)
	}
	return *stated
}
