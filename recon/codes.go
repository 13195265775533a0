package recon

import (
	"fmt"
	"slices"
	"strings"
)

// SameCode compares transaction codes. Leading zeros and case do not count, and no code is like none.
func SameCode(a, b string) bool {
	return a != "" && b != "" && strings.EqualFold(strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0"))
}

// CodeIn reports whether a transaction code is one of some.
func CodeIn(codes []string, code string) bool {
	return slices.ContainsFunc(codes, func(listed string) bool { return SameCode(listed, code) })
}

// untiedWith reports whether the item is untied postings, each with one of the codes.
func (it *Item) untiedWith(codes []string) bool {
	return it.Kind == PostingItem && !slices.ContainsFunc(it.Postings, func(p TiedPosting) bool { return !CodeIn(codes, p.Code) })
}

// leavesOut reports an untied posting whose code is in none of the lists. One with no code stays
// in: nothing shows that it is not an instant payment.
func (m MatchRules) leavesOut(it *Item) bool {
	return it.Kind == PostingItem && len(m.TransactionCodes) > 0 && !slices.ContainsFunc(it.Postings, func(p TiedPosting) bool {
		return p.Code == "" || CodeIn(m.TransactionCodes, p.Code) || CodeIn(m.FeeCodes, p.Code)
	})
}

// isFee reports whether the item is a fee that was posted apart from any payment, or its refund.
func (m MatchRules) isFee(it *Item) bool {
	return it.untiedWith(m.FeeCodes) && !slices.ContainsFunc(it.Postings, func(p TiedPosting) bool { return p.Amount.Abs() > m.MaxFee })
}

// feeTooLarge says why an untied posting with a fee's code was not taken for one.
func (q *inquiry) feeTooLarge() string {
	if !q.untiedWith(q.Rules.Match.FeeCodes) {
		return ""
	}
	return fmt.Sprintf("It has a fee's code, but is above ledger.max_fee, %s.", q.Rules.Match.MaxFee.Dollars())
}

// StatedFee is the fee that the events of an accepted payment give, and the day on which it settled.
// Both are zero if there is none.
func (r Rules) StatedFee(it *Item) (Cents, Date) {
	for _, e := range it.Events {
		if e.fee == 0 {
			continue
		}
		if settled := r.settlements(it); len(settled) > 0 {
			return e.fee, settled[0].Date
		}
	}
	return 0, 0
}

// needsPayment reports a posting that would be an exception if it stood alone.
func (m MatchRules) needsPayment(p *Posting) bool {
	it := &Item{Kind: PostingItem, Postings: []TiedPosting{{Posting: p}}}
	return !it.untiedWith(m.FundingCodes) && !m.leavesOut(it) && !m.isFee(it)
}
