package recon

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A day's summary is the one item that no dossier holds. Its payments, its postings and the decisions
// on it each stay in their own, as items that bear its key, and a [SummaryBook] adds them up.

const (
	// MostListed is how many payments of a summary that differs a report lists one by one.
	MostListed = 100
	// mostNamed is how many payments of just the difference its reason names.
	mostNamed = 5
)

// takeSummaryParts makes items of the postings that are summary entries, or quote one's receipt. It returns the others.
func (g *grouping) takeSummaryParts(untied []*Posting, isCommon func(Link) bool) []*Posting {
	rules := g.rules.Match.Summaries
	if len(rules) == 0 {
		return untied
	}
	entries := map[string]SummaryKey{}
	keyOf := func(p *Posting) SummaryKey {
		for _, word := range p.quotes(isCommon) {
			if key, quoted := entries[word]; quoted {
				return key
			}
		}
		if at := slices.IndexFunc(rules, func(rule SummaryRule) bool { return rule.HasCode(p.Code) }); at >= 0 {
			return rules[at].on(p.Date)
		}
		return SummaryKey{}
	}
	take := func(p *Posting) bool {
		key := keyOf(p)
		if key.Day != 0 {
			for _, name := range p.names() {
				entries[name] = key
			}
			g.addSummaryPart(p, key)
		}
		return key.Day != 0
	}
	// On one day, a posting may come before the entry that it quotes.
	return slices.DeleteFunc(slices.DeleteFunc(untied, take), take)
}

// followReference takes a posting that quotes a summary, whatever its date, code or other text.
func (g *grouping) followReference(p *Posting) bool {
	if len(g.rules.Match.Summaries) == 0 {
		return false
	}
	key := SummaryQuoted(p.Reference + " " + p.Description)
	if key.Day == 0 || !g.rules.Match.Summaries.make(key) {
		return false
	}
	g.addSummaryPart(p, key)
	return true
}

func (g *grouping) addSummaryPart(p *Posting, key SummaryKey) {
	it := g.item(p.Key(), SummaryPartItem, p.ID)
	it.Summary = key
	it.tie(p, BySummary)
}

func (g *grouping) addSummaryDecisions(decisions []Decision) {
	for i := range decisions {
		if d := &decisions[i]; strings.HasPrefix(string(d.Item), summaryPrefix) {
			it := g.item(ItemKey(fmt.Sprint("decision:", d.ID)), SummaryPartItem, d.ID)
			it.Summary, it.decision = SummaryQuoted(string(d.Item)), d
		}
	}
}

// Summed reports a payment that a day's summary stands for.
func (it *Item) Summed() bool { return it.IsPayment() && it.Summary.Day != 0 }

// IsSummary reports a day's summary.
func (it *Item) IsSummary() bool { return it.Kind == SumItem && it.Summary.Day != 0 }

// ListsPayments reports a day's summary of few enough payments to list.
func (it *Item) ListsPayments() bool { return it.IsSummary() && it.sum.payments.Count <= MostListed }

// Share is what a summary should hold for the payment, with money out negative.
func (r Rules) Share(it *Item) Cents {
	return Movements(r.settlements(it)).Sum(func(m Movement) Cents { return m.Amount })
}

// SummaryBook has the summaries of some days. It is right for a day once it has been given every item
// whose Summary is of that day.
type SummaryBook struct {
	rules Rules
	items map[SummaryKey]*Item
}

// NewSummaryBook is empty.
func (r Rules) NewSummaryBook() *SummaryBook { return &SummaryBook{r, map[SummaryKey]*Item{}} }

// Item is nil for a summary of which there is nothing.
func (b *SummaryBook) Item(key SummaryKey) *Item {
	if b == nil {
		return nil
	}
	return b.items[key]
}

// Items are the summaries, in order.
func (b *SummaryBook) Items() []*Item {
	return slices.SortedFunc(maps.Values(b.items), (*Item).CompareAsSubject)
}

func (b *SummaryBook) open(key SummaryKey) *Item {
	if b.items[key] == nil {
		b.items[key] = &Item{
			Key: key.ItemKey(), Kind: SumItem, Summary: key, Date: key.Day, since: key.Day.Start(b.rules.Zone),
			sum: &sum{reference: key.Reference(), earliest: key.Day, clearing: b.rules.Match.ClearingLedger},
		}
	}
	return b.items[key]
}

// Add enters a payment, a posting or a decision in its summary, if it has one.
func (b *SummaryBook) Add(it *Item) {
	if it.Summary.Day == 0 || !b.rules.Match.Summaries.make(it.Summary) {
		return
	}
	switch summary := b.open(it.Summary); {
	case it.IsPayment():
		summary.sum.count(Total{1, b.rules.Share(it)}, it.Date)
	case it.decision != nil:
		summary.decideBy(append(summary.sum.decisions, *it.decision))
	default:
		summary.tie(it.Postings[0].Posting, BySummary)
	}
}

// AddRoutine enters some payments of one shape.
func (b *SummaryBook) AddRoutine(shape Routine, payments Total) {
	b.open(shape.Summary).sum.count(Total{payments.Count, shape.Signed(payments.Amount)}, shape.Date)
}

