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
}

// Timeline tells a payment's story in order. A posting has only a date, and stands at its end.
func (r Rules) Timeline(it *Item) []Moment {
	var moments []Moment
	add := func(at time.Time, kind string, actor Actor, text string) {
		moments = append(moments, Moment{At: at.In(r.Zone), Kind: kind, Text: text, Actor: actor})
	}
	if t := it.Transfer; t != nil {
		if !t.isHistory() {
			add(t.StagedAt, "staged", "", fmt.Sprintf("%s from %s to %s, %s", t.Amount.Dollars(), t.DebtorAccount, t.CreditorName, t.CreditorAccount))
		}
		for _, o := range t.Observations {
			add(o.At, string(o.Kind), o.Actor, o.story())
		}
	}
	for _, e := range it.Events {
		add(e.At, "event", "", e.story())
	}
	// Why one is held stays out: that quotes its values, which could be an account number.
	for _, e := range it.unusableEvents {
		add(e.At, "event", "", Phrase(e.story(), "which cannot be used"))
	}
	for _, p := range it.Postings {
		add((p.Date + 1).Start(r.Zone).Add(-time.Second), "posting", "",
			Phrase(PhraseWith(" ", sideOf(p.Amount), "of", p.Amount.Abs().Dollars(), labelled("on", p.Account.String())), labelled("tied by", p.Rule)))
	}
	if it.Summed() {
		add((it.Summary.Day + 1).Start(r.Zone).Add(-time.Second), "summary", "", "belongs in the daily entry "+it.Summary.Reference())
	}
	moments = slices.Concat(moments, r.returnMoments(it), r.recordMoments(it))
	slices.SortStableFunc(moments, func(a, b Moment) int { return a.At.Compare(b.At) })
	return moments
}

// History tells what people decided about an item, with the ties to it, in order.
func (r Rules) History(key ItemKey, decisions []Decision) []Moment {
	moments, tiedHere := []Moment{}, map[ItemKey]bool{}
	for _, d := range slices.SortedFunc(slices.Values(decisions), func(a, b Decision) int { return cmp.Compare(a.ID, b.ID) }) {
		if d.Kind == ProposeTie || d.Kind == Explain {
			tiedHere[d.Item] = d.Payment == key
		}
		text := d.Story()
		if d.Item != key {
			text = PhraseWith(": ", "posting "+string(r.Institution.ExceptionID(d.Item)), d.Note)
		}
		if d.Item == key || tiedHere[d.Item] {
			moments = append(moments, Moment{At: d.At.In(r.Zone), Kind: string(d.Kind), Text: text, Actor: d.Actor})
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
