package recon

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Correction is one entry that the core must post to put an item right.
type Correction struct {
	// ID lasts until a posting on its account comes or goes, so that nobody posts one entry twice.
	ID string
	// Account is empty where no fact names the customer's.
	Account Account
	// Amount is seen from the customer's side: a debit is negative.
	Amount Cents
	// Reference ties the entry to its item.
	Reference string
	// Settlement is set for an entry on the settlement account, whose sides are the reverse of the customers'.
	Settlement bool
}

// Side is debit or credit, on the account that takes the entry.
func (c Correction) Side() string {
	if c.Settlement {
		return sideOf(-c.Amount)
	}
	return sideOf(c.Amount)
}

// Taker names that account, for when its number is not known.
func (c Correction) Taker() string {
	switch {
	case c.Settlement:
		return "the settlement account"
	case SummaryQuoted(c.Reference).Day != 0:
		return "the account of the daily entries"
	default:
		return "the customer"
	}
}

func (v *Verdict) has(kinds ...ExceptionType) bool {
	return slices.ContainsFunc(kinds, func(kind ExceptionType) bool { return v.Type == kind || slices.Contains(v.also, kind) })
}

// undisputed reports that what the payment owes each account is beyond doubt.
func (v *Verdict) undisputed() bool {
	s := &v.Status
	otherAccount, _ := v.network.otherAccount(v.accounts())
	ended := s.Outcome == Accepted || s.Outcome.Unpaid() || s.Submission == Cancelled
	return ended && len(v.Lacks) == 0 && !v.NamedByUnusableEvent() && v.amountInDoubt() == "" && otherAccount == "" && v.returning().doubt == nil &&
		!v.has(DuplicatePayment, SettledByHand, UnknownStatus, OutcomeUnknown, EventWithoutRequest, NetworkOnly, NotOnStatement) && v.Crosscheck(AwaitsRecord) == nil
}

// Corrections are the entries that remain. There are none while the outcome or the amount is in doubt.
func (v *Verdict) Corrections() (entries []Correction) {
	add := func(account Account, amount Cents, reference string) {
		if amount != 0 {
			entries = append(entries, Correction{v.correctionID(account, amount), account, amount, reference, v.sum != nil && v.sum.clearing})
		}
	}
	switch l := &v.ledger; {
	case v.State != Exception && !v.promised, v.unquotable:
	case v.sum != nil:
		v.sumCorrections(add)
	case v.railUnknown, v.Summed():
	case v.Type == PostingWithoutPayment && !v.namesSeveral:
		add(v.Postings[0].Account, -l.net, v.Postings[0].handle())
	case v.IsPayment() && v.has(DuplicatePosting, UnexpectedPosting, AmountMismatch, AccountMismatch, MissingReversal, MissingPosting) && v.undisputed():
		reference := cmp.Or(string(v.TrackID()), string(v.RequestID()))
		add(l.home.account, v.owed()-l.home.net, reference)
		for _, stray := range l.strays {
			add(stray.account, -stray.net, reference)
		}
	}
	return entries
}

// owed is what the customer's account should net to. A fee that was charged stays.
func (v *Verdict) owed() Cents {
	if v.Status.Outcome != Accepted {
		return 0
	}
	if fee := v.ledger.feeNet(); v.isFee(-fee) {
		return fee - v.Amount()
	}
	return v.sign() * v.Amount()
}

func (v *Verdict) correctionID(account Account, amount Cents) string {
	parts := []string{string(v.Key), account.significant(), amount.String()}
	for _, p := range v.Postings {
		if !p.Account.differsFrom(account) {
			parts = append(parts, string(p.Key()))
		}
	}
	return "C" + strings.ToUpper(DigestOf(parts...).String()[:16])
}

// caution is what a person must make sure of first, because the entry could otherwise pay twice.
func (v *Verdict) caution() string {
	switch l := &v.ledger; {
	case v.largeFee:
		return "Check the charge against the bank's fees, and explain it if it is right. If it is not"
	case v.sum != nil:
		return v.sumCaution()
	case v.unfunded() != "":
		return "Ask the network whether it took this funding. If it did not"
	case v.Kind == PostingItem:
		return "Look for its payment in PayCenter. If there is none"
	case v.has(MissingReversal):
		return "Ask PayCenter support whether the refund is coming. If it is not"
	case v.Status.Outcome == NoOutcome:
		return "Look the payment up in PayCenter. If it was not made"
	case v.network.inbound && v.Status.Outcome.Unpaid() && l.paid > 0:
		return "Confirm in PayCenter that it was rejected, and that no reversal is coming. If so"
	case v.Status.Outcome != Accepted:
		return ""
	case len(l.reversals) > 0 && l.paid < v.Amount():
		return "Look in PayCenter for a return of this payment. If there is none"
	case len(l.own) == 0:
		return "Look for it among the core's unposted items, and on the account under another id. If it is in neither"
	case l.paid > v.Amount() && v.namesUnknownPayment():
		return "Look in PayCenter for the other payment that its posting seems to name. If there is none"
	default:
		return ""
	}
}

// NeedsCheck reports corrections that wait for a person to record that they checked.
func (v *Verdict) NeedsCheck() bool {
	return v.pendingTie == nil && len(v.Corrections()) > 0 && v.caution() != "" && v.reviewed().checked != v.Fingerprint()
}

// Exportable are the corrections that may be handed to the core's team. A proposed tie may make them needless.
func (v *Verdict) Exportable() []Correction {
	if v.State != Exception || v.NeedsCheck() || v.pendingTie != nil {
		return nil
	}
	return v.Corrections()
}

// advice states the entries that remain. It is empty if there are none.
func (v *Verdict) advice(options ReportOptions) string {
	entries := v.Corrections()
	if len(entries) == 0 {
		return cmp.Or(v.approvalAdvice(), v.returnAdvice(), v.adviceOnSums(), v.adviceOnUnquotable())
	}
	steps := make([]string, len(entries))
	for i, c := range entries {
		steps[i] = fmt.Sprintf("%s %s %s", c.Side(), cmp.Or(options.show(c.Account), c.Taker()), c.Amount.Abs().Dollars())
	}
	text := fmt.Sprintf("%s, quoting %s.", joinWords(steps), entries[0].Reference)
	if v.NeedsCheck() {
		return v.caution() + ", record that you checked, and " + text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// adviceOnUnquotable is for a posting that no correction could name.
func (v *Verdict) adviceOnUnquotable() string {
	switch {
	case !v.unquotable || v.State != Exception:
		return ""
	case v.sum != nil:
		return "Find which of its payments is wrong in the core, and correct it there, quoting that payment's track id."
	default:
		return "Look for its payment in PayCenter. If there is none, reverse it, and explain both postings: too many bear its receipt for a reversal to tie by it."
	}
}

// moneyToMove is the larger of what the corrections credit and debit.
func moneyToMove(entries []Correction) Cents {
	var debits, credits Cents
	for _, c := range entries {
		debits, credits = debits+max(-c.Amount, 0), credits+max(c.Amount, 0)
	}
	return max(debits, credits)
}
