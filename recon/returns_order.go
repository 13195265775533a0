package recon

import "time"

// A restore can erase a payment's send. The request is then staged again, and perhaps POSTed again, long
// after the payment was made and even after it was returned. So what dates an item cannot order returns.

// madeWithin bounds the moment at which a payment was made. The bounds differ only if no send or event tells it.
func (it *Item) madeWithin() (first, last time.Time) {
	switch {
	case len(it.Events) > 0 && it.Events[0].At.Before(it.since):
		return it.Events[0].At, it.Events[0].At
	case len(it.Events) == 0 && it.lacksSend:
		return it.since.Add(-LookupWindow), it.since
	default:
		return it.since, it.since
	}
}

// follows orders two payments of opposite directions. Where either could be first, the inbound one is the later.
func (it *Item) follows(other *Item) bool {
	if it.network.inbound {
		return it.mayFollow(other)
	}
	return !other.mayFollow(it)
}

// mayFollow can be true of two payments both ways.
func (it *Item) mayFollow(other *Item) bool {
	_, last := it.madeWithin()
	first, _ := other.madeWithin()
	return last.After(first) || last.Equal(first) && it.network.inbound
}
