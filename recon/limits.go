package recon

import (
	"fmt"
	"slices"
	"time"
)

// Limits decide which queued transfers wait for a person instead of being sent.
type Limits struct {
	// MaxQueueAge is how long a transfer may be due before it is too late to send.
	MaxQueueAge time.Duration
	// MaxAmount caps one payment, and DailyLimit a day's total. Zero is no limit.
	MaxAmount, DailyLimit Cents
	// NoFees is set when the API in use cannot carry a fee.
	NoFees bool
}

// Due is what the limits need to know of a transfer whose turn has come.
type Due struct {
	Transfer    FactID
	BusinessID  BusinessID
	BatchID     string
	Amount, Fee Cents
	Attempts    int
	// FirstDue never changes. DueSince starts again with a release.
	FirstDue, DueSince time.Time
	Waived             []HoldReason
	// LookAlike is its hold, if it seems to repeat another.
	LookAlike []Observation
}

// Screen returns the hold for each transfer of the queue that a limit stops, or that is a look-alike. spent is what has
// been sent today. A batch passes or is held as a whole, so that half a payroll never goes out.
func (l Limits) Screen(queue []Due, spent Cents, now time.Time) map[FactID]Observation {
	holds := map[FactID]Observation{}
	// hold stops those that no person has released from this limit, and returns the others.
	hold := func(batch []Due, reason HoldReason, note string) []Due {
		return slices.DeleteFunc(batch, func(d Due) bool {
			if reason != holdLate && reason != holdWithFee && slices.Contains(d.Waived, reason) {
				return false
			}
			holds[d.Transfer] = Observation{Kind: PutOnHold, At: now, Hold: reason, Note: note}
			return true
		})
	}
	var timely []Due
	for _, d := range queue {
		switch {
		case now.Sub(d.FirstDue) >= LookupWindow:
			hold([]Due{d}, holdLate, tooOldToProve)
		case now.Sub(d.DueSince) > l.MaxQueueAge:
			hold([]Due{d}, holdLate, fmt.Sprintf("it was due for more than %g hours, and is not sent late", l.MaxQueueAge.Hours()))
		case l.NoFees && d.Fee != 0:
			hold([]Due{d}, holdWithFee, "it has a fee, which the legacy API cannot charge")
		default:
			timely = append(timely, d)
		}
	}
	for _, batch := range inBatches(timely) {
		subject := "it"
		if id := batch[0].BatchID; id != "" {
			subject = "its batch, " + id + ","
		}
		if l.MaxAmount > 0 && slices.ContainsFunc(batch, l.overAmount) {
			batch = hold(batch, holdOverAmount, fmt.Sprintf("%s has an amount over the limit of %s", subject, l.MaxAmount.Dollars()))
		}
		if l.DailyLimit > 0 && spent+totalOf(batch) > l.DailyLimit {
			batch = hold(batch, holdOverDaily, fmt.Sprintf("%s would pass the daily limit of %s", subject, l.DailyLimit.Dollars()))
		}
		for _, d := range batch {
			if len(d.LookAlike) > 0 {
				holds[d.Transfer] = d.LookAlike[0]
			} else {
				spent += d.Amount
			}
		}
	}
	return holds
}

// HoldForEvent returns the hold for a queued transfer that an unusable event names, and nothing for any other.
func (it *Item) HoldForEvent(now time.Time) []Observation {
	if it.Status.Submission != Queued || !it.NamedByUnusableEvent() {
		return nil
	}
	return []Observation{{Kind: PutOnHold, At: now, Hold: holdByEvent, Note: namedByEvent}}
}

func (l Limits) overAmount(d Due) bool {
	return d.Amount > l.MaxAmount && !slices.Contains(d.Waived, holdOverAmount)
}

// inBatches keeps the order of the queue. A transfer without a batch id is a batch of one.
func inBatches(queue []Due) [][]Due {
	var batches [][]Due
	places := map[string]int{}
	for _, d := range queue {
		if at, seen := places[d.BatchID]; seen && d.BatchID != "" {
			batches[at] = append(batches[at], d)
			continue
		}
		places[d.BatchID] = len(batches)
		batches = append(batches, []Due{d})
	}
	return batches
}

func totalOf(batch []Due) (total Cents) {
	for _, d := range batch {
		total += d.Amount
	}
	return total
}
