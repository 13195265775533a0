package recon

import "fmt"

// sum is what the postings of a [SumItem] stand for: the payments of a day's summary, or those that their text names.
type sum struct {
	// reference is what a correcting posting quotes.
	reference string
	// payments have what they are owed, with money out negative.
	payments Total
	earliest Date
	// home is the account that should hold it, where the payments have one in common.
	home Account
	// rail is that of the named payments, where they have one in common.
	rail Rail
	// inDoubt is set while some named payment's outcome or amount is.
	inDoubt bool
	// spread is set where the named payments share no account, so that nothing says whose a difference is.
	spread bool
	// reversed is set where some posting runs against a named payment, as a return's would.
	reversed bool

	// The rest is of a day's summary. fits counts the payments of just its difference, and labels name the first few.
	fits      int
	labels    []string
	decisions []Decision
	clearing  bool
}

func (s *sum) count(payments Total, date Date) {
	s.payments, s.earliest = s.payments.Plus(payments), min(s.earliest, date)
}

// shortfall is what remains to be posted to a sum.
func (it *Item) shortfall() Cents {
	left := it.sum.payments.Amount
	for _, p := range it.Postings {
		left -= p.Amount
	}
	return left
}

// sumAmount is the difference or, without one, the total.
func (it *Item) sumAmount() Cents {
	if left := it.shortfall(); left != 0 {
		return left.Abs()
	}
	return it.sum.payments.Amount.Abs()
}

// Earliest is the item's date or, for a summary, that of its first payment.
func (it *Item) Earliest() Date {
	if it.IsSummary() {
		return it.sum.earliest
	}
	return it.Date
}

// SumReference names the sum that the item is, or that stands for it.
func (it *Item) SumReference() string {
	switch {
	case it.sum != nil:
		return it.sum.reference
	case it.namedBy != nil:
		return it.namedBy.sum.reference
	default:
		return it.Summary.Reference()
	}
}

// allocations move a sum's money from its own item to its payments. They come to nothing on each day.
// A payment that a text names needs none, since it holds its share as a posting.
func (r Rules) allocations(it *Item) []Movement {
	switch {
	case it.Summed():
		return []Movement{{OnLedger, AsAllocation, it.Summary.Day, r.Share(it)}}
	case it.sum != nil && it.sum.payments.Amount != 0:
		return []Movement{{OnLedger, AsAllocation, it.Date, -it.sum.payments.Amount}}
	default:
		return nil
	}
}

// awaitSum makes a payment that would otherwise be matched wait for as long as its sum is open.
func (q *inquiry) awaitSum(v *Verdict) {
	switch {
	case v.State != Matched:
		v.railUnknown = v.has(MissingPosting) && q.Rules.lacksRail(q.Item)
	case q.Summed():
		state, listed := q.SummaryState(q.Summary)
		if v.State, v.onSummary, v.Folded = state, true, !listed; state == Waiting {
			v.Reason = fmt.Sprintf("Awaiting the summary entry %s, which has not been matched.", q.Summary.Reference())
		} else {
			v.Reason = fmt.Sprintf("In the summary entry %s.", q.Summary.Reference())
		}
	case q.namedBy != nil && q.Verdict(q.namedBy).State.Open():
		v.State, v.Reason = Waiting, fmt.Sprintf("Awaiting the correction of %s, which names it among others.", q.namedBy.sum.reference)
	}
}

// sumCorrections are the entries that would make a sum right.
func (v *Verdict) sumCorrections(add func(Account, Cents, string)) {
	if l := &v.ledger; !v.sum.inDoubt && !v.sum.spread {
		add(l.home.account, v.sum.payments.Amount-l.home.net, v.sum.reference)
		for _, stray := range l.strays {
			add(stray.account, -stray.net, v.sum.reference)
		}
	}
}

// adviceOnSums is for the exceptions of which a sum leaves no exact entry.
func (v *Verdict) adviceOnSums() string {
	switch {
	case v.railUnknown:
		return "Do not post it: a daily entry may hold it, but no event has named its rail. Ask the vendor to send the event again."
	case v.sum != nil && v.sum.inDoubt:
		return fmt.Sprintf("One of its payments is in doubt or was not made. Check each in PayCenter, then post what remains, quoting %s.", v.sum.reference)
	case v.sum != nil && v.sum.spread:
		return "Its payments are on different accounts. Find whose is wrong in the core, and correct it there, quoting that payment's track id."
	default:
		return ""
	}
}

// viewSum finds the account that holds a sum. A day's entries may be on any.
func (v *ledgerView) viewSum(it *Item) {
	if v.home.net = v.net; !it.IsSummary() {
		v.netAccounts(it)
	} else if len(it.Postings) > 0 {
		v.home.account = it.Postings[0].Account
	}
}

// sumCaution is empty where the postings only fall short of the payments that they name.
func (v *Verdict) sumCaution() string {
	switch {
	case v.sum.reversed:
		return "Look in PayCenter for a return of one of its payments. If there is none"
	case !v.IsSummary() && v.ledger.net.Abs() > v.sum.payments.Amount.Abs():
		return "Look in PayCenter for a payment that its text leaves out. If there is none"
	case !v.IsSummary():
		return ""
	case len(v.Postings) == 0:
		return "Look for the entry among the core's unposted items. If it is not there"
	default:
		return "Compare the day's payments with the core's detail and with PayCenter. If only the entry is wrong"
	}
}

// showSum puts on a line the payments that a sum stands for, in place of one.
func (it *Item) showSum(line *Line, moved Movements) {
	line.SumReference = it.SumReference()
	if it.sum == nil {
		line.Difference -= moved.Sum(Movement.Allocated)
		return
	}
	owed := it.sum.payments.Amount
	line.Payments, line.Network = it.sum.payments.Count, &NetworkSide{Amount: owed.Abs(), Net: owed}
	line.Difference = it.shortfall()
	line.Rail = it.balanceRail()
}

// sumDirection is its rule's, or else that of its net.
func (it *Item) sumDirection() Direction {
	switch owed := it.sum.payments.Amount; {
	case it.Summary.Direction != "":
		return it.Summary.Direction
	case owed > 0, owed == 0 && len(it.Postings) > 0 && it.Postings[0].Amount > 0:
		return Inbound
	default:
		return Outbound
	}
}
