package recon

import (
	"cmp"
	"slices"
	"time"
)

// networkView is all that events, lookups and answers say about one payment.
type networkView struct {
	// reached is set when some fact shows that PayCenter has the payment.
	reached, inbound bool
	// The final outcomes that each source gave.
	fromEvents, fromLookups, byHand []Outcome
	// unknownCodes are the code combinations and statuses whose meaning is not known.
	unknownCodes []string
	// bothDirections is set when one track id has inbound and outbound events.
	bothDirections bool
	// receipted and reversed are set when the debit's receipt, and the refund's, are known.
	receipted, reversed bool
	// rejectedBy is the first event that says why the payment was not made.
	rejectedBy *Event
	// failedLate is set by an event that may mark a late answer or a reversal alike.
	failedLate bool
	// showsZero is set when an event gives the amount as zero, which is not the same as giving none.
	showsZero     bool
	rails         []Rail
	amounts, fees []Cents
	debtors       []Account
	creditors     []Account
	// acceptances has one entry for each payment that the network made.
	acceptances []acceptance
}

type acceptance struct {
	track  TrackID
	amount Cents
	// at is zero when no event announced it.
	at time.Time
}

func (r Rules) viewNetwork(it *Item) networkView {
	var v networkView
	if !it.IsPayment() {
		return v
	}
	var observations []Observation
	if it.Transfer != nil {
		observations = it.Transfer.Observations
		v.fees = appendNew(v.fees, it.Transfer.Fee)
	}
	api := r.apiOf(observations)
	for i, e := range it.Events {
		outcome := eventOutcomes[api][e.code()]
		if it.Transfer == nil {
			inbound := e.MayBeInbound()
			v.bothDirections = v.bothDirections || i > 0 && inbound != v.inbound
			outcome, v.inbound = r.unclaimedOutcome(e), inbound
		}
		v.noteReject(e.Event, outcome)
		v.rails = appendNew(v.rails, e.onRail)
		v.failedLate = v.failedLate || e.code() == lateFailure
		v.showsZero = v.showsZero || e.Amount != "" && e.amount == 0
		v.note(it.namingDetails(Details{
			Amount: e.amount, Fee: e.fee, ReceiptID: e.ReceiptID,
			DebtorAccount: e.DebtorAccount, CreditorAccount: e.CreditorAccount,
		}))
		v.conclude(&v.fromEvents, outcome, e.Code(), acceptance{canonicalTrackID(e.TrackID, observations), e.amount, e.At})
	}
	for i := range observations {
		switch o := &observations[i]; {
		case o.describesPayment():
			d := it.namingDetails(o.realDetails())
			v.note(d)
			v.conclude(&v.fromLookups, d.outcome(), d.Status, acceptance{track: canonicalTrackID(d.TrackID, observations), amount: d.Amount})
		case o.Kind == Settle:
			v.byHand = []Outcome{o.Outcome} // a later one corrects the last
		case o.Kind == SentElsewhere:
			v.reached = v.reached || RealID(o.TrackID) != ""
		case o.Kind == Answered && o.Disposition() == SeenBefore:
			v.reached = v.reached || o.TrackID != ""
		}
	}
	if len(v.acceptances) == 0 && slices.Contains(v.byHand, Accepted) {
		v.reached, v.acceptances = true, []acceptance{{}}
	}
	return v
}

// apiOf is the interface through which a transfer last left, or else at which it was found, or else
// the one that would send it.
func (r Rules) apiOf(observations []Observation) API {
	var sent, found API
	for i := range observations {
		switch o := &observations[i]; o.Kind {
		case Attempted, Answered, SentElsewhere:
			sent = cmp.Or(o.API, sent)
		case Found:
			found = cmp.Or(o.API, found)
		}
	}
	return cmp.Or(sent, found, r.Reading.API, PIPA)
}

