package camt

import (
	"fmt"
	"strings"

	"payrecon/jobs/internal/wire/bankfile"
)

// summary is a TxsSummry. Its sums name no currency, so they stay text until the statement's is known.
type summary struct {
	line                 int
	all, credits, debits figures
}

// figures are one of its totals, any part of which may be left out.
type figures struct {
	count    *int
	sum, net string
	netSide  side
}

func (r *reader) readSummary() summary {
	s := summary{line: r.Line()}
	for name := range r.Children() {
		switch name {
		case "TtlNtries":
			r.readFigures(&s.all)
		case "TtlCdtNtries":
			r.readFigures(&s.credits)
		case "TtlDbtNtries":
			r.readFigures(&s.debits)
		}
	}
	return s
}

func (r *reader) readFigures(f *figures) {
	for name := range r.Descendants() {
		switch name {
		case "NbOfNtries":
			f.count = new(r.count(name))
		case "Sum":
			f.sum = r.id(name)
		case "TtlNetNtryAmt", "Amt": // version 02's, and 08's in TtlNetNtry
			f.net = r.id(name)
		case "CdtDbtInd":
			f.netSide = r.side()
		}
	}
}

// comparison sets a summary beside some entries.
type comparison struct {
	currency    bankfile.Currency
	differences []string
	err         error
}

func (c *comparison) parse(name, text string) bankfile.Amount {
	amount, err := c.currency.Parse(text)
	if err != nil && c.err == nil {
		c.err = fmt.Errorf("%s: %s %w", name, bankfile.Quote(text), err)
	}
	return amount
}

// total gives what is stated, and the entries' own figure for what is not.
func (c *comparison) total(name string, f figures, listed bankfile.Total) bankfile.Total {
	stated := listed
	if f.count != nil {
		stated.Count = *f.count
	}
	if f.sum != "" {
		stated.Amount = c.parse(name, f.sum)
	}
	if stated != listed {
		c.differences = append(c.differences, fmt.Sprintf("%s states %d for %s, but the entries are %d for %s",
			name, stated.Count, c.currency.Format(stated.Amount), listed.Count, c.currency.Format(listed.Amount)))
	}
	return stated
}

func (c *comparison) net(f figures, listed bankfile.Amount) {
	if f.net == "" {
		return
	}
	unsigned, negative := strings.CutPrefix(f.net, "-")
	stated := c.parse("TtlNtries", unsigned)
	if negative || f.netSide == debit || f.netSide == "" && listed < 0 {
		stated = -stated
	}
	if stated != listed {
		c.differences = append(c.differences, fmt.Sprintf("TtlNtries states a net of %s, but the entries give %s", c.currency.Format(stated), c.currency.Format(listed)))
	}
}

func (s summary) compare(currency bankfile.Currency, listed bankfile.Sides) (bankfile.Sides, comparison) {
	c := comparison{currency: currency}
	stated := bankfile.Sides{Credits: c.total("TtlCdtNtries", s.credits, listed.Credits), Debits: c.total("TtlDbtNtries", s.debits, listed.Debits)}
	c.total("TtlNtries", s.all, bankfile.Total{Count: listed.Credits.Count + listed.Debits.Count, Amount: listed.Credits.Amount + listed.Debits.Amount})
	c.net(s.all, listed.Net())
	return stated, c
}

// checkSummary compares only where all the entries are at hand.
func (r *reader) checkSummary(s *section) error {
	if s.summary.line == 0 {
		return nil
	}
	stated, c := s.summary.compare(s.Currency, s.Booked)
	if c.err != nil {
		return fmt.Errorf("line %d: %w", s.summary.line, c.err)
	}
	if s.summary.credits != (figures{}) || s.summary.debits != (figures{}) {
		if half := s.summary.halfStated(); half != "" && (s.Unlisted || s.FedNow && s.Page.Number > 0) {
			return fmt.Errorf("line %d: %s needs both NbOfNtries and Sum", s.summary.line, half)
		}
		s.Stated = &stated
	}
	if len(c.differences) == 0 || s.Unlisted || s.Page.Number > 0 {
		return nil
	}
	// A bank may count pending entries too. FedNow counts only what settled.
	if all := s.Booked; !s.FedNow && all.Merge(s.unbooked) == nil {
		if _, c := s.summary.compare(s.Currency, all); len(c.differences) == 0 {
			return nil
		}
	}
	for _, difference := range c.differences {
		r.file.Problem(s.summary.line, "%s", difference)
	}
	return nil
}

// halfStated names a side that has a count or a sum, but not both.
func (s summary) halfStated() string {
	switch {
	case (s.credits.count == nil) != (s.credits.sum == ""):
		return "TtlCdtNtries"
	case (s.debits.count == nil) != (s.debits.sum == ""):
		return "TtlDbtNtries"
	default:
		return ""
	}
}
