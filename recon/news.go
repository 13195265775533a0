package recon

import (
	"fmt"
	"maps"
	"slices"
)

// NewsKind is a kind of fact that can put a report out of date.
type NewsKind string

// The kinds. PaymentNews is a request, an attempt, an answer, a lookup or an operator's order.
const (
	LedgerNews           NewsKind = "ledger"
	RetractionNews       NewsKind = "retraction"
	StatementNews        NewsKind = "statement"
	BalanceNews          NewsKind = "balance"
	RecordRetractionNews NewsKind = "record_retraction"
	EventNews            NewsKind = "event"
	HistoryNews          NewsKind = "history"
	PaymentNews          NewsKind = "payment"
	UnreadableNews       NewsKind = "unreadable"
	ReopeningNews        NewsKind = "reopening"
	StandingRuleNews     NewsKind = "standing_rule"
)

var newsInWords = map[NewsKind]string{
	LedgerNews:           "Postings of %s have been loaded",
	RetractionNews:       "A ledger import for %s has been retracted",
	StatementNews:        "A statement for %s has been loaded",
	BalanceNews:          "The books' balance for %s has been loaded",
	RecordRetractionNews: "A statement or a balance for %s has been retracted",
	EventNews:            "Events of %s have come",
	HistoryNews:          "Payments that another system sent on %s have been loaded",
	PaymentNews:          "More has become known of the payments of %s",
	UnreadableNews:       "Events that cannot be read, and may be of %s, have come",
	ReopeningNews:        "An exception that bears on %s has been reopened",
	StandingRuleNews:     "A standing rule that bears on %s has been approved or ended",
}

// News has the days on which some new facts are dated. It puts every report of those days out of date.
type News map[NewsKind]Days

// Add notes a fact.
func (n News) Add(kind NewsKind, day Date) {
	if n[kind] == nil {
		n[kind] = Days{}
	}
	n[kind][day] = true
}

// Sentences says what has come, a kind at a time.
func (n News) Sentences() (sentences []string) {
	for _, kind := range slices.Sorted(maps.Keys(n)) {
		sentences = append(sentences, fmt.Sprintf(newsInWords[kind], n[kind])+" since it was issued.")
	}
	return sentences
}

// Arrivals are the facts of one write.
type Arrivals struct {
	// Facts has the new transfers, events, postings and rejections.
	Facts map[FactID]bool
	// ObservedFrom has the Seq of each transfer's first new observation.
	ObservedFrom map[FactID]int
}

// News dates the arrivals among some items' facts. Each has its own day, so tomorrow's posting of
// today's payment is news of tomorrow.
func (r Rules) News(items []*Item, arrived Arrivals) News {
	news := News{}
	for _, it := range items {
		for _, p := range it.Postings {
			if arrived.Facts[p.ID] {
				news.Add(LedgerNews, p.Date)
			}
		}
		for _, e := range it.Events {
			if arrived.Facts[e.ID] {
				news.Add(EventNews, r.DateOf(e.At))
				news.Add(EventNews, r.railDate(e.onRail, e.At))
				if it.Summed() {
					news.Add(PaymentNews, it.Summary.Day)
				}
			}
		}
		if it.Rejection != nil && arrived.Facts[it.Rejection.ID] {
			news.Add(PaymentNews, it.Date)
		}
		if it.Transfer != nil {
			r.addTransferNews(news, it, arrived)
		}
	}
	return news
}

func (r Rules) addTransferNews(news News, it *Item, arrived Arrivals) {
	t := it.Transfer
	if arrived.Facts[t.ID] && !t.isHistory() {
		news.Add(PaymentNews, it.Date)
	}
	first, observed := arrived.ObservedFrom[t.ID]
	if !observed {
		return
	}
	for _, o := range t.Observations {
		switch {
		case o.Seq < first, o.Kind == Found, o.Kind == NotFound:
		case o.Kind == SentElsewhere:
			news.Add(HistoryNews, r.DateOf(o.At))
		default:
			news.Add(PaymentNews, r.DateOf(o.At))
		}
	}
	// A lookup does not say when the payment ended, so what it teaches counts on the payment's own days.
	if r.learnsFrom(it, func(o Observation) bool { return o.Seq >= first && o.Kind != SentElsewhere }) {
		news.Add(PaymentNews, it.Date)
		for _, settled := range append(r.settlements(it), r.allocations(it)...) {
			news.Add(PaymentNews, settled.Date)
		}
	}
}
