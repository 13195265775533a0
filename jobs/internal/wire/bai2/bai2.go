// Package bai2 reads a bank's BAI2 file as it streams, and checks its control totals.
package bai2

import (
	"errors"
	"fmt"
	"io"

	"payrecon/jobs/internal/wire/bankfile"
	"payrecon/recon"
)

// The records' codes.
const (
	fileHeader     = "01"
	groupHeader    = "02"
	accountHeader  = "03"
	detail         = "16"
	accountTrailer = "49"
	groupTrailer   = "98"
	fileTrailer    = "99"
)

type reader struct {
	*scanner
	file  *bankfile.File
	visit bankfile.Visit
}

// Read takes one file, or several in a row. One that does not add up is no error: the result says how.
func Read(content io.Reader, visit bankfile.Visit) (*bankfile.File, error) {
	r := reader{newScanner(content), new(bankfile.File), visit}
	for r.expect(fileHeader, "a file header (01)") {
		if r.readFile(); r.ahead.code == "" {
			break
		}
	}
	if r.err != nil {
		return nil, r.err
	}
	return r.file, nil
}

// expect takes the record that must come next.
func (r reader) expect(code, wanted string) bool {
	switch {
	case r.take(code):
		return true
	case r.ahead.code == "":
		r.failAt(max(r.scanned, 1), fmt.Errorf("the file ends where %s is due: %w", wanted, bankfile.ErrCutShort))
	default:
		r.failAt(r.ahead.number, fmt.Errorf("a record with the code %s stands where %s is due", bankfile.Quote(r.ahead.code), wanted))
	}
	return false
}

// control is what a trailer must state of a file, a group or an account.
type control struct {
	// first numbers the header among the records.
	first   int
	members int
	total   bankfile.Amount
}

func (r reader) include(c *control, memberTotal bankfile.Amount) {
	c.members++
	r.fail(c.total.Add(memberTotal))
}

// checkTrailer reads a trailer, in which any figure may be blank. It returns the total that the next level must count,
// which is the stated one, so that one wrong figure is one problem.
func (r reader) checkTrailer(c control, level, member string) bankfile.Amount {
	line, total := r.at.number, c.total
	if stated := r.amount("the control total"); stated != nil && *stated != total {
		r.file.Problem(line, "the %s's trailer states a total of %d, but its amounts add up to %d", level, *stated, total)
		total = *stated
	}
	if member != "" {
		if stated, given := r.count("the number of " + member + "s"); given && stated != c.members {
			r.file.Problem(line, "the %s's trailer states %s, but it has %d", level, recon.Plural(stated, member), c.members)
		}
	}
	stated, given := r.count("the number of records")
	if r.end(); given && stated != r.records-c.first+1 {
		r.file.Problem(line, "the %s's trailer states %s, but it has %d", level, recon.Plural(stated, "record"), r.records-c.first+1)
	}
	return total
}

func (r reader) readFile() {
	c := control{first: r.records}
	r.skip(2) // sender and receiver
	created := r.date("the file's date")
	r.skip(2) // time and number
	if r.width, _ = r.count("the record length"); r.width == 0 {
		r.width = usualWidth
	}
	r.skip(1) // block size
	if version := r.field(); version != "" && version != "2" {
		r.failf("the version is %s, and only BAI version 2 is read", bankfile.Quote(version))
	}
	for r.end(); r.take(groupHeader); {
		r.include(&c, r.readGroup(created))
	}
	if r.expect(fileTrailer, "a group (02) or the file's trailer (99)") {
		r.checkTrailer(c, "file", "group")
	}
}

// group is what its header says of each of its accounts.
type group struct {
	day      recon.Date
	currency bankfile.Currency
	scope    bankfile.Scope
	// mayBeEarly is set if it was written on its own day, and does not say whether that day was over.
	mayBeEarly bool
}

var scopeOfStatus = map[string]bankfile.Scope{"1": bankfile.WholeDays, "2": bankfile.Deletion, "3": bankfile.Correction, "4": bankfile.Test}

func (r reader) readGroupHeader(created recon.Date) (g group) {
	r.skip(2) // receiver and originator
	status := r.field()
	if g.scope = scopeOfStatus[status]; g.scope == "" {
		r.failf("the group status %s is not 1, 2, 3 or 4", bankfile.Quote(status))
	}
	g.day = r.date("the as-of date")
	r.skip(1) // the time, which banks write in many ways
	g.currency = r.currency(bankfile.Dollars)
	switch modifier := r.field(); modifier {
	case "":
		g.mayBeEarly = created <= g.day
	case "1", "2":
	case "3", "4":
		if g.scope != bankfile.Test {
			g.scope = bankfile.PartOfDay
		}
	default:
		r.failf("the as-of date modifier %s is not 1, 2, 3 or 4", bankfile.Quote(modifier))
	}
	r.end()
	return g
}

func (r reader) readGroup(created recon.Date) bankfile.Amount {
	c := control{first: r.records}
	var statements []*bankfile.Statement
	seen := map[recon.Account]bool{}
	for g := r.readGroupHeader(created); r.take(accountHeader); {
		statement, total := r.readAccount(g)
		if seen[statement.Account] && statement.Scope == bankfile.Correction { // whose second part adds to its first
			statement.Scope = bankfile.WholeDays
		}
		statements, seen[statement.Account] = append(statements, statement), true
		r.include(&c, total)
	}
	for _, s := range joinSplit(statements) {
		if r.file.Statements = append(r.file.Statements, s); s.Scope != bankfile.Deletion { // which need not repeat the entries
			r.file.CheckRoll(s)
		}
	}
	if !r.expect(groupTrailer, "an account (03) or the group's trailer (98)") {
		return 0
	}
	return r.checkTrailer(c, "group", "account")
}

func (r reader) readAccount(g group) (*bankfile.Statement, bankfile.Amount) {
	section, err := r.file.NextSection()
	r.fail(err)
	a := account{reader: r, control: control{first: r.records}, Statement: &bankfile.Statement{
		Line: r.at.number, Sections: []bankfile.Section{section}, Form: "BAI2", Days: recon.Range{From: g.day, To: g.day}, Scope: g.scope,
	}}
	if a.Account = recon.Account(r.id("the account number")); a.Account == "" {
		r.fail(errors.New("the account has no number"))
	}
	a.Currency = r.currency(g.currency)
	for a.readSummaries(); r.take(detail); {
		a.readDetail()
	}
	if !r.expect(accountTrailer, "an entry (16) or the account's trailer (49)") {
		return a.Statement, 0
	}
	if g.mayBeEarly && a.Closing == nil && (a.Scope == bankfile.WholeDays || a.Scope == bankfile.Correction) {
		a.Scope = bankfile.PartOfDay
	}
	a.checkFigures()
	return a.Statement, r.checkTrailer(a.control, "account", "")
}
