package camt

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"payrecon/jobs/internal/wire/bankfile"
	"payrecon/recon"
)

// messageKey is shared by the pages of one message. An id may be the same each day, as FedNow's is.
type messageKey struct {
	form, id string
	day      recon.Date
}

// statementKey is shared by the pages of one statement.
type statementKey struct {
	messageKey
	account recon.Account
}

func (s *section) keys() (messageKey, statementKey) {
	day := s.dates.created
	return messageKey{s.Form, s.message.id, day}, statementKey{messageKey{s.Form, s.id, day}, s.Account}
}

// pages are those that the file has of something, by number. A copy takes the place of the one before it.
type pages struct {
	seen          map[int]*section
	last, highest int
}

func addPage[Key comparable](all map[Key]*pages, key Key, page bankfile.Page, s *section) {
	if page.Number == 0 {
		return
	}
	if all[key] == nil {
		all[key] = &pages{seen: map[int]*section{}}
	}
	p := all[key]
	p.seen[page.Number], p.highest = s, max(p.highest, page.Number)
	if page.Last {
		p.last = page.Number
	}
}

func (p *pages) complete() bool { return p != nil && p.last == p.highest && len(p.seen) == p.last }

// joinPages makes one statement of pages that are all in the file, in any order, and finishes each statement.
func (r *reader) joinPages() error {
	messages, statements := map[messageKey]*pages{}, map[statementKey]*pages{}
	for _, s := range r.sections {
		message, statement := s.keys()
		addPage(messages, message, s.message.page, s)
		addPage(statements, statement, s.Page, s)
	}
	joined := map[statementKey]bool{}
	for _, s := range r.sections {
		message, statement := s.keys()
		// A message of many accounts may have this one on only some of its pages.
		switch own := statements[statement]; {
		case s.Page.Number == 0:
		case joined[statement], own.seen[s.Page.Number] != s:
			continue
		case own.complete(), s.Page == s.message.page && messages[message].complete():
			joined[statement] = true
			var err error
			if s, err = r.join(own); err != nil {
				return err
			}
		}
		if err := r.finish(s); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) join(p *pages) (*section, error) {
	numbers := slices.Sorted(maps.Keys(p.seen))
	whole := *p.seen[numbers[0]]
	whole.Page = bankfile.Page{}
	for _, number := range numbers[1:] {
		page := p.seen[number]
		if page.Currency != "" && whole.Currency != "" && page.Currency != whole.Currency {
			return nil, fmt.Errorf("line %d: this page is in %s, but the one before it is in %s", page.Line, page.Currency, whole.Currency)
		}
		if err := cmp.Or(whole.Booked.Merge(page.Booked), whole.unbooked.Merge(page.unbooked)); err != nil {
			return nil, fmt.Errorf("line %d: %w", page.Line, err)
		}
		whole.Sections = append(whole.Sections, page.Sections...)
		whole.NotBooked += page.NotBooked
		whole.Currency, whole.summary = cmp.Or(whole.Currency, page.Currency), cmp.Or(whole.summary, page.summary)
		whole.Opening, whole.Closing = cmp.Or(whole.Opening, page.Opening), cmp.Or(page.Closing, whole.Closing)
		whole.otherCurrency = whole.otherCurrency || page.otherCurrency
		whole.dates.merge(page.dates)
	}
	return &whole, nil
}
