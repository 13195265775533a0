package report

import (
	"cmp"
	"fmt"
	"slices"

	"payrecon/recon"
)

// MostReconcilingListed is how many items of one kind a rail's last balance in a report lists one by one.
// An earlier one lists [recon.MostListed]. The largest are listed, and one line stands for the rest.
const MostReconcilingListed = 2000

// Closings are the figures from outside that a balance proof rests on.
type Closings struct {
	Records []recon.RecordDay
	Books   []recon.BookBalance
}

// sides has each day's figures by rail.
func (c Closings) sides() (records map[recon.RailDate]recon.RecordDay, books map[recon.RailDate]recon.Cents) {
	records, books = map[recon.RailDate]recon.RecordDay{}, map[recon.RailDate]recon.Cents{}
	for _, day := range c.Records {
		records[recon.RailDate{Date: day.Date, Rail: day.Rail}] = day
	}
	for _, b := range c.Books {
		books[recon.RailDate{Date: b.Date, Rail: b.Rail}] = b.Closing
	}
	return records, books
}

func hasClosing(day recon.RecordDay) bool { return day.Totals != nil && day.Totals.Closing.Given }

// BalanceProof sets the two balances of some days beside what reconciles them. It must be given every item
// that is open, or whose span reaches into [BalanceProof.Days]. Any others change nothing.
type BalanceProof struct {
	rules recon.Rules
	days  recon.Range
	// sheets are in order of date and then of rail.
	sheets []*balanceSheet
	gaps   map[recon.RailDate]GapCause
	// lackedFrom has the first day whose ledger an open item of the rail needs.
	lackedFrom map[recon.Rail]recon.Date
}

type balanceSheet struct {
	Balance
	limit  int
	kinds  map[recon.ReconcilingKind]*listing
	noRail map[recon.ReconcilingKind]*listing
}

// NewBalanceProof needs the closings and the checked days of [recon.Rules.TransitDays].
func NewBalanceProof(j recon.Judge, days recon.Range, closings Closings, checked []recon.CheckedDay) *BalanceProof {
	p := &BalanceProof{rules: j.Rules, days: days, gaps: map[recon.RailDate]GapCause{}, lackedFrom: map[recon.Rail]recon.Date{}}
	records, books := closings.sides()
	last := map[recon.Rail]*balanceSheet{}
	for date := range days.Days() {
		for _, rail := range recon.Rails() {
			at, posts := recon.RailDate{Date: date, Rail: rail}, j.Rules.Match.Calendar.IsBusinessDay(date)
			record, recorded := records[at]
			switch closing, booked := books[at]; {
			case date < j.Rules.Match.StartDate:
				p.gaps[at] = BeforeStartDate
			case !recorded:
				p.gaps[at] = NoRecord
			case !hasClosing(record):
				p.gaps[at] = NoClosingBalance
			case !booked:
				p.gaps[at] = NoBookBalance
			case posts && !j.Covered[date]:
				p.gaps[at] = LedgerNotCovered
			default:
				last[rail] = &balanceSheet{
					Balance: Balance{Date: date, Rail: rail, Network: record.Totals.Closing.Amount, Books: closing},
					limit:   recon.MostListed, kinds: map[recon.ReconcilingKind]*listing{}, noRail: map[recon.ReconcilingKind]*listing{},
				}
				p.sheets = append(p.sheets, last[rail])
			}
		}
	}
	for _, sheet := range last {
		sheet.limit = MostReconcilingListed
	}
	for _, day := range closings.Records {
		if day.Totals != nil {
			p.enter(j.Rules.FeesInTransit(*day.Totals)...)
		}
	}
	for _, day := range checked {
		p.enter(j.Rules.FundingInTransit(day)...)
	}
	return p
}

// Days run from the first to the last that has both balances. They are zero if none has, and no item is then needed.
func (p *BalanceProof) Days() recon.Range {
	if len(p.sheets) == 0 {
		return recon.Range{}
	}
	return recon.Range{From: p.sheets[0].Date, To: p.sheets[len(p.sheets)-1].Date}
}

// Add enters one item.
func (p *BalanceProof) Add(v *recon.Verdict) {
	p.enter(p.rules.Reconciling(v)...)
	if of, day := v.LedgerLackedFrom(); day != 0 {
		for _, rail := range recon.Rails() {
			if of == rail || of == "" {
				p.lackedFrom[rail] = min(cmp.Or(p.lackedFrom[rail], day), day)
			}
		}
	}
}

// Lists reports whether so many payments of one shape are in transit on a day that has room to list them.
// Each must then be given to [BalanceProof.Add], and otherwise they go to [BalanceProof.AddRoutine] together.
func (p *BalanceProof) Lists(shape recon.Routine, payments recon.Total) bool {
	s := shape.InTransit(payments)
	return slices.ContainsFunc(p.within(s.Days), func(sheet *balanceSheet) bool {
		return (s.Rail == sheet.Rail || s.Rail == "") && payments.Count <= sheet.limit
	})
}

