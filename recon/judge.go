package recon

import (
	"fmt"
	"time"
)

// State is an item's standing in the match.
type State string

// The states. The last four are outside the match.
const (
	Matched   State = "matched"
	Waiting   State = "waiting"
	Exception State = "exception"
	// Explained is an exception that two people have closed.
	Explained State = "explained"
	// BeforeStart is dated before payrecon's start, and no later fact decides it. It enters the proof as timing.
	BeforeStart State = "before_start"
	// OtherCode is an untied posting that is not an instant payment. It stays out of the proof.
	OtherCode State = "other_code"
	// Funding is an untied posting that funds a network's account, or draws on it. It stays out of the proof too.
	Funding State = "funding"
	// InSummary is a part of a day's summary, which is judged in its place.
	InSummary State = "in_summary"
)

// Open reports whether the item is carried forward.
func (s State) Open() bool { return s == Waiting || s == Exception }

// LeftOut reports whether the item's postings stay out of the proof.
func (s State) LeftOut() bool { return s == OtherCode || s == Funding }

// Verdict is the result of matching one item.
type Verdict struct {
	*Item
	State State
	// Type is the first exception that applies, and also are the others.
	Type ExceptionType
	also []ExceptionType
	// Reason says in a sentence what is wrong, or what is awaited.
	Reason string
	// Late marks a waiting payment whose posting should be in the ledger already.
	Late bool

	ledger ledgerView
	// Lacks lists the days that the ledger must cover before a posting's absence counts.
	Lacks []Date
	// ripening is set while a grace period may yet add to what is wrong.
	ripening bool
	// promised is set while it waits for a correction that two people have promised.
	promised bool
	// largeFee marks a posting that only its amount keeps from being a fee.
	largeFee bool
	// Hit is set if a standing rule explains it. fellDue is the day by which an absent posting should have come.
	Hit     *RuleHit
	fellDue Date
	// onSummary is set for a payment whose state is that of its summary alone, and Folded if the summary's line stands for its own.
	onSummary, Folded bool
	// railUnknown is set for a missing posting that a summary may hold.
	railUnknown bool
	// pendingTie is set on both sides of a tie that awaits a second person.
	pendingTie *pendingTie
}

// Watched reports whether the next report must judge the item again, even if no fact comes.
func (v *Verdict) Watched() bool {
	// A hit takes up part of its rule's monthly cap, which other items and decisions can change.
	return v.State.Open() && !v.onSummary || v.Hit != nil || v.State == Explained && (v.ripening || len(v.Lacks) > 0)
}

// Posted is the net of the item's postings.
func (v *Verdict) Posted() Cents { return v.ledger.net }

// Judge matches items as of one moment.
type Judge struct {
	Rules Rules
	Now   time.Time
	// Covered are the days of which the ledger is whole.
	Covered Days
	// Hits are what the standing rules explain. They are no part of any version.
	Hits RuleHits
	// Summaries are those of the items' days. A payment whose summary is not there waits.
	Summaries *SummaryBook
}

// inquiry is the work of judging one item.
type inquiry struct {
	Judge
	*Item
	ledger ledgerView
	net    netBreak
	// due is the day by which the postings should exist, and lacks what the ledger misses up to it.
	due   Date
	lacks []Date
	// unseen is zero unless the item is dated before the start.
	unseen unseen
}

// Verdict matches one item.
func (j Judge) Verdict(it *Item) Verdict {
	verdict := j.verdictAlone(it)
	verdict.pendingTie = j.pendingTieOf(&verdict)
	return verdict
}

