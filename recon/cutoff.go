package recon

import (
	"cmp"
	"time"
)

// MadeAt is when the network accepted the payment or, where no event says so, the moment that dates it.
func (it *Item) MadeAt() time.Time {
	if at := FirstOf(it.network.acceptances).at; !at.IsZero() {
		return at
	}
	return it.since
}

// BusinessDay is the core's day to which a payment belongs: the one on which it was made, or the next
// if that was no business day or had ended. It ends at ledger.cutoff or, without that setting, at ifUnset.
func (r Rules) BusinessDay(it *Item, ifUnset time.Duration) Date {
	return r.Match.Calendar.due(dayEndingAt(it.MadeAt().In(r.Zone), cmp.Or(r.Match.LedgerCutoff, ifUnset)), 0)
}

// dayEndingAt dates a local time where each day ends at cutoff. Both zero and 24 hours mean midnight.
func dayEndingAt(local time.Time, cutoff time.Duration) Date {
	hour, minute, _ := local.Clock()
	if cutoff > 0 && time.Duration(hour)*time.Hour+time.Duration(minute)*time.Minute >= cutoff {
		return DateOf(local) + 1
	}
	return DateOf(local)
}
