package recon

import (
	"fmt"
	"maps"
	"slices"
)

// EntrySums are unsigned. Sent and Received are payments and returns.
type EntrySums struct {
	Sent     Total `json:"sent,omitzero"`
	Received Total `json:"received,omitzero"`
	Funding  Total `json:"funding,omitzero"`
	Drawdown Total `json:"drawdown,omitzero"`
}

// Add counts one more.
func (s *EntrySums) Add(e *Entry) {
	switch funding := e.Kind == FundingEntry; {
	case funding && e.Amount < 0:
		s.Drawdown.Add(-e.Amount)
	case funding:
		s.Funding.Add(e.Amount)
	case e.Amount < 0:
		s.Sent.Add(-e.Amount)
	default:
		s.Received.Add(e.Amount)
	}
}

// Count is that of all the entries.
func (s EntrySums) Count() int {
	return s.Sent.Count + s.Received.Count + s.Funding.Count + s.Drawdown.Count
}

// Plus adds two pages.
func (s EntrySums) Plus(other EntrySums) EntrySums {
	return EntrySums{s.Sent.Plus(other.Sent), s.Received.Plus(other.Received), s.Funding.Plus(other.Funding), s.Drawdown.Plus(other.Drawdown)}
}

// AddUpTo reports whether the entries are those that a day's totals count.
func (s EntrySums) AddUpTo(line StatementLine) bool {
	if line.WithFunding {
		s.Sent, s.Received = s.Sent.Plus(s.Drawdown), s.Received.Plus(s.Funding)
	}
	return s.Sent == line.Sent && s.Received == line.Received
}

// RecordClaim is what one section of a file says of one rail's day, once that day is over.
type RecordClaim struct {
	RailDate
	// Section tells apart the statements of one file, which count in its order.
	Section int
	// Totals are the whole day's, also on one page of several. They then stand only with all the pages.
	Totals *StatementLine
	// Page is from 1, and is 0 where the section does not list the day's entries. A whole list is page 1 and the last.
	Page     int
	LastPage bool
	// Deletes takes away all that was said of the day before.
	Deletes bool

	// The store fills in the rest.
	Import FactID
	Sums   EntrySums
	// Digest is of the page's entries, in their order.
	Digest Digest
}

// TotalsClaim is that of a row of daily totals.
func TotalsClaim(line StatementLine) RecordClaim {
	return RecordClaim{RailDate: RailDate{line.Date, line.Rail}, Totals: &line}
}

func sameTotals(a, b *StatementLine) bool { return a == b || a != nil && b != nil && *a == *b }

func sameEntries(a, b RecordClaim) bool { return a.Digest == b.Digest }

// RailDate names the day.
func (d RecordDay) RailDate() RailDate { return RailDate{d.Date, d.Rail} }

// SameAs reports whether two say the same, whichever imports brought them.
func (d RecordDay) SameAs(other RecordDay) bool {
	return sameTotals(d.Totals, other.Totals) && slices.EqualFunc(d.Pages, other.Pages, sameEntries)
}

// Records decides what stands of each day. It is given the claims of the standing imports, oldest first.
type Records map[RailDate]*dayRecord

type dayRecord struct {
	RecordDay
	// latest has the newest of each page, whether or not it stands.
	latest map[int]RecordClaim
	waits  PagesState
}

// Add takes the next claim, and reports whether it said anything new.
func (r Records) Add(c RecordClaim) (fresh bool) {
	before := r.Day(c.RailDate)
	day := r[c.RailDate]
	if day == nil || c.Deletes {
		day = &dayRecord{RecordDay: RecordDay{Date: c.Date, Rail: c.Rail}, latest: map[int]RecordClaim{}}
		r[c.RailDate] = day
	}
	if c.Page == 0 {
		day.takeTotals(c)
	} else {
		known, had := day.latest[c.Page]
		fresh = !had || !sameEntries(known, c) || known.LastPage != c.LastPage || c.Totals != nil && !sameTotals(known.Totals, c.Totals)
		day.takePage(c, fresh)
	}
	return fresh || !day.SameAs(before)
}

// takeTotals lets the first of several copies stand, so that a copy changes nothing.
func (d *dayRecord) takeTotals(c RecordClaim) {
	if c.Totals != nil && !sameTotals(d.Totals, c.Totals) {
		d.Totals, d.TotalsImport = c.Totals, c.Import
	}
}

func (d *dayRecord) takePage(c RecordClaim, fresh bool) {
	d.latest[c.Page] = c
	pages, state := d.pages()
	if state.Missing == 0 && c.Page > len(pages) {
		// The earlier pages are of a shorter report.
		state = PagesState{Missing: len(pages)}
	}
	if d.waits = state; state != (PagesState{}) {
		return
	}
	if !slices.EqualFunc(d.Pages, pages, sameEntries) {
		d.Pages, d.ItemImports, fresh = pages, nil, true
		for _, page := range pages {
			d.ItemImports = append(d.ItemImports, page.Import)
		}
	}
	for _, page := range pages {
		if fresh || page.Page == c.Page {
			d.takeTotals(page)
		}
	}
}