// AddRoutine enters some payments of one shape without listing them.
func (p *BalanceProof) AddRoutine(shape recon.Routine, payments recon.Total) {
	p.enter(shape.InTransit(payments))
}

func (p *BalanceProof) within(days recon.Range) []*balanceSheet {
	place := func(day recon.Date) int {
		at, _ := slices.BinarySearchFunc(p.sheets, day, func(s *balanceSheet, day recon.Date) int { return cmp.Compare(s.Date, day) })
		return at
	}
	first := place(days.From)
	return p.sheets[first:max(first, place(days.To+1))]
}

func (p *BalanceProof) enter(stretches ...recon.Stretch) {
	for _, s := range stretches {
		for _, sheet := range p.within(s.Days) {
			lists := sheet.kinds
			if s.Rail == "" {
				lists = sheet.noRail
			} else if s.Rail != sheet.Rail {
				continue
			}
			if lists[s.Kind] == nil {
				lists[s.Kind] = &listing{limit: sheet.limit}
			}
			lists[s.Kind].add(s.ReconcilingItem)
		}
	}
}

// lacksLedger reports a day on which some payment may be in the books by a ledger that is not loaded.
func (p *BalanceProof) lacksLedger(rail recon.Rail, day recon.Date) bool {
	return p.lackedFrom[rail] != 0 && p.lackedFrom[rail] <= day
}

// Balances are the days that could be put to the proof, whether or not they pass it.
func (p *BalanceProof) Balances() (balances []Balance) {
	for _, sheet := range p.sheets {
		if !p.lacksLedger(sheet.Rail, sheet.Date) {
			balances = append(balances, sheet.close())
		}
	}
	return balances
}

// Gaps are the other business days.
func (p *BalanceProof) Gaps() (gaps []BalanceGap) {
	for _, rail := range recon.Rails() {
		for date := range p.days.Days() {
			cause := p.gaps[recon.RailDate{Date: date, Rail: rail}]
			if cause == "" && p.lacksLedger(rail, date) {
				cause = LedgerNotCovered
			}
			if cause == "" || !p.rules.Match.Calendar.IsBusinessDay(date) {
				continue
			}
			at := slices.IndexFunc(gaps, func(g BalanceGap) bool { return g.Rail == rail && g.Cause == cause })
			if at < 0 {
				at, gaps = len(gaps), append(gaps, BalanceGap{Rail: rail, Cause: cause})
			}
			gaps[at].Days = append(gaps[at].Days, date)
		}
	}
	return gaps
}

func (s *balanceSheet) close() Balance {
	b := s.Balance
	b.Groups, b.Items = []ReconcilingGroup{}, []recon.ReconcilingItem{}
	for _, kind := range recon.ReconcilingKinds() {
		if list := s.kinds[kind]; list != nil {
			b.Groups, b.Items = append(b.Groups, ReconcilingGroup{kind, list.total}), append(b.Items, list.lines()...)
			b.Reconciling += list.total.Amount
		}
		if list := s.noRail[kind]; list != nil {
			b.NoRail = append(b.NoRail, list.lines()...)
		}
	}
	b.Difference = b.Network - b.Books - b.Reconciling
	return b
}

// listing keeps the largest of one day's items of a kind, and sums the rest.
type listing struct {
	limit int
	total recon.Total
	kept  []recon.ReconcilingItem
	rest  recon.ReconcilingItem
}

func (l *listing) add(item recon.ReconcilingItem) {
	l.total.Merge(recon.Total{Count: item.Count, Amount: item.Amount})
	if item.What == "" {
		l.fold(item)
	} else if l.kept = append(l.kept, item); len(l.kept) >= 2*l.limit {
		l.trim()
	}
}

func (l *listing) fold(item recon.ReconcilingItem) {
	l.rest.Kind, l.rest.Date = item.Kind, min(cmp.Or(l.rest.Date, item.Date), item.Date)
	l.rest.Count, l.rest.Amount = l.rest.Count+item.Count, l.rest.Amount+item.Amount
}

func (l *listing) trim() {
	slices.SortFunc(l.kept, func(a, b recon.ReconcilingItem) int {
		return cmp.Or(cmp.Compare(b.Amount.Abs(), a.Amount.Abs()), cmp.Compare(a.ID, b.ID), cmp.Compare(a.What, b.What))
	})
	room := min(len(l.kept), l.limit)
	for _, item := range l.kept[room:] {
		l.fold(item)
	}
	l.kept = l.kept[:room]
}

func (l *listing) lines() []recon.ReconcilingItem {
	l.trim()
	lines := slices.SortedStableFunc(slices.Values(l.kept), func(a, b recon.ReconcilingItem) int { return cmp.Compare(a.Date, b.Date) })
	if rest := l.rest; rest.Count > 0 {
		rest.What = fmt.Sprintf("%s not listed one by one", recon.Quantity(rest.Count, "item"))
		lines = append(lines, rest)
	}
	return lines
}
