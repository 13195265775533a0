package recon

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// A return is a payment of its own in the other direction. It is proved alone, and linked to its original.

// ReturnRule is why a return is linked to its original.
type ReturnRule string

// The rules, from the strongest.
const (
	ReturnByPeople  ReturnRule = "two people"
	ReturnByEvent   ReturnRule = "event"
	ReturnByPosting ReturnRule = "posting"
	// ReturnInferred rests on account, amount and date. Upstream is not told of it.
	ReturnInferred ReturnRule = "inferred"
)

// ReturnLink is the payment at the other end of a link: a return's original, or one of its returns.
type ReturnLink struct {
	// Payment is its business id, or else its track id or request id.
	Payment  string     `json:"payment"`
	Date     Date       `json:"date"`
	Amount   Cents      `json:"amount"`
	LinkedBy ReturnRule `json:"linked_by"`
}

func (l ReturnLink) String() string {
	how := "linked by its " + string(l.LinkedBy)
	switch l.LinkedBy {
	case ReturnInferred:
		how = "inferred, and not confirmed"
	case ReturnByPeople:
		how = "linked by two people"
	}
	return fmt.Sprintf("%s, %s of %s (%s)", l.Payment, l.Amount.Dollars(), l.Date, how)
}

// returnView is an item's part in returns. Few items have one.
type returnView struct {
	// original is set on a return, whatever its outcome. returns are an original's accepted ones, by date.
	original    *ReturnLink
	originalKey ItemKey
	returns     []ReturnLink
	// excess is what those come to beyond the original, less what was sent back of them.
	excess Cents
	// credits are an original's stray credits, with those that were inferred to be a return's.
	credits []*Posting
	// doubt is the other payment, when a credit may be either's. awaitedFrom is set on the original
	// while the ledger may yet tell, and is the date of the last payment that the credit may belong to.
	doubt       *ReturnLink
	awaitedFrom Date
	// rejected is set if a person has said that the other payment and this one are not linked.
	rejected bool
	review   linkReview
	// knownAt is when the last event of an original's returns arrived, or people last linked one.
	knownAt time.Time
}

func (it *Item) returning() returnView {
	if it.returns == nil {
		return returnView{}
	}
	return *it.returns
}

// takePart gives the item's view, which it makes if it has none.
func (it *Item) takePart() *returnView {
	if it.returns == nil {
		it.returns = &returnView{}
	}
	return it.returns
}

// ReturnOf is the payment that the item returns, or nil.
func (it *Item) ReturnOf() *ReturnLink { return it.returning().original }

// Returns lists the accepted payments that return the item.
func (it *Item) Returns() []ReturnLink { return it.returning().returns }

// Returned is the sum of the item's returns, and the part of it that is only inferred.
func (it *Item) Returned() (all, inferred Cents) {
	for _, r := range it.Returns() {
		if all += r.Amount; r.LinkedBy == ReturnInferred {
			inferred += r.Amount
		}
	}
	return all, inferred
}

// ReturnsKnownAt is zero for an item without returns.
func (it *Item) ReturnsKnownAt() time.Time { return it.returning().knownAt }

func (it *Item) asLink(rule ReturnRule) *ReturnLink {
	return &ReturnLink{it.PaymentName(), it.Date, it.Amount(), rule}
}

// mayReturn reports whether original is an accepted payment of the other direction on the same account.
func (it *Item) mayReturn(original *Item) bool {
	return it.IsPayment() && original.IsPayment() && original.Status.Outcome == Accepted && it.network.inbound != original.network.inbound &&
		slices.ContainsFunc(it.homeAccounts(), func(a Account) bool { return a != "" && original.isHome(a) })
}

// isHome reports whether the account may hold the payment. A clearing account's posting has none.
func (it *Item) isHome(account Account) bool {
	return account == "" || slices.ContainsFunc(it.homeAccounts(), func(home Account) bool { return home != "" && !home.differsFrom(account) })
}

func compareByTime(a, b *Item) int {
	return cmp.Or(a.since.Compare(b.since), cmp.Compare(a.Key, b.Key))
}