// Rewind takes an item out of a copy of its summary in now, and keeps that copy. With [SummaryBook.Add] for
// what the item was before, it gives summaries as they once stood without counting their payments again.
func (b *SummaryBook) Rewind(now *SummaryBook, it *Item) {
	switch summary := b.Borrow(now, it.Summary); {
	case summary == nil:
	case it.IsPayment():
		summary.sum.count(Total{-1, -b.rules.Share(it)}, it.Date)
	case it.decision != nil:
		summary.decideBy(slices.DeleteFunc(summary.sum.decisions, func(d Decision) bool { return d.ID == it.decision.ID }))
	default:
		summary.Postings = slices.DeleteFunc(summary.Postings, func(p TiedPosting) bool { return p.Key() == it.Key })
	}
}

// Borrow copies a summary from another book, unless this one has it already.
func (b *SummaryBook) Borrow(from *SummaryBook, key SummaryKey) *Item {
	if original := from.Item(key); b.items[key] == nil && original != nil {
		copied, sum := *original, *original.sum
		copied.Postings, copied.sum, sum.decisions = slices.Clone(copied.Postings), &sum, slices.Clone(sum.decisions)
		b.items[key] = &copied
	}
	return b.items[key]
}

// SummaryDecisions are those on a day's summary.
func (it *Item) SummaryDecisions() []Decision { return it.sum.decisions }

// TakeDecisions gives a day's summary those of some new decisions that are on it.
func (it *Item) TakeDecisions(decisions []Decision) {
	it.decideBy(append(it.sum.decisions, slices.DeleteFunc(slices.Clone(decisions), func(d Decision) bool { return d.Item != it.Key })...))
}

func (it *Item) decideBy(decisions []Decision) {
	it.sum.decisions, it.review = decisions, foldReviews(decisions, func(ItemKey) Actor { return "" })[it.Key]
}

// Fits reports whether a payment of this amount would account for all that a summary differs by.
func (it *Item) Fits(amount Cents) bool { return amount != 0 && amount.Abs() == it.shortfall().Abs() }

// NoteFit tells a summary of a payment that fits, and reports whether it still wants their labels.
func (it *Item) NoteFit() bool {
	it.sum.fits++
	return it.sum.fits <= mostNamed
}

// NameFit gives a summary one such payment to name.
func (it *Item) NameFit(payment *Item) {
	it.sum.labels = append(it.sum.labels, payment.Label())
	slices.Sort(it.sum.labels)
}

// Summarize gives the judge the summaries among a whole set of items, and appends them to the items.
func (j Judge) Summarize(items []*Item) (Judge, []*Item) {
	j.Summaries = j.Rules.NewSummaryBook()
	for _, it := range items {
		j.Summaries.Add(it)
	}
	for _, it := range items {
		if summary := j.Summaries.Item(it.Summary); it.Summed() && summary.Fits(j.Rules.Share(it)) && summary.NoteFit() {
			summary.NameFit(it)
		}
	}
	return j, append(slices.Clip(items), j.Summaries.Items()...)
}

// SummaryState is the state of the payments that have nothing to wait for but a summary, and listed says
// whether a report lists them if they wait. Otherwise the summary's own line stands for them.
func (j Judge) SummaryState(key SummaryKey) (state State, listed bool) {
	summary := j.Summaries.Item(key)
	if summary == nil {
		return Waiting, false
	}
	v := j.Verdict(summary)
	if !v.State.Open() {
		return Matched, false
	}
	return Waiting, v.Type != "" && summary.ListsPayments()
}

// seekEntry makes a summary that differs wait for its day's ledger. An entry of any later date is another day's.
func (q *inquiry) seekEntry() {
	if q.shortfall() != 0 {
		q.due, q.lacks = q.Date, q.Rules.Match.Calendar.Uncovered(Range{q.Date, q.Date}, q.Covered)
	}
}

func (q *inquiry) awaitedEntry() string {
	return fmt.Sprintf("Awaiting the entry %s for %s. The ledger for %s is not in.", q.sum.reference, q.Summary.payments(q.sum.payments.Count), q.Date)
}

func (q *inquiry) summaryMismatch() string {
	if !q.IsSummary() || !q.overdue() {
		return ""
	}
	s, payments := q.sum, q.Summary.payments(q.sum.payments.Count)
	reason := fmt.Sprintf("The day has %s for %s, but %s is for %s.", payments, q.Summary.amount(s.payments.Amount), s.reference, q.Summary.amount(q.ledger.net))
	if len(q.Postings) == 0 {
		reason = fmt.Sprintf("The day has %s for %s, but the ledger has no entry for them: %s.", payments, q.Summary.amount(s.payments.Amount), s.reference)
	}
	if s.payments.Count > MostListed {
		reason += " They all wait on it, and are too many to list."
	}
	switch {
	case s.fits > mostNamed:
		return fmt.Sprintf("%s %s are of just the difference.", reason, Quantity(s.fits, "payment"))
	case s.fits > 0:
		return fmt.Sprintf("%s The difference is just the amount of %s.", reason, Join(s.labels, ", and of "))
	default:
		return reason
	}
}

// amount says which way money moved, unless that is the summary's own direction.
func (k SummaryKey) amount(net Cents) string {
	switch {
	case net == 0, net > 0 && k.Direction == Inbound, net < 0 && k.Direction == Outbound:
		return net.Abs().Dollars()
	case net > 0:
		return net.Dollars() + " received"
	default:
		return net.Abs().Dollars() + " sent"
	}
}
