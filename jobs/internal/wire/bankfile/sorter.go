package bankfile

import (
	"errors"
	"fmt"
	"hash/maphash"

	"payrecon/recon"
)

const (
	// maxCents is $10 trillion, which keeps sums over many days far from overflowing.
	maxCents Amount = 1e15
	// maxSectionDays bounds the days of all our statements in a file.
	maxSectionDays = 100_000
)

var (
	errTooMuch     = fmt.Errorf("an amount is over the limit of %s", recon.Cents(maxCents).Dollars())
	errTooManyDays = fmt.Errorf("the file's statements are over the limit of %s days in all: split it", recon.Number(maxSectionDays))
)

// Sorter picks the rails' entries out of one file as it is read, and then makes a [Plan] of it.
type Sorter struct {
	// Routing is the institution's, by which FedNow names it.
	Routing  recon.RoutingNumber
	Accounts Accounts
	// Today is a rail's day that has not ended.
	Today func(recon.Rail) recon.Date

	seed     maphash.Seed
	sections map[Section]*sorted
	days     int
}

// sorted is what was picked from one section.
type sorted struct {
	accounts Accounts
	// days are by the entries' own dates, which may be zero or outside the statement's.
	days map[recon.RailDate]*figures
	// digest is the same for a copy.
	digest           uint64
	leftOut, guessed int
}

// figures are those of one rail's day.
type figures struct {
	recon.EntrySums
	fees recon.Cents
}

func (f figures) plus(more figures) figures {
	return figures{f.Plus(more.EntrySums), f.fees + more.fees}
}

// Picked is an entry of a rail's, which [Plan.Place] has yet to date.
type Picked struct {
	Section Section
	Entry   recon.Entry
}

// accountsOf gives the settings that apply to a statement: none if it is not ours.
func (o *Sorter) accountsOf(s *Statement) (accounts Accounts) {
	all := o.Accounts
	if s.FedNow {
		all = Accounts{{Number: recon.Account(o.Routing), Rail: recon.FedNow}}
	}
	for _, a := range all {
		if a.Is(s.Account) {
			accounts = append(accounts, a)
		}
	}
	return accounts
}

// Pick takes each entry of the file in turn, and reports whether it is an item of a rail's record.
func (o *Sorter) Pick(s *Statement, e *Entry) (picked Picked, isItem bool, err error) {
	if o.sections == nil {
		o.sections, o.seed = map[Section]*sorted{}, maphash.MakeSeed()
	}
	section := o.sections[e.Section]
	if section == nil {
		section = &sorted{accounts: o.accountsOf(s), days: map[recon.RailDate]*figures{}}
		o.sections[e.Section] = section
	}
	if len(section.accounts) == 0 || e.Amount == 0 {
		return picked, false, nil
	}
	if max(e.Amount, -e.Amount) > maxCents {
		return picked, false, errTooMuch
	}
	item := recon.Entry{Date: e.Date, Amount: recon.Cents(e.Amount), IDs: e.IDs}
	if err := section.classify(e, &item); err != nil {
		return picked, false, err
	}
	if section.digest += maphash.Comparable(o.seed, item); item.Rail == "" {
		section.leftOut++
		return picked, false, nil
	}
	key := recon.RailDate{Date: item.Date, Rail: item.Rail}
	if section.days[key] == nil {
		if o.days++; o.days > maxSectionDays {
			return picked, false, errTooManyDays
		}
		section.days[key] = new(figures)
	}
	if item.Kind == feeEntry {
		section.days[key].fees -= item.Amount
		return picked, false, nil
	}
	section.days[key].Add(&item)
	return Picked{e.Section, item}, true, nil
}

// classify leaves the item without a rail if the entry is none's.
func (s *sorted) classify(e *Entry, item *recon.Entry) error {
	for _, account := range s.accounts {
		kind, guessed := account.kindOf(e)
		if kind == "" {
			continue
		}
		if item.Rail != "" {
			return errors.New("the entry fits both rails' settings: give them codes or a text that only one rail's entries have")
		}
		if item.Rail, item.Kind = account.Rail, kind; guessed {
			s.guessed++
		}
	}
	return nil
}
