package recon

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Likeness is the same for two transfers that would make the same payment.
type Likeness Digest

// Likeness is zero for history that does not say whom it paid.
func (p *Payment) Likeness() Likeness {
	if p.CreditorAccount == "" {
		return Likeness{}
	}
	number := func(a Account) string {
		return Account(strings.ToUpper(strings.ReplaceAll(string(a), "-", ""))).significant()
	}
	return Likeness(DigestOf(number(p.DebtorAccount), string(p.CreditorRouting), number(p.CreditorAccount), p.Amount.String(), appearance(p.Notes)))
}

// Repeatable is false for a transfer that no other can repeat: it was surely not paid and is not about
// to be, or it has no likeness.
func (it *Item) Repeatable() bool {
	unpaid := !it.Status.Submission.mayHaveLeft() || it.Status.Outcome.Unpaid()
	return it.Transfer.CreditorAccount != "" && (!unpaid || it.Status.Submission == Queued || it.inDoubt())
}

// inDoubt reports a transfer of which nobody can say yet whether it was paid.
func (it *Item) inDoubt() bool {
	switch s := &it.Status; s.Outcome {
	case NoOutcome:
		return s.Historical || it.NamedByUnusableEvent()
	case Pending:
		// Another system saw its own payment to the end, whether or not we are told.
		return !s.Historical || s.Submission != Submitted
	case Conflict:
		return it.reviewed().explanation == nil
	default:
		return s.Outcome.Unpaid() && !it.network.confirmed() && !it.reviewed().settlementApproved
	}
}

// lastSent is the latest moment at which the transfer is known to have left.
func (it *Item) lastSent() time.Time {
	at := it.since
	for i := range it.Transfer.Observations {
		if o := &it.Transfer.Observations[i]; o.Kind == Attempted {
			at = Latest(at, o.At)
		}
	}
	return at
}

// Twins finds the transfers that one about to be sent may repeat.
type Twins struct {
	rules     Rules
	now       time.Time
	byContent map[Likeness][]*Item
	byID      map[string][]*Item
	barred    map[string]BusinessID
}

// NewTwins takes any transfers that may be alike, and any ids that a history file showed as sent in
// rows that were not loaded.
func (r Rules) NewTwins(transfers []*Item, barred []BusinessID, now time.Time) Twins {
	t := Twins{r, now, map[Likeness][]*Item{}, map[string][]*Item{}, map[string]BusinessID{}}
	for _, it := range slices.SortedFunc(slices.Values(transfers), func(a, b *Item) int { return cmp.Compare(a.Transfer.ID, b.Transfer.ID) }) {
		if it.Repeatable() && r.LookAlikeWindow > 0 {
			likeness := it.Transfer.Likeness()
			t.byContent[likeness] = append(t.byContent[likeness], it)
		}
		id := appearance(string(it.BusinessID()))
		t.byID[id] = append(t.byID[id], it)
	}
	for _, id := range barred {
		t.barred[appearance(string(id))] = id
	}
	return t
}

// MayRepeat is false for a transfer that a person has just told apart from its twins.
func (it *Item) MayRepeat() bool { return it.Status.Submission != Queued || !it.Status.toldApart }

// Hold returns the hold for a queued transfer that seems to repeat another, and nothing for any other.
func (t Twins) Hold(it *Item) []Observation {
	if it.Status.Submission != Queued || !it.MayRepeat() {
		return nil
	}
	note := PhraseWith("; ", t.sameID(it), t.samePayment(it))
	if note == "" {
		return nil
	}
	return []Observation{{Kind: PutOnHold, At: t.now, Hold: holdAsLookAlike, Note: note}}
}

// yieldsTo reports whether, of two twins, it is this one that waits for a person.
func (it *Item) yieldsTo(twin *Item) bool {
	if twin.Transfer.ID <= it.Transfer.ID {
		return twin.Transfer.ID < it.Transfer.ID
	}
	// A later one that was released while this one stood in the queue was told apart from it then.
	return (twin.Status.Submission.mayHaveLeft() || twin.inDoubt()) && (!twin.Status.toldApart || it.Status.released)
}

func (t Twins) sameID(it *Item) string {
	id := appearance(string(it.BusinessID()))
	if at := slices.IndexFunc(t.byID[id], it.yieldsTo); at >= 0 {
		twin := t.byID[id][at]
		return fmt.Sprintf("its id looks the same as %s, which is %s", twin.BusinessID(), twin.Status.Submission)
	}
	if barred, found := t.barred[id]; found {
		return fmt.Sprintf("its id looks the same as %s, and %s", barred, listedAsSent)
	}
	return ""
}

func (t Twins) samePayment(it *Item) string {
	for _, twin := range t.byContent[it.Transfer.Likeness()] {
		if standing := t.standing(twin, t.now.Add(-t.rules.LookAlikeWindow)); standing != "" && it.yieldsTo(twin) {
			return sameAs(twin, standing)
		}
	}
	return ""
}

// ForbidsResend stops a doubtful payment from going again once another has been asked for in its place.
func (t Twins) ForbidsResend(it *Item) string {
	if it.Status.Submission != Unknown {
		return ""
	}
	for _, twin := range t.byContent[it.Transfer.Likeness()] {
		standing := t.standing(twin, it.Status.SentAt)
		if standing != "" && twin.Transfer.ID > it.Transfer.ID && !twin.Status.DueSince.Before(it.Status.SentAt) {
			return sameAs(twin, standing) + ", and may have replaced it"
		}
	}
	return ""
}

// standing says why a twin counts, or nothing if it was sent before since and is beyond doubt.
func (t Twins) standing(twin *Item, since time.Time) string {
	switch sent := twin.lastSent(); {
	case twin.Status.Submission == Queued:
		return "is queued"
	case twin.inDoubt() && (twin.Status.Submission != Submitted || sent.Before(since)):
		return "is still in doubt"
	case sent.Before(since):
		return ""
	default:
		return "was sent on " + t.rules.DateOf(sent).String()
	}
}

func sameAs(twin *Item, standing string) string {
	return fmt.Sprintf("it has the accounts, amount and notes of %s, which %s", twin.BusinessID(), standing)
}
