package bankfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"payrecon/recon"
)

// Plan is what a file says of the rails' days.
type Plan struct {
	Claims []recon.RecordClaim
	// Notes say what of the file stands for no day, and what was taken on trust.
	Notes []string
	// places has each section whose entries count.
	places map[Section]place
}

// place is where a section's entries go.
type place struct {
	// claims is the Section of those that they count for.
	claims int
	days   recon.Range
	// replaced are the days of which the file says something else later.
	replaced map[recon.Date]bool
}

// dayIn gives an entry that was booked outside its statement's days to the nearest, when the balance moved.
func dayIn(days recon.Range, booked recon.Date) recon.Date {
	return min(max(booked, days.From), days.To)
}

// Place dates an entry, and gives the Section of the claim that it counts for, if any.
func (p *Plan) Place(picked *Picked) (section int, counts bool) {
	place, counts := p.places[picked.Section]
	picked.Entry.Date = dayIn(place.days, picked.Entry.Date)
	return place.claims, counts && !place.replaced[picked.Entry.Date]
}

// planner goes through a file's statements in order.
type planner struct {
	*Sorter
	Plan
	bankDays map[recon.RailDate]*bankDay
	// These count what the notes tell of.
	others, parts, pages, tests, leftOut, guessed int
	// planned counts the days of banks' statements.
	planned int
}

// Plan follows the last Pick. Its error says why nothing of the file may be loaded.
func (o *Sorter) Plan(file *File) (*Plan, error) {
	if !file.AddsUp() {
		return nil, errors.New("it does not add up:\n  " + strings.Join(file.ListProblems(), "\n  "))
	}
	p := planner{Sorter: o, Plan: Plan{places: map[Section]place{}}, bankDays: map[recon.RailDate]*bankDay{}}
	for _, s := range file.Statements {
		if err := p.add(s); err != nil {
			return nil, fmt.Errorf("line %d: %w", s.Line, err)
		}
	}
	if err := cmp.Or(p.addOthersPages(file), p.claimBankDays()); err != nil {
		return nil, err
	}
	switch all := len(file.Statements); {
	case all == 0:
		return nil, errors.New("it names no account")
	case p.tests > 0 && p.tests+p.others == all:
		return nil, errors.New("it is a test (group status 4), which is never loaded")
	case p.others < all || slices.ContainsFunc(file.Statements, mayLeaveUsOut):
		p.writeNotes()
		return &p.Plan, nil
	case file.Statements[0].FedNow:
		return nil, errOthersReport(file.Statements[0], o.Routing)
	default:
		return nil, errNoAccount(file.Statements[0], all-1)
	}
}

func (p *planner) add(s *Statement) error {
	accounts := p.accountsOf(s)
	switch {
	case s.Scope == Test:
		p.tests++
	case len(accounts) == 0:
		p.others++
	case s.Currency != Dollars && s.Currency != "":
		return fmt.Errorf("the statement is in %s, and only US dollars are reconciled", s.Currency)
	case s.isTooLarge():
		return errTooMuch
	case s.Scope == PartOfDay:
		p.parts++
	case s.FedNow:
		return p.addFedNow(s)
	case s.Scope == OnePage:
		p.pages++
	default:
		return p.addBank(s, accounts)
	}
	return nil
}

func (s *Statement) isTooLarge() bool {
	stated := cmp.Or(s.Stated, &s.Booked)
	amounts := []*Amount{s.Opening, s.Closing, &s.Booked.Debits.Amount, &s.Booked.Credits.Amount, &stated.Debits.Amount, &stated.Credits.Amount}
	return slices.ContainsFunc(amounts, func(a *Amount) bool { return a != nil && max(*a, -*a) > maxCents })
}

// sortedOf lists what was picked from a statement's sections.
func (p *planner) sortedOf(s *Statement) (all []*sorted) {
	for _, section := range s.Sections {
		if one := p.sections[section]; one != nil {
			all = append(all, one)
		}
	}
	return all
}

// figuresOf gives a statement's figures for each of its days that has entries.
func (p *planner) figuresOf(s *Statement) (map[recon.RailDate]figures, error) {
	days := map[recon.RailDate]figures{}
	for _, section := range p.sortedOf(s) {
		for key, more := range section.days {
			if key.Date == 0 && s.Days.From != s.Days.To {
				return nil, fmt.Errorf("the statement runs from %s, and has an entry with no booking date", s.Days)
			}
			key.Date = dayIn(s.Days, key.Date)
			days[key] = days[key].plus(*more)
		}
	}
	return days, nil
}

func (p *planner) writeNotes() {
	note := func(count int, format string) {
		if count > 0 {
			p.Notes = append(p.Notes, fmt.Sprintf(format, recon.Number(count)))
		}
	}
	note(p.parts, "Reports of part of a day, which are kept but stand for no day: %s.")
	note(p.pages, "Pages that stand for no day until all of their statement is joined into one file: %s.")
	note(p.tests, "Test statements left out: %s.")
	note(p.others, "Statements of other accounts left out: %s.")
	note(p.leftOut, "Entries left out as no rail's: %s.")
	note(p.guessed, "Entries taken as funding because no setting names their code: %s.")
}
