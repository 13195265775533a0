package recon

import "slices"

// AtOdds says what an item that is not matched disagrees with, or waits for.
type AtOdds struct {
	// Ledger stands for all of our own facts: requests, events and postings.
	Ledger, Record, Balance bool
	// Rail is that of the record or the balance.
	Rail Rail
}

// AtOdds sorts the item's findings by the check that made them.
func (v *Verdict) AtOdds() AtOdds {
	at := AtOdds{Rail: v.recordRail()}
	if v.Type == BalanceDifference {
		at.Balance = true
		return at
	}
	// The record has settled what we hold as not made, or as undecided.
	disputed := v.IsPayment() && v.Status.Outcome != Accepted && v.Crosscheck(OnRecord) != nil
	otherAmount, unfunded := v.recordedOtherwise() != nil, v.unfunded() != ""
	at.Record = disputed || otherAmount || v.Kind == RecordItem ||
		v.Crosscheck(OffRecord) != nil || v.Crosscheck(AwaitsRecord) != nil || v.Crosscheck(LoneEntry) != nil
	ours := func(t ExceptionType) bool {
		return t != NetworkOnly && t != NotOnStatement && t != StatementDifference && !unfunded &&
			(t != AmountMismatch || !otherAmount) && (t != OutcomeConflict || !disputed)
	}
	if v.Type == "" {
		at.Ledger = !at.Record || v.IsPayment() && len(v.Lacks) > 0
	} else {
		at.Ledger = ours(v.Type) || slices.ContainsFunc(v.also, ours)
	}
	return at
}
