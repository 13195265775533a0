package recon

import (
	"cmp"
	"strings"
	"time"
)

// ItemKey names an item by its content, so that it is the same whatever order facts came in.
type ItemKey string

// ItemKind says what an item is made of.
type ItemKind int

// The kinds of item. The first two are payments.
const (
	TransferItem ItemKind = iota
	UnclaimedEventsItem
	HeldEventItem
	IDConflictItem
	PostingItem
	RejectionItem
	// SumItem sets postings against many payments, and SummaryPartItem is a posting of a day's summary or a decision on it.
	SumItem
	SummaryPartItem
	// RecordItem is what only a network's record shows: an entry, or a difference.
	RecordItem
)

// Item is the unit of the match. Every fact of ours is in exactly one.
type Item struct {
	Key  ItemKey
	Kind ItemKind
	// Anchor is one of the item's facts, by which a store finds the others.
	Anchor FactID

	Transfer  *Transfer
	Rejection *Rejection
	// Events are in order of time, and Postings in order of date.
	Events   []ReadEvent
	Postings []TiedPosting

	// The identifiers, in the order in which they became known.
	RequestIDs []RequestID
	TrackIDs   []TrackID
	ReceiptIDs []ReceiptID

	Status Status
	// since is the moment that dates the item, and from which grace periods run.
	since time.Time
	Date  Date
	// firstDay is the earliest on which it can have been made. lacksSend marks a transfer that no known send can have made.
	firstDay  Date
	lacksSend bool

	// sharesID is the other transfer that one of this one's identifiers also names.
	sharesID BusinessID
	// named lists the transfers that an event with conflicting ids names.
	named []BusinessID
	// unusableEvents name this transfer, but are held or name another too. They are items of their own.
	unusableEvents []ReadEvent
	// namesSeveral marks a posting that is untied because it fits more than one payment.
	namesSeveral bool
	// unquotable is set where a posting's receipt is too common to tie its correction.
	unquotable bool
	network    networkView
	// review is nil until a person decides something about the item.
	review *review
	// offered are the other sides of the ties that were proposed with it, and not answered.
	offered []*Item
	// returns is nil unless the item has a part in a return.
	returns *returnView
	// crosschecks are those that stand.
	crosschecks []*Crosscheck

	// Summary is the day's summary that the item is, or is part of.
	Summary SummaryKey
	// sum is a SumItem's, and decision a SummaryPartItem's. namedBy is the sum that holds a share for the payment.
	sum      *sum
	decision *Decision
	namedBy  *Item
}

// TiedPosting is a posting with the rule that put it in its item. An untied one has no rule.
type TiedPosting struct {
	*Posting
	Rule TieRule
}

func transferKey(id BusinessID) ItemKey { return ItemKey("transfer:" + id) }

// InWords names the item to a person.
func (k ItemKey) InWords() string {
	kind, name, _ := strings.Cut(string(k), ":")
	if kind == "transfer" || kind == "track" {
		kind = "payment"
	}
	return kind + " " + name
}

// CompareAsSubject orders linked items by how well each stands for them all: a payment best.
func (it *Item) CompareAsSubject(other *Item) int {
	return cmp.Or(cmp.Compare(it.Kind, other.Kind), cmp.Compare(it.Key, other.Key))
}

func (it *Item) reviewed() review {
	if it.review == nil {
		return review{}
	}
	return *it.review
}

// NamedByUnusableEvent reports a transfer that PayCenter may have made, whatever its status says.
func (it *Item) NamedByUnusableEvent() bool { return len(it.unusableEvents) > 0 }

// IsPayment reports whether the item is a payment, to which postings can tie.
func (it *Item) IsPayment() bool { return it.Kind == TransferItem || it.Kind == UnclaimedEventsItem }

// isLonePosting is false for untied postings that have cancelled each other out.
func (it *Item) isLonePosting() bool { return it.Kind == PostingItem && len(it.Postings) == 1 }