// PagesState says why the newest pages of a day do not stand. It is zero if they do.
type PagesState struct {
	// Missing is the first page that has not come.
	Missing int
	// Differ is set when they have no totals or do not add up to them, as while a corrected report is half loaded.
	Differ bool
}

func (d *dayRecord) pages() (pages []RecordClaim, state PagesState) {
	var sums EntrySums
	for last := false; !last; {
		page, has := d.latest[len(pages)+1]
		if !has {
			return nil, PagesState{Missing: len(pages) + 1}
		}
		pages, sums, last = append(pages, page), sums.Plus(page.Sums), page.LastPage
	}
	// A report in one piece was checked as it was read.
	if len(pages) > 1 {
		// Without totals, a correspondent's pages that never name the bank would pass for a quiet day.
		state.Differ = !slices.ContainsFunc(pages, func(page RecordClaim) bool { return page.Totals != nil }) ||
			slices.ContainsFunc(pages, func(page RecordClaim) bool { return page.Totals != nil && !sums.AddUpTo(*page.Totals) })
	}
	return pages, state
}

func (s PagesState) String() string {
	if s.Differ {
		return "they lack the bank's totals or do not add up to them, so load every page of the same report"
	}
	return fmt.Sprintf("page %d has not come", s.Missing)
}

// WaitingPages are the days whose latest pages do not stand.
type WaitingPages map[RailDate]PagesState

// Sentences says why, a cause at a time.
func (w WaitingPages) Sentences() (sentences []string) {
	var causes []PagesState
	days := map[PagesState]RailDays{}
	for _, day := range slices.SortedFunc(maps.Keys(w), RailDate.Compare) {
		if cause := w[day]; days[cause] == nil {
			causes, days[cause] = append(causes, cause), RailDays{}
		}
		days[w[day]].Add(day)
	}
	for _, cause := range causes {
		sentences = append(sentences, fmt.Sprintf("The latest pages of %s do not stand yet: %s.", days[cause], cause))
	}
	return sentences
}

// Waiting lists the days that have some pages of a report, and not all.
func (r Records) Waiting() WaitingPages {
	waiting := WaitingPages{}
	for key, day := range r {
		if day.waits != (PagesState{}) {
			waiting[key] = day.waits
		}
	}
	return waiting
}

// Day is what stands of one day, which may be nothing.
func (r Records) Day(key RailDate) RecordDay {
	if day := r[key]; day != nil {
		return day.RecordDay
	}
	return RecordDay{Date: key.Date, Rail: key.Rail}
}

// Days lists those of which anything stands, by date and then rail.
func (r Records) Days() (days []RecordDay) {
	for _, key := range slices.SortedFunc(maps.Keys(r), RailDate.Compare) {
		if day := r.Day(key); day.Totals != nil || day.HasItems() {
			days = append(days, day)
		}
	}
	return days
}

// StandingBalances takes those of the standing imports, oldest first. The last for each rail's day stands.
func StandingBalances(loaded []BookBalance) []BookBalance {
	latest := map[RailDate]BookBalance{}
	for _, b := range loaded {
		latest[RailDate{b.Date, b.Rail}] = b
	}
	standing := make([]BookBalance, 0, len(latest))
	for _, key := range slices.SortedFunc(maps.Keys(latest), RailDate.Compare) {
		standing = append(standing, latest[key])
	}
	return standing
}

// ChangedRecords counts, by date, the rails of which something else now stands. revised is set if any of it stood before.
func ChangedRecords(before, after []RecordDay) (changed map[Date]int, revised bool) {
	return changes(before, after, RecordDay.RailDate, func(was, is RecordDay) (bool, bool) {
		return !was.SameAs(is), was.Totals != nil && !sameTotals(was.Totals, is.Totals) || was.HasItems() && !slices.EqualFunc(was.Pages, is.Pages, sameEntries)
	})
}

// ChangedBalances is [ChangedRecords] for the books' balances.
func ChangedBalances(before, after []BookBalance) (changed map[Date]int, revised bool) {
	return changes(before, after, func(b BookBalance) RailDate { return RailDate{b.Date, b.Rail} }, func(was, is BookBalance) (bool, bool) {
		return was != is, was != is && was.Date != 0
	})
}

// changes gives compare the zero T for a day that one side lacks.
func changes[T any](before, after []T, key func(T) RailDate, compare func(was, is T) (differs, revises bool)) (changed map[Date]int, revised bool) {
	pairs := map[RailDate][2]T{}
	for side, list := range [][]T{before, after} {
		for _, value := range list {
			pair := pairs[key(value)]
			pair[side] = value
			pairs[key(value)] = pair
		}
	}
	changed = map[Date]int{}
	for key, pair := range pairs {
		if differs, revises := compare(pair[0], pair[1]); differs {
			changed[key.Date]++
			revised = revised || revises
		}
	}
	return changed, revised
}
