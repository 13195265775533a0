package recon

// AccountNeed says where a payment's postings are to be sought, in a ledger that is read account by account.
type AccountNeed struct {
	// Accounts has the translated one too, where an event gives one.
	Accounts []Account
	// Types has both when the payment does not say which it is.
	Types []AccountType
	// Days are the business days on which it may post in time, and Due runs from the first to the last.
	Days Days
	Due  Range
	// Unsettled is set while a late posting could still put the payment right.
	Unsettled bool
}

// AccountTypes lists the kinds of account that a payment can be on.
func AccountTypes() []AccountType { return []AccountType{Checking, Savings} }

// Need is false for an item that is no payment, names no account of ours, or has yet to leave.
func (r Rules) Need(it *Item) (AccountNeed, bool) {
	if !it.IsPayment() || it.homeAccounts()[0] == "" || it.Status.Submission == Queued || it.Status.Submission == Held {
		return AccountNeed{}, false
	}
	why := it.reviewed().explanation
	need := AccountNeed{
		Accounts: it.homeAccounts(), Types: AccountTypes(), Days: Days{},
		Unsettled: !it.Summed() && !it.settledInLedger() && (why == nil || why.Code == CorrectedInCore),
	}
	// The legacy API is not told the type, so a wrong one would not have stopped the payment.
	if t := it.Transfer; t != nil && t.DebtorAccountType != "" && r.apiOf(t.Observations) != Legacy {
		need.Types = []AccountType{t.DebtorAccountType}
	}
	postsFrom := func(first Date) {
		for _, day := range r.Match.Calendar.Uncovered(Range{first, r.Match.Calendar.due(first, r.Match.PostingLagDays)}, need.Days) {
			need.Days[day], need.Due = true, need.Due.Including(day)
		}
	}
	postsFrom(it.Date)
	for _, e := range it.Events {
		postsFrom(r.DateOf(e.At))
	}
	return need, true
}

func (it *Item) settledInLedger() bool {
	switch ledger := viewLedger(it); it.Status.Outcome {
	case Accepted:
		return it.isWhole(ledger.paid) && len(ledger.strays) == 0
	case Pending, Conflict:
		return false
	default:
		return ledger.net == 0 && len(ledger.strays) == 0
	}
}