// RequestID is the id that the payment was sent under, or will be.
func (it *Item) RequestID() RequestID { return FirstOf(it.RequestIDs) }

// TrackID is the first known track id.
func (it *Item) TrackID() TrackID { return FirstOf(it.TrackIDs) }

// BusinessID is empty for an item that has no request.
func (it *Item) BusinessID() BusinessID {
	switch {
	case it.Transfer != nil:
		return it.Transfer.BusinessID
	case it.Rejection != nil:
		return it.Rejection.BusinessID
	default:
		return ""
	}
}

// Amount is unsigned: the request's, else the event's, else the posting's.
func (it *Item) Amount() Cents {
	switch {
	case it.Transfer != nil:
		return it.Transfer.Amount
	case it.Rejection != nil:
		return it.Rejection.Amount.Abs()
	case it.sum != nil:
		return it.sumAmount()
	case it.Kind == RecordItem:
		return it.crosschecks[0].Amount.Abs()
	}
	for _, e := range it.Events {
		if e.amount != 0 {
			return e.amount
		}
	}
	if len(it.Postings) > 0 {
		return it.Postings[0].Amount.Abs()
	}
	return 0
}

// accounts are the request's, else the first that an event states.
func (it *Item) accounts() (debtor, creditor Account) {
	if it.Transfer != nil {
		debtor, creditor = it.Transfer.DebtorAccount, it.Transfer.CreditorAccount
	}
	for _, e := range it.Events {
		debtor, creditor = cmp.Or(debtor, e.DebtorAccount), cmp.Or(creditor, e.CreditorAccount)
	}
	return debtor, creditor
}

// customerAccount is the account at this bank on which the payment should be posted.
func (it *Item) customerAccount() Account {
	if it.sum != nil {
		return it.sum.home
	}
	debtor, creditor := it.accounts()
	if it.network.inbound {
		return creditor
	}
	return debtor
}

// sign is that of the payment's own posting: money out is negative.
func (it *Item) sign() Cents {
	if it.network.inbound {
		return 1
	}
	return -1
}

func (it *Item) addEvent(e ReadEvent) {
	it.Events = append(it.Events, e)
	it.RequestIDs = appendNew(it.RequestIDs, e.RequestID)
	it.TrackIDs = appendNew(it.TrackIDs, e.TrackID)
	it.ReceiptIDs = appendNew(it.ReceiptIDs, e.ReceiptID)
}

// setDate dates the item by its first send, else its earliest event, else its post date, else
// the time it was staged.
func (it *Item) setDate(r Rules) {
	switch {
	case it.decision != nil:
		it.since = it.decision.At
	case it.Kind == RecordItem:
		it.since = it.crosschecks[0].Day.Start(r.Zone)
	case !it.Status.SentAt.IsZero():
		it.since = it.Status.SentAt
	case len(it.Events) > 0:
		it.since = it.Events[0].At
	case len(it.Postings) > 0:
		it.since = it.Postings[0].Date.Start(r.Zone)
	case it.Transfer != nil:
		it.since = it.Transfer.StagedAt
	default:
		it.since = it.Rejection.StagedAt
	}
	it.Date = r.DateOf(it.since)
	it.firstDay = it.Date
	if first, _ := it.madeWithin(); first.Before(it.since) {
		it.firstDay = r.DateOf(first)
	}
}

// Rail is empty until an event, a network's record or two people name it.
func (it *Item) Rail() Rail { return cmp.Or(it.eventRail(), it.recordRail(), it.reviewed().rail) }

func (it *Item) eventRail() Rail {
	for _, e := range it.Events {
		if e.onRail != "" {
			return e.onRail
		}
	}
	return ""
}

// ReceiptID is the first known: from PayCenter, else from a posting.
func (it *Item) ReceiptID() ReceiptID {
	id := FirstOf(it.ReceiptIDs)
	for _, p := range it.Postings {
		id = cmp.Or(id, p.ReceiptID)
	}
	return id
}
