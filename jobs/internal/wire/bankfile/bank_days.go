package bankfile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"payrecon/recon"
)

// bankClaims is the Section of all claims from banks' statements: what a file says twice of a day is settled here.
const bankClaims = 0

// bankDay is what a file says of one rail's day. With no statements, it deletes the day.
type bankDay struct {
	account    Account
	statements []*Statement
	figures
	// The balances are the account's, whether or not they are the rail's.
	opening, closing recon.Stated
}

func stated(amount *Amount) recon.Stated {
	if amount == nil {
		return recon.Stated{}
	}
	return recon.Stated{Amount: recon.Cents(*amount), Given: true}
}

func (p *planner) addBank(s *Statement, accounts Accounts) error {
	switch {
	case s.Days == recon.Range{}:
		return errors.New("the statement names no day: it has no FrToDt, no dated closing balance and no booking date")
	case s.Unlisted && s.Scope != Deletion:
		return errors.New("the account's totals count entries that the file does not list: ask the bank for a file with full detail")
	case s.Scope == WholeDays && p.isCopy(s, accounts[0].Rail):
		return nil
	}
	days, err := p.figuresOf(s)
	if err != nil {
		return err
	}
	for _, account := range accounts {
		if s.Days.To > p.Today(account.Rail) {
			return fmt.Errorf("the statement is for %s, which is in the future", s.Days)
		}
		if p.planned += int(s.Days.To-s.Days.From) + 1; p.planned > maxSectionDays {
			return errTooManyDays
		}
		if err := p.addDays(s, account, days); err != nil {
			return err
		}
	}
	if s.Scope != Deletion {
		for _, section := range s.Sections {
			p.places[section] = place{bankClaims, s.Days, map[recon.Date]bool{}}
		}
		for _, section := range p.sortedOf(s) {
			p.leftOut, p.guessed = p.leftOut+section.leftOut, p.guessed+section.guessed
		}
	}
	return nil
}

// isCopy reports whether a statement with the same days, balances and entries stands already.
func (p *planner) isCopy(s *Statement, rail recon.Rail) bool {
	day := p.bankDays[recon.RailDate{Date: s.Days.From, Rail: rail}]
	return day != nil && slices.ContainsFunc(day.statements, func(earlier *Statement) bool {
		return earlier.Days == s.Days && earlier.Booked == s.Booked && p.digestOf(earlier) == p.digestOf(s) &&
			stated(earlier.Opening) == stated(s.Opening) && stated(earlier.Closing) == stated(s.Closing)
	})
}

func (p *planner) digestOf(s *Statement) (digest uint64) {
	for _, section := range p.sortedOf(s) {
		digest += section.digest
	}
	return digest
}

// addDays gives balances between a statement's ends only where both ends are given, and so prove its entries.
func (p *planner) addDays(s *Statement, account Account, days map[recon.RailDate]figures) error {
	balance := stated(s.Opening)
	for date := range s.Days.Days() {
		key := recon.RailDate{Date: date, Rail: account.Rail}
		day := &bankDay{account: account, statements: []*Statement{s}, figures: days[key], opening: balance}
		switch {
		case date == s.Days.To:
			day.closing = stated(s.Closing)
		case account.Dedicated && s.Opening != nil && s.Closing != nil:
			day.closing = recon.Stated{Amount: balance.Amount + day.line(key).Moved(), Given: true}
		}
		if balance = day.closing; s.Scope == Deletion {
			day.statements = nil
		}
		if earlier := p.bankDays[key]; earlier != nil && len(earlier.statements) > 0 && s.Scope == WholeDays {
			if err := earlier.extend(day); err != nil {
				return err
			}
			continue
		} else if earlier != nil {
			p.replace(earlier, date)
		}
		p.bankDays[key] = day
	}
	return nil
}

func (p *planner) replace(day *bankDay, date recon.Date) {
	for _, s := range day.statements {
		for _, section := range s.Sections {
			p.places[section].replaced[date] = true
		}
	}
}

// maxStatementsADay keeps the search for a copy quick.
const maxStatementsADay = 1000

// extend adds a further statement of the same day, unless their balances show that it does not follow on.
func (d *bankDay) extend(more *bankDay) error {
	first, s := d.statements[0], more.statements[0]
	follows := func(closing, opening recon.Stated) bool { return closing.Given && closing == opening }
	switch {
	case len(d.statements) == maxStatementsADay:
		return fmt.Errorf("the account is over the limit of %d statements a day", maxStatementsADay)
	case first.Days != s.Days || s.Days.From != s.Days.To:
		return fmt.Errorf("the statement for %s overlaps the one for %s at line %d: import them one by one, the right one last", s.Days, first.Days, first.Line)
	case follows(d.closing, more.opening):
		d.closing = more.closing
	case follows(more.closing, d.opening):
		d.opening = more.opening
	case d.closing.Given && more.closing.Given, d.opening.Given && more.opening.Given:
		return fmt.Errorf("the account's statement for %s is at line %d too, and neither opens with the other's closing balance: import them one by one, the right one last", s.Days, first.Line)
	default:
		d.opening, d.closing = cmp.Or(d.opening, more.opening), cmp.Or(d.closing, more.closing)
	}
	d.statements, d.figures = append(d.statements, s), d.plus(more.figures)
	return nil
}

func (d *bankDay) line(key recon.RailDate) recon.StatementLine {
	line := recon.StatementLine{Date: key.Date, Rail: key.Rail, Sent: d.Sent, Received: d.Received, Fees: d.fees}
	if d.account.Dedicated || len(d.account.FundingCodes) > 0 || d.Funding.Count+d.Drawdown.Count > 0 {
		line.Funding, line.Drawdown = recon.Stated{Amount: d.Funding.Amount, Given: true}, recon.Stated{Amount: d.Drawdown.Amount, Given: true}
	}
	if d.account.Dedicated {
		line.Opening, line.Closing = d.opening, d.closing
	}
	return line
}

func (p *planner) claimBankDays() error {
	for _, key := range slices.SortedFunc(maps.Keys(p.bankDays), recon.RailDate.Compare) {
		day, claim := p.bankDays[key], recon.RecordClaim{RailDate: key, Section: bankClaims}
		if claim.Deletes = len(day.statements) == 0; !claim.Deletes {
			line := day.line(key)
			if reached := line.Opening.Amount + line.Moved(); line.Opening.Given && line.Closing.Given && reached != line.Closing.Amount {
				return fmt.Errorf("line %d: the account's statements for %s together do not add up: they give %s, but the closing balance is %s",
					day.statements[0].Line, key.Date, reached, line.Closing.Amount)
			}
			claim.Totals, claim.Page, claim.LastPage = &line, 1, true
		}
		p.Claims = append(p.Claims, claim)
	}
	return nil
}
