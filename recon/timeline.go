package recon

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Moment is one entry in a payment's timeline. It shows no full account number.
type Moment struct {
	At time.Time `json:"at"`
	// Kind is an [ObservationKind], a [DecisionKind], or a word such as staged, event or posting.
	Kind string `json:"kind"`
	Text string `json:"text"`
	// Actor is the person who acted, if one did.
	Actor Actor `json:"actor,omitempty"`
	// Told is the same for finance. Coded is set if Text has codes or ids that Told leaves out.
	Told  Told `json:"-"`
	Coded bool `json:"-"`
	// DayOnly is set for what has a date and no time, and stands at the end of its day.
	DayOnly bool `json:"-"`
}

func (r Rules) momentOfDay(day Date, kind, text string, told Told) Moment {
	return Moment{At: (day + 1).Start(r.Zone).Add(-time.Second), Kind: kind, Text: text, Told: told, DayOnly: true}
}

// Timeline tells a payment's story in order. A posting has only a date, and stands at its end.
func (r Rules) Timeline(it *Item) []Moment {
	var moments []Moment
	add := func(at time.Time, kind string, actor Actor, text string, told Told) {
		moments = append(moments, Moment{At: at.In(r.Zone), Kind: kind, Text: text, Actor: actor, Told: told, Coded: text != told.Text})
	}
	if t := it.Transfer; t != nil {
		if text := fmt.Sprintf("%s from %s to %s, %s", t.Amount.Dollars(), t.DebtorAccount, t.CreditorName, t.CreditorAccount); !t.isHistory() {
			add(t.StagedAt, "staged", "", text, Told{"Requested", text})
		}
		for i, o := range t.Observations {
			add(o.At, string(o.Kind), o.Actor, o.story(), o.tell(t.Observations[:i]))
		}
	}
	for _, e := range it.Events {
		add(e.At, "event", "", e.story(), r.tellEvent(it, e))
	}
	// Why one is held stays out: that quotes its values, which could be an account number.
	for _, e := range it.unusableEvents {
		add(e.At, "event", "", Phrase(e.story(), "which cannot be used"), tellUnusable(e))
	}
	for _, p := range it.Postings {
		text := Phrase(PhraseWith(" ", sideOf(p.Amount), "of", p.Amount.Abs().Dollars(), labelled("on", p.Account.String())), labelled("tied by", p.Rule))
		moments = append(moments, r.momentOfDay(p.Date, "posting", text, p.tell()))
	}
	if reference := it.Summary.Reference; it.Summed() {
		moments = append(moments, r.momentOfDay(it.Summary.Day, "summary", "belongs in the daily entry "+reference(), Told{"Part of a daily entry", reference()}))
	}
	moments = slices.Concat(moments, r.returnMoments(it), r.recordMoments(it))
	slices.SortStableFunc(moments, func(a, b Moment) int { return a.At.Compare(b.At) })
	return moments
}

// History tells what people decided about an item, with the ties to it, in order.
func (r Rules) History(key ItemKey, facts Facts) []Moment {
	moments, tiedHere := []Moment{}, map[ItemKey]bool{}
	for _, d := range slices.SortedFunc(slices.Values(facts.Decisions), compareDecisions) {
		if d.Kind == ProposeTie || d.Kind == Explain {
			tiedHere[d.Item] = d.Payment == key
		}
		moment := Moment{At: d.At.In(r.Zone), Kind: string(d.Kind), Text: d.Story(), Actor: d.Actor, Told: d.tell(d.Story())}
		if d.Item == key {
			moments = append(moments, moment)
		} else if tiedHere[d.Item] {
			moment.Text = PhraseWith(": ", "posting "+string(r.Institution.ExceptionID(d.Item)), d.Note)
			moment.Told = d.tell(PhraseWith(": ", postingInWords(d.Item, facts.Postings), d.Note))
			moments = append(moments, moment)
		}
		if d.Kind == Decline || d.Kind == Reopen {
			delete(tiedHere, d.Item)
		}
	}
	return moments
}

func (e ReadEvent) story() string {
	return Phrase(e.Code(), string(e.onRail), dollarsIfStated(e.amount), labelled("track id", e.TrackID), labelled("receipt", e.ReceiptID))
}

func (o Observation) story() string {
	details := Phrase(o.Status, labelled("track id", o.TrackID), labelled("receipt", o.ReceiptID), labelled("reversal receipt", o.ReversalReceiptID))
	switch o.Kind {
	case Attempted:
		return fmt.Sprintf("POST number %d", o.Attempt)
	case Answered:
		if strings.Contains(o.Note, o.InWords()) {
			return Phrase(o.Note, details)
		}
		return Phrase(o.InWords(), details, o.Note)
	case Abandoned:
		return fmt.Sprintf("the process ended before POST number %d was answered", o.Attempt)
	case Found:
		return Phrase("PayCenter has it", details)
	case NotFound:
		return "PayCenter does not find it by " + cmp.Or(labelled("track id", o.Asked), "its request id")
	case SentElsewhere:
		return Phrase("sent by another system", labelled("request id", o.RequestID), details)
	case Settle:
		return fmt.Sprintf("recorded as %s: %s", o.Outcome, o.Note)
	default:
		return o.Note
	}
}
