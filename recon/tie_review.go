package recon

import (
	"fmt"
	"slices"
)

// TieReview is what the approver of a tie must see.
type TieReview struct {
	Proposal Proposal `json:"proposal"`
	Posting  TieSide  `json:"posting"`
	// Payment has the entry that the payment lacks. It is nil once the payment has become part of another.
	Payment *TieSide `json:"payment"`
	// Differences is empty if the posting is just that entry.
	Differences []string `json:"differences"`
	// Remains are the items that the tie would leave open, as they would then be.
	Remains []Line `json:"remains"`
}

// TieSide is one side of a tie, as an entry on a customer's account.
type TieSide struct {
	ID    ExceptionID `json:"id"`
	Label string      `json:"label"`
	// Name is an id that finds a payment, which may never have been an exception.
	Name string `json:"name,omitempty"`
	Date Date   `json:"date"`
	// Side is debit or credit, and Amount is unsigned. Both are zero for a payment that lacks no entry.
	Side    string `json:"side"`
	Amount  Cents  `json:"amount"`
	Account string `json:"account"`
	// About is the posting's text, or the payment's parties.
	About string `json:"about"`
}

// Entry is such as "Debit of $5.00 on ****1234".
func (s TieSide) Entry() string {
	if s.Amount == 0 {
		return "No entry"
	}
	return PhraseWith(" ", capitalized(s.Side), "of", s.Amount.Dollars(), labelled("on", s.Account))
}

// lacked is the entry that the payment lacks, on the posting's account if it lacks several. Its amount is zero if there is none.
func (t *pendingTie) lacked() (Account, Cents) {
	entries := t.payment.Corrections()
	if len(entries) == 0 {
		return t.payment.lackedPosting()
	}
	entry := entries[max(0, slices.IndexFunc(entries, func(c Correction) bool { return !c.Account.differsFrom(t.posting.Postings[0].Account) }))]
	return entry.Account, entry.Amount
}

// differences says how the posting is not the entry that the payment lacks.
func (t *pendingTie) differences() []string {
	if t.payment == nil {
		return []string{"the payment has become part of another"}
	}
	differences, p, payment := []string{}, t.posting.Postings[0], t.payment
	note := func(differs bool, format string, values ...any) {
		if differs {
			differences = append(differences, fmt.Sprintf(format, values...))
		}
	}
	account, amount := t.lacked()
	withFee := amount.Abs() == payment.Amount() && payment.isWhole(p.Amount.Abs())
	eitherHome := payment.mayBeOn(account) && payment.mayBeOn(p.Account)
	note(amount == 0, "the payment lacks no posting")
	note(amount != 0 && (amount < 0) != (p.Amount < 0), "the direction differs: the posting is a %s, and the payment lacks a %s", sideOf(p.Amount), sideOf(amount))
	note(amount != 0 && amount.Abs() != p.Amount.Abs() && !withFee, "the amount differs by %s: the posting has %s, and the payment lacks %s",
		(amount.Abs() - p.Amount.Abs()).Abs().Dollars(), p.Amount.Abs().Dollars(), amount.Abs().Dollars())
	note(account.differsFrom(p.Account) && !eitherHome, "the account differs: the posting is on %s, and the payment on %s", p.Account, account)
	note(amount != 0 && account == "", "nothing gives the payment's account")
	note(p.Date < payment.firstDay, "the posting is of %s, before the payment of %s", p.Date, payment.Date)
	return differences
}

// ReviewTie is nil unless a tie awaits a second person on the item. facts are those that the item was grouped from.
func (j Judge) ReviewTie(v *Verdict, facts Facts) *TieReview {
	t := v.pendingTie
	if t == nil {
		return nil
	}
	side := func(of *Verdict, account Account, amount Cents, about string) TieSide {
		s := TieSide{ID: j.Rules.Institution.ExceptionID(of.Key), Label: capitalized(of.Label()), Name: of.findableAs(), Date: of.Date, Amount: amount.Abs(), Account: account.String(), About: about}
		if amount != 0 {
			s.Side = sideOf(amount)
		}
		return s
	}
	p := t.posting.Postings[0]
	review := TieReview{
		Proposal: *j.shown(t.Proposal), Differences: t.differences(), Remains: []Line{},
		Posting: side(t.posting, p.Account, p.Amount, ReportOptions{}.postingText(t.posting.Item).InWords()),
	}
	if review.Proposal.Text = t.made.Note; t.payment != nil {
		account, amount := t.lacked()
		customer, counterparty := t.payment.Parties()
		way := "to"
		if t.payment.Direction() == Inbound {
			way = "from"
		}
		review.Payment = new(side(t.payment, account, amount, Phrase(customer, PhraseWith(" ", t.payment.Amount().Dollars(), labelled(way, counterparty)))))
		review.Remains = j.remains(t, facts)
	}
	return &review
}

// remains judges the facts as if the tie were approved, and gives what would be open of the payment and the posting's companions.
func (j Judge) remains(t *pendingTie, facts Facts) []Line {
	last := slices.MaxFunc(facts.Decisions, compareDecisions)
	anotherPerson := Actor(DigestOf(string(t.By)).String())
	approval := Decision{ID: last.ID + 1, Item: t.made.Item, Kind: Approve, At: j.Now, Actor: anotherPerson, Fingerprint: t.made.Fingerprint}
	facts.Decisions = append(slices.Clip(facts.Decisions), approval)
	wasBeside := func(p TiedPosting) bool {
		return slices.ContainsFunc(t.posting.Postings, func(other TiedPosting) bool { return other.Key() == p.Key() })
	}
	lines := []Line{}
	for _, it := range j.Rules.Group(facts) {
		if it.Key != t.payment.Key && !slices.ContainsFunc(it.Postings, wasBeside) {
			continue
		}
		if after := j.verdictAlone(it); after.State.Open() {
			lines = append(lines, j.Line(&after))
		}
	}
	return lines
}