// sumReturns gives each original its returns, once every link is made.
func (g *grouping) sumReturns() {
	var made []*Item
	for _, it := range g.items {
		if it.ReturnOf() != nil && it.Status.Outcome == Accepted {
			made = append(made, it)
		}
	}
	slices.SortFunc(made, compareByTime)
	for _, it := range made {
		view := g.byKey[it.returns.originalKey].takePart()
		view.returns = append(view.returns, *it.asLink(it.ReturnOf().LinkedBy))
		for _, e := range it.Events {
			view.knownAt = Latest(view.knownAt, e.ReceivedAt)
		}
		if approved := it.returns.review.approved; approved != nil {
			view.knownAt = Latest(view.knownAt, approved.ApprovedAt)
		}
	}
	kept := map[*Item]Cents{}
	for _, it := range made {
		sentBack, _ := it.Returned()
		kept[g.byKey[it.returns.originalKey]] += max(it.Amount()-sentBack, 0)
	}
	for original, sum := range kept {
		original.returns.excess = max(sum-original.Amount(), 0)
	}
}

func (q *inquiry) excessReturn() string {
	if q.returning().excess == 0 {
		return ""
	}
	returned, _ := q.Returned()
	return fmt.Sprintf("The payment is for %s, but its returns come to %s, of which %s too much has not been sent back.",
		q.Amount().Dollars(), returned.Dollars(), q.returns.excess.Dollars())
}

// seemsToReturn ends the reason of a payment that nobody requested here.
func (it *Item) seemsToReturn() string {
	if original := it.ReturnOf(); original != nil {
		return fmt.Sprintf(" It seems to return payment %s.", original)
	}
	return ""
}

// awaitedReturn says what an original waits for while one of its credits may prove to be a return's.
func (q *inquiry) awaitedReturn() string {
	view := q.returning()
	return fmt.Sprintf("A credit names it, and may be the posting of its return, payment %s. Awaiting a report with the ledger through %s.",
		view.doubt.Payment, q.Rules.Match.Calendar.due(view.awaitedFrom, q.Rules.Match.PostingLagDays))
}

// returnAdvice stands in for corrections, where money that is posted already may be the money wanted.
func (v *Verdict) returnAdvice() string {
	switch doubt := v.returning().doubt; {
	case doubt == nil || !v.has(MissingPosting, UnexpectedPosting, AmountMismatch):
		return ""
	case doubt.LinkedBy != "" && v.has(MissingPosting):
		return fmt.Sprintf("Its money may be posted already, under the id of payment %s. Move that posting to this payment's track id, and post only what remains.", doubt.Payment)
	case doubt.LinkedBy != "":
		return fmt.Sprintf("Its return, payment %s, has no posting. If this is that posting, move it to the return's track id.", doubt.Payment)
	case v.returning().rejected && v.has(MissingPosting):
		return fmt.Sprintf("Its link to payment %s was rejected. Make sure that the credit which names that payment is not this one's, and then post this by hand, quoting its track id.", doubt.Payment)
	case v.returning().rejected:
		return fmt.Sprintf("The link to payment %s as its return was rejected. Find out what the credit is for and, if it is wrong, reverse it by hand, quoting this payment's track id.", doubt.Payment)
	case v.has(MissingPosting):
		return fmt.Sprintf("Post nothing yet: the credit that names payment %s may be this one's. If this returns that payment, link the two.", doubt.Payment)
	default:
		return fmt.Sprintf("Reverse nothing yet: payment %s has no posting, and may be its return. If it is, link the two.", doubt.Payment)
	}
}

// returnMoments tell of the item's links, at the end of the return's day.
func (r Rules) returnMoments(it *Item) (moments []Moment) {
	add := func(day Date, text string) {
		moments = append(moments, r.momentOfDay(day, "return", text, Told{"Return", capitalized(text)}))
	}
	if original := it.ReturnOf(); original != nil {
		add(it.Date, "returns payment "+original.String())
	}
	for _, link := range it.Returns() {
		add(link.Date, "returned by payment "+link.String())
	}
	return moments
}
