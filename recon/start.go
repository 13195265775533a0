package recon

import (
	"fmt"
	"slices"
)

// endedBeforeStart reports an item that has no fact on or after the start date. A lookup counts
// only if it says something new.
func (r Rules) endedBeforeStart(it *Item) bool {
	if it.IsSummary() {
		return it.Date < r.Match.StartDate // its payments need not have been loaded
	}
	return it.Date < r.Match.StartDate && r.Span(it).To < r.Match.StartDate && !r.sentSinceStart(it) && !r.learnsFrom(it, r.sinceStart)
}

func (r Rules) sinceStart(o Observation) bool { return r.DateOf(o.At) >= r.Match.StartDate }

func (r Rules) sentSinceStart(it *Item) bool {
	return it.Transfer != nil && slices.ContainsFunc(it.Transfer.Observations, func(o Observation) bool {
		return (o.Kind == Attempted || o.Kind == SentElsewhere) && r.sinceStart(o)
	})
}

// unseen is what an item lacks that may date from before the start. Nobody was asked to load that,
// so its absence proves nothing.
type unseen struct{ request, event, outcome, ledger bool }

// overlookUnseen keeps an item from before the start from being faulted for what is unseen.
func (q *inquiry) overlookUnseen() {
	start := q.Rules.Match.StartDate
	if q.Date >= start {
		return
	}
	if len(q.ledger.own) > 0 {
		// Only its refund is sought, and that cannot come before the debit.
		q.lacks = slices.DeleteFunc(q.lacks, func(day Date) bool { return day < min(start, q.ledger.own[0].Date) })
	}
	sent := q.Rules.sentSinceStart(q.Item)
	followed := sent || q.Status.Attempts > 0 || len(q.Events) > 0 && q.Rules.DateOf(q.Events[len(q.Events)-1].At) >= start
	q.unseen = unseen{
		request: q.lacksRequest(), event: q.lacksEvent() && !sent, outcome: q.lacksOutcome() && !followed,
		ledger: len(q.lacks) > 0 && q.lacks[0] < start,
	}
	if q.unseen.ledger {
		q.due, q.lacks = 0, nil
	}
}

// Version changes whenever a verdict that nothing watches may no longer hold: with the settings,
// and with the ledger of the days before the start, which no item waits for.
func (j Judge) Version() string {
	early := slices.DeleteFunc(j.Covered.Sorted(), func(day Date) bool { return day >= j.Rules.Match.StartDate })
	if len(early) == 0 {
		return j.Rules.MatchVersion()
	}
	return DigestOf(j.Rules.MatchVersion(), fmt.Sprint(early)).String()
}