// canonicalTrackID gives one name to all the track ids of one payment: a lookup of one id that
// answered with another shows that both are the same.
func canonicalTrackID(id TrackID, observations []Observation) TrackID {
	same := []TrackID{id}
	for next := 0; id != "" && next < len(same); next++ {
		for i := range observations {
			if o := &observations[i]; o.Kind == Found && (o.Asked == same[next] || o.TrackID == same[next]) {
				same = appendNew(appendNew(same, RealID(o.Asked)), o.realDetails().TrackID)
			}
		}
	}
	return slices.Min(same)
}

func (v *networkView) note(d Details) {
	v.reached = true
	v.receipted, v.reversed = v.receipted || d.ReceiptID != "", v.reversed || d.ReversalReceiptID != ""
	v.amounts, v.fees = appendNew(v.amounts, d.Amount), appendNew(v.fees, d.Fee)
	v.debtors, v.creditors = appendNew(v.debtors, d.DebtorAccount), appendNew(v.creditors, d.CreditorAccount)
}

func (v *networkView) noteReject(e *Event, outcome Outcome) {
	if outcome.Unpaid() && e.StatusText != "" && v.rejectedBy == nil {
		v.rejectedBy = e
	}
}

func (v *networkView) conclude(source *[]Outcome, outcome Outcome, code string, accepted acceptance) {
	switch outcome {
	case "":
		v.unknownCodes = appendNew(v.unknownCodes, code)
	case Pending, Ignored:
	case Accepted:
		v.accept(accepted)
		fallthrough
	default:
		*source = appendNew(*source, outcome)
	}
}

// accept counts each track id once. An acceptance without one is no second payment.
func (v *networkView) accept(next acceptance) {
	for i := range v.acceptances {
		if known := &v.acceptances[i]; known.track == next.track || known.track == "" || next.track == "" {
			known.track, known.amount = cmp.Or(known.track, next.track), cmp.Or(known.amount, next.amount)
			return
		}
	}
	v.acceptances = append(v.acceptances, next)
}

func (v *networkView) says(outcome Outcome) bool {
	return slices.Contains(v.fromEvents, outcome) || slices.Contains(v.fromLookups, outcome) || slices.Contains(v.byHand, outcome)
}

// confirmed reports whether PayCenter itself gave a final outcome.
func (v *networkView) confirmed() bool { return len(v.fromEvents)+len(v.fromLookups) > 0 }

// bearsOut reports whether PayCenter itself agrees with an outcome on whether money was paid.
func (v *networkView) bearsOut(outcome Outcome) bool {
	agrees := func(given Outcome) bool { return given.Unpaid() == outcome.Unpaid() }
	return slices.ContainsFunc(v.fromEvents, agrees) || slices.ContainsFunc(v.fromLookups, agrees)
}

// unexplainedCode reports an unknown status that no lookup has cleared up.
func (v *networkView) unexplainedCode() bool {
	return len(v.unknownCodes) > 0 && len(v.fromLookups) == 0
}

// otherAccount returns an account that the network shows in place of one of these.
func (v *networkView) otherAccount(debtor, creditor Account) (shown, expected Account) {
	if at := slices.IndexFunc(v.debtors, debtor.differsFrom); at >= 0 {
		return v.debtors[at], debtor
	}
	if at := slices.IndexFunc(v.creditors, creditor.differsFrom); at >= 0 {
		return v.creditors[at], creditor
	}
	return "", ""
}

// countOthers counts the different accounts among shown that are not the expected one.
func countOthers(shown []Account, expected Account) int {
	var others []string
	for _, account := range shown {
		if account.differsFrom(expected) {
			others = appendNew(others, account.significant())
		}
	}
	return len(others)
}

// otherAmount returns an amount that the network shows in place of this one.
func (v *networkView) otherAmount(amount Cents) Cents {
	for _, shown := range v.amounts {
		if shown != amount {
			return shown
		}
	}
	return 0
}