// verdictAlone leaves out a proposed tie, which rests on the verdict of its other side too.
func (j Judge) verdictAlone(it *Item) Verdict {
	match := j.Rules.Match
	q := inquiry{Judge: j, Item: it, ledger: viewLedger(it)}
	verdict := Verdict{Item: it, State: Matched, ledger: q.ledger}
	switch funding := it.untiedWith(match.FundingCodes); {
	case it.Kind == SummaryPartItem:
		verdict.State = InSummary
		return verdict
	case funding && it.unfunded() == "":
		verdict.State = Funding
		return verdict
	case !funding && match.leavesOut(it):
		verdict.State = OtherCode
		return verdict
	case j.Rules.endedBeforeStart(it):
		verdict.State = BeforeStart
		return verdict
	case match.isFee(it):
		return verdict
	}
	verdict.largeFee = it.untiedWith(match.FeeCodes)
	if it.IsSummary() {
		q.seekEntry()
	} else if c := it.Crosscheck(LoneFunding); c != nil {
		q.seekFunding(c)
	} else if !it.Summed() && q.restsOnAbsence() {
		q.due = match.Calendar.due(it.Date, match.PostingLagDays)
		q.lacks = match.Calendar.Uncovered(Range{it.Date, q.due}, j.Covered)
	}
	q.overlookUnseen()
	q.net, verdict.Lacks = q.judgeNet(), q.lacks
	for i := range exceptionRules {
		rule := &exceptionRules[i]
		switch reason := rule.applies(&q); {
		case reason == "":
		case verdict.State == Exception:
			verdict.also = append(verdict.also, rule.kind)
		default:
			verdict.State, verdict.Type, verdict.Reason = Exception, rule.kind, reason
		}
	}
	if verdict.State == Matched {
		if verdict.Reason = q.awaited(); verdict.Reason != "" {
			verdict.State = Waiting
			q.noteLate(&verdict)
		} else if q.unseen != (unseen{}) {
			verdict.State = BeforeStart
		}
	}
	q.awaitSum(&verdict)
	q.applyExplanation(&verdict)
	q.applyStandingRule(&verdict)
	return verdict
}

// restsOnAbsence reports whether the verdict depends on a posting not being there.
func (q *inquiry) restsOnAbsence() bool {
	switch outcome := q.Status.Outcome; {
	case outcome == Accepted:
		return len(q.ledger.own) == 0
	case outcome.Unpaid():
		return len(q.ledger.own) == 0 || len(q.ledger.reversals) == 0 || q.ledger.net != 0
	default:
		return q.Status.Submission == Cancelled
	}
}

// overdue reports whether the ledger would by now show the posting that is absent.
func (q *inquiry) overdue() bool { return q.due != 0 && len(q.lacks) == 0 }

func (q *inquiry) past(grace time.Duration) bool { return q.Now.Sub(q.since) > grace }

func (q *inquiry) lacksRequest() bool {
	return q.Kind == UnclaimedEventsItem && !q.network.inbound && !q.Rules.Match.OtherChannels && !q.unseen.request
}

func (q *inquiry) lacksOutcome() bool { return q.Status.Outcome == Pending && !q.unseen.outcome }

func (q *inquiry) lacksEvent() bool {
	return len(q.network.fromLookups) > 0 && len(q.network.fromEvents) == 0 && q.Date >= q.Rules.Match.EventsSince && !q.unseen.event
}

// awaited says what an item without an exception still waits for, if anything.
func (q *inquiry) awaited() string {
	switch status := q.Status; {
	case status.Submission == Queued && q.Transfer.NotBefore.After(q.Now):
		return fmt.Sprintf("Queued, and not to be sent before %s.", q.Rules.DateOf(q.Transfer.NotBefore))
	case status.Submission == Queued:
		return "Queued, and not sent yet."
	case q.lacksOutcome():
		return "Awaiting the network's final outcome."
	case q.lacksRequest():
		return "Awaiting the request that this payment belongs to."
	case q.Kind == RecordItem:
		return q.awaitedRecord()
	case len(q.lacks) > 0 && q.IsSummary():
		return q.awaitedEntry()
	case len(q.lacks) > 0 && status.Outcome == Accepted:
		return fmt.Sprintf("Awaiting its posting, due by %s. The ledger for %s is not in.", q.due, q.lacks[0])
	case len(q.lacks) > 0 && len(q.ledger.own) > 0 && q.network.inbound:
		return fmt.Sprintf("Awaiting the reversal of its credit, due by %s. The ledger for %s is not in.", q.due, q.lacks[0])
	case len(q.lacks) > 0 && len(q.ledger.own) > 0:
		return fmt.Sprintf("Awaiting its refund, due by %s. The ledger for %s is not in.", q.due, q.lacks[0])
	case len(q.lacks) > 0:
		return fmt.Sprintf("Not paid. Awaiting the ledger through %s to show that the customer is even.", q.due)
	case q.returning().awaitedFrom != 0:
		return q.awaitedReturn()
	case q.lacksEvent():
		return "A lookup gave the outcome. Awaiting the event that confirms it."
	default:
		return q.awaitedRecord()
	}
}
