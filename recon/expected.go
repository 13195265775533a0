package recon

import (
	"encoding/binary"
	"hash/fnv"
	"slices"
	"strings"
)

// Surety says how firmly we expect a network's record to have a payment.
type Surety uint8

// The degrees. Only a sure payment is missed, and one that was not made ties only by an id.
const (
	Sure Surety = iota
	// Disputed was accepted, but another fact contradicts that.
	Disputed
	NotKnownMade
)

// Expected is a payment as our own facts have it, whatever a record has said of it before.
type Expected struct {
	Part   int
	Day    Date
	Rail   Rail
	Surety Surety
	// Amount is unsigned.
	Amount  Cents
	Inbound bool
	IDs     IDHashes
	// Overposted is set for a payment that was accepted once, and posted two or more whole times.
	Overposted bool
}

// Expected has one for each time that the payment was accepted, or else one for the payment itself.
func (r Rules) Expected(it *Item) []Expected {
	if !it.IsPayment() {
		return nil
	}
	one := Expected{Day: r.railDate(it.eventRail(), it.since), Rail: it.eventRail(), Surety: NotKnownMade, Amount: it.Amount(), Inbound: it.network.inbound, IDs: it.IDHashes()}
	if len(it.network.acceptances) == 0 {
		return []Expected{one}
	}
	if one.Surety = Sure; it.Status.Outcome != Accepted {
		one.Surety = Disputed
	}
	one.Overposted = len(it.network.acceptances) == 1 && it.timesPosted(viewLedger(it).paid) > 1
	all := make([]Expected, len(it.network.acceptances))
	for part, accepted := range it.network.acceptances {
		one.Part, one.Day, one.Amount = part, r.acceptedOn(it, part), it.accepted(part).Abs()
		if len(all) > 1 {
			// Nothing says which of its other ids is whose.
			one.IDs = IDHashes(nil).with(PaymentID{TrackIDKind, string(accepted.track)})
		}
		all[part] = one
	}
	return all
}

// Expected is that of a routine payment.
func (shape Routine) Expected(amount Cents, ids IDHashes) Expected {
	return Expected{Day: shape.Settled, Rail: shape.Rail, Amount: amount, Inbound: shape.Inbound, IDs: ids}
}

// AwaitsEntry reports an untied posting that an entry may account for, and whether that would be funding.
func (r Rules) AwaitsEntry(it *Item) (funding, ok bool) {
	if why := it.reviewed().explanation; !it.isLonePosting() || it.namesSeveral || why != nil && why.inherited {
		return false, false
	}
	funding = it.untiedWith(r.Match.FundingCodes)
	return funding, funding || r.Match.needsPayment(it.Postings[0].Posting)
}

// PostingDays are those on which the core may post a payment that a rail has on day. A rail's date can be a day ahead of the bank's.
func (r Rules) PostingDays(day Date) Range {
	return Range{day - 1, r.Match.Calendar.due(day, r.Match.PostingLagDays)}
}

// CrosscheckDays are those on which the item may have a part in a record's check, or had.
func (r Rules) CrosscheckDays(it *Item) []Date {
	days := []Date{it.Date}
	for _, expected := range r.Expected(it) {
		days = append(days, expected.Day)
	}
	return days
}

// PaymentIDKinds are in order of strength: an earlier one is the less likely to be shared or reused.
func PaymentIDKinds() [5]PaymentIDKind {
	return [...]PaymentIDKind{TrackIDKind, RequestIDKind, NetworkIDKind, InstructionIDKind, EndToEndIDKind}
}

// IDHash stands for an id in any letter case. Its low bits are free.
type IDHash uint64

// IDHashLabel masks those.
const IDHashLabel IDHash = 7

// HashID is stored in marks, so a change to it must raise rulesRevision.
func HashID(id string) IDHash {
	h := fnv.New64a()
	h.Write([]byte(strings.ToLower(strings.TrimSpace(id))))
	return IDHash(h.Sum64()) &^ IDHashLabel
}

// IDHashes are a payment's ids, in eight bytes each. The label of each is its place in [PaymentIDKinds].
type IDHashes []byte

// IDHashes hashes [Item.PaymentIDs].
func (it *Item) IDHashes() (hashes IDHashes) {
	var room [8]PaymentID
	for _, id := range it.PaymentIDs(room[:0]) {
		hashes = hashes.with(id)
	}
	return hashes
}

func (hashes IDHashes) with(id PaymentID) IDHashes {
	if id.Value == "" {
		return hashes
	}
	kinds := PaymentIDKinds()
	return binary.BigEndian.AppendUint64(hashes, uint64(HashID(id.Value))|uint64(slices.Index(kinds[:], id.Kind)))
}

// All yields each hash with the place of its kind.
func (hashes IDHashes) All(yield func(IDHash, int) bool) {
	for one := range slices.Chunk(hashes, 8) {
		if hash := IDHash(binary.BigEndian.Uint64(one)); !yield(hash&^IDHashLabel, int(hash&IDHashLabel)) {
			return
		}
	}
}

// EachID yields the entry's ids: each field's value, and the words of its text that could be one.
func (e *Entry) EachID(yield func(EntryField, string) bool) {
	for field := range EntryText {
		if id := RealID(e.IDs[field]); id != "" && !yield(field, id) {
			return
		}
	}
	for _, word := range appendIDWords(nil, e.IDs[EntryText]) {
		if !yield(EntryText, word) {
			return
		}
	}
}
