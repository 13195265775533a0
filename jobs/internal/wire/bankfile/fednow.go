package bankfile

import (
	"errors"
	"fmt"

	"payrecon/recon"
)

func (t Total) inCents() recon.Total {
	return recon.Total{Count: t.Count, Amount: recon.Cents(t.Amount)}
}

// fedNowClaim has a Section of its own, so that the store settles copies and pages within a file as it does between files.
func (p *planner) fedNowClaim(s *Statement) (recon.RecordClaim, error) {
	claim := recon.RecordClaim{RailDate: recon.RailDate{Date: s.Days.To, Rail: recon.FedNow}, Section: bankClaims + 1 + int(s.Sections[0])}
	if claim.Date >= p.Today(recon.FedNow) {
		return claim, fmt.Errorf("the report is for %s, and FedNow has not yet closed that day", claim.Date)
	}
	if !s.Unlisted {
		claim.Page, claim.LastPage = max(s.Page.Number, 1), s.Page.Last || s.Page.Number == 0
	}
	return claim, nil
}

func (p *planner) addFedNow(s *Statement) error {
	claim, err := p.fedNowClaim(s)
	if err != nil {
		return err
	}
	line := recon.StatementLine{Date: claim.Date, Rail: claim.Rail, WithFunding: true}
	switch {
	case !s.Unlisted && s.Page.Number == 0:
		days, _ := p.figuresOf(s) // which fails only for several days
		sums := days[claim.RailDate]
		line.Sent, line.Received = sums.Sent.Plus(sums.Drawdown), sums.Received.Plus(sums.Funding)
		claim.Totals = &line
	case s.Stated != nil:
		line.Sent, line.Received = s.Stated.Debits.inCents(), s.Stated.Credits.inCents()
		if max(line.Sent.Count, line.Received.Count) > MaxEntries {
			return fmt.Errorf("TxsSummry is over the limit of %s entries", recon.Number(MaxEntries))
		}
		claim.Totals = &line
	case s.Unlisted && s.Page.Number > 1:
		return nil
	case s.Unlisted:
		return errors.New("the report has no TtlCdtNtries or TtlDbtNtries")
	}
	p.Claims = append(p.Claims, claim)
	for _, section := range s.Sections {
		p.places[section] = place{claims: claim.Section, days: s.Days}
	}
	return nil
}

func errOthersReport(s *Statement, ours recon.RoutingNumber) error {
	theirs := s.Account.String()
	if len(s.Account) == len(ours) { // a routing number is no secret
		theirs = fmt.Sprintf("%q", string(s.Account))
	}
	return fmt.Errorf("it is another institution's: the report is for routing number %s, and institution.routing_number is %q", theirs, ours)
}

// mayLeaveUsOut is true of one page of a correspondent's report, since another page may have our part.
func mayLeaveUsOut(s *Statement) bool { return s.Correspondent && s.Page.Number > 0 }

// addOthersPages claims such a page as an empty one, so that the day does not wait for it.
func (p *planner) addOthersPages(file *File) error {
	type page struct {
		day    recon.Date
		number int
	}
	claimed := map[page]bool{}
	for _, claim := range p.Claims {
		claimed[page{claim.Date, claim.Page}] = true
	}
	for _, s := range file.Statements {
		if key := (page{s.Days.To, s.Page.Number}); mayLeaveUsOut(s) && s.Scope == OnePage && !s.Unlisted && !claimed[key] {
			claim, err := p.fedNowClaim(s)
			if err != nil {
				return fmt.Errorf("line %d: %w", s.Line, err)
			}
			p.Claims, claimed[key] = append(p.Claims, claim), true
		}
	}
	return nil
}
