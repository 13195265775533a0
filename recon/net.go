package recon

import "fmt"

// A payment's postings are judged by what they net to, however many it took.

// netBreak is what is wrong with the total over all accounts. It is zero if nothing is, or not yet.
type netBreak struct {
	kind   ExceptionType
	reason string
}

// as gives the reason if the break is of that kind.
func (b netBreak) as(kind ExceptionType) string {
	if b.kind != kind {
		return ""
	}
	return b.reason
}

func (q *inquiry) judgeNet() netBreak {
	v, outcome := &q.ledger, q.Status.Outcome
	switch {
	case !q.IsPayment() || len(q.Postings) == 0, q.returning().awaitedFrom != 0:
		return netBreak{}
	case outcome == NoOutcome && v.net == 0, outcome.Unpaid() && v.net == 0, outcome == Accepted && q.isWhole(v.paid):
		return netBreak{}
	case q.timesPosted(v.paid) > 1:
		return netBreak{DuplicatePosting, fmt.Sprintf("The payment is for %s, but is posted %d times: the ledger has %s.", q.Amount().Dollars(), q.timesPosted(v.paid), netOf(v.net))}
	case outcome == NoOutcome:
		return netBreak{UnexpectedPosting, fmt.Sprintf("The payment was never sent, yet the ledger has %s.", netOf(v.net))}
	case outcome == Accepted:
		return q.judgeAccepted()
	case outcome.Unpaid():
		return q.judgeUnpaid()
	case v.net == 0 || q.isWhole(v.net.Abs()) || q.isFee(v.net.Abs()):
		return netBreak{} // it would be right under some outcome
	default:
		return q.otherAmount()
	}
}

func (q *inquiry) judgeAccepted() netBreak {
	switch v := &q.ledger; {
	case v.paid == 0:
		return netBreak{UnexpectedPosting, "The payment was accepted, yet its postings net to nothing."}
	case v.paid < 0:
		return netBreak{UnexpectedPosting, fmt.Sprintf("The payment was accepted, yet the ledger has %s against it.", netOf(v.net))}
	case len(v.own) == 0 && !q.overdue():
		return netBreak{} // only its fee has come so far
	default:
		return q.otherAmount()
	}
}

// judgeUnpaid waits for the ledger wherever the core may yet even the customer out by itself.
func (q *inquiry) judgeUnpaid() netBreak {
	v := &q.ledger
	overRefunded := v.paid < 0 && len(v.own) > 0
	misposted := !q.network.inbound && v.paid > 0 && len(v.reversals) == 0 && !q.isWhole(v.paid) && !q.isFee(v.paid)
	switch {
	case misposted:
		return q.otherAmount()
	case !overRefunded && !q.overdue():
		return netBreak{}
	case v.paid < 0 || q.network.inbound:
		return netBreak{UnexpectedPosting, fmt.Sprintf("The payment was not made (%s), yet the ledger has %s.", q.Status.Outcome, netOf(v.net))}
	case q.isFee(v.paid) && len(v.own) > 0:
		return netBreak{MissingReversal, fmt.Sprintf("The payment was refunded, but its fee of %s was not.", v.paid.Dollars())}
	case q.isWhole(v.paid) || q.isFee(v.paid):
		return netBreak{MissingReversal, q.notRefunded()}
	default:
		return netBreak{AmountMismatch, fmt.Sprintf("The refund is %s less than was debited.", v.paid.Dollars())}
	}
}

func (q *inquiry) otherAmount() netBreak {
	return netBreak{AmountMismatch, fmt.Sprintf("The payment is for %s, but the ledger has %s.", q.Amount().Dollars(), netOf(q.ledger.net))}
}

func (q *inquiry) notRefunded() string {
	return fmt.Sprintf("The payment was not made (%s), and %s had not been refunded by %s.", q.Status.Outcome, q.ledger.paid.Dollars(), q.due)
}

func netOf(net Cents) string { return fmt.Sprintf("a net %s of %s", sideOf(net), net.Abs().Dollars()) }
