package recon

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Told is a moment in finance's words, without the codes of any interface.
type Told struct{ Title, Text string }

func (r Rules) tellEvent(it *Item, e ReadEvent) Told {
	if !it.IsPayment() {
		return tellUnusable(e)
	}
	outcome := r.unclaimedOutcome(e)
	if it.Transfer != nil {
		outcome = eventOutcomes[r.apiOf(it.Transfer.Observations)][e.code()]
	}
	told := Told{Text: PhraseWith(" ", cmp.Or(dollarsIfStated(e.amount), "No amount stated"), labelled("over", e.onRail)) + "."}
	switch {
	case outcome == Accepted && e.MayBeInbound() && it.Transfer == nil:
		told.Title = "Received from the network"
	case outcome == Accepted:
		told.Title = "The network accepted it"
	case outcome == Rejected:
		told.Title = "The network rejected it"
	case outcome == Failed:
		told.Title = "The network reported a failure"
	case outcome == Pending:
		told.Title = "On its way"
	case outcome == Ignored:
		told.Title = "A notice that changes nothing"
	default:
		told.Title = "A status that is not understood"
	}
	if e.Event == it.network.rejectedBy {
		told.Text = PhraseWith(" ", told.Text, labelled("Reason:", it.RejectReason()))
	}
	return told
}

func tellUnusable(e ReadEvent) Told {
	if e.Held == "" {
		return Told{"An event that names two payments", "It counts toward neither."}
	}
	return Told{"An event that cannot be used", "It counts toward no outcome."}
}

// tell is for the observation that follows earlier.
func (o Observation) tell(earlier []Observation) Told {
	switch o.Kind {
	case Attempted:
		if o.Attempt > 1 {
			return Told{"Sent to PayCenter again", fmt.Sprintf("This was try number %d.", o.Attempt)}
		}
		return Told{Title: "Sent to PayCenter"}
	case Answered:
		return o.tellAnswer()
	case Abandoned:
		return Told{"No answer was recorded", "payrecon stopped while it was waiting for one. The payment may have been made."}
	case Found:
		return Told{"Looked up in PayCenter", o.Details.tell()}
	case NotFound:
		if !slices.ContainsFunc(earlier, func(e Observation) bool { return e.Kind == Attempted || e.Kind == SentElsewhere || e.Kind == Found }) {
			return Told{"Checked before sending", "It had not been sent already."}
		}
		return Told{"Looked up in PayCenter", "PayCenter did not have it."}
	case PutOnHold:
		return Told{"Held back", o.Note}
	case SentElsewhere:
		return Told{Title: "Sent by another system"}
	case Barred:
		return Told{"Barred from sending", o.Note}
	case Cancel:
		return Told{"Cancelled", o.Note}
	case Release:
		return Told{"Released for sending", o.Note}
	case Resend:
		return Told{"Ordered to be sent again", o.Note}
	case Settle:
		return Told{"Recorded by hand as " + string(o.Outcome), o.Note}
	default:
		return Told{capitalized(string(o.Kind)), o.Note}
	}
}

func (o Observation) tellAnswer() Told {
	var meanings []string
	for _, code := range o.Codes {
		meanings = append(meanings, paymentFaults[code]+senderFaults[code])
	}
	why := PhraseWith("; ", meanings...)
	if why != "" {
		why = capitalized(why) + "."
	}
	switch o.Disposition() {
	case Taken:
		return Told{"PayCenter took it", o.Details.tell()}
	case SeenBefore:
		return Told{"PayCenter had seen it before", "It took this try for a repeat."}
	case Declined:
		return Told{"PayCenter refused it", why}
	case PerhapsDeclined:
		return Told{"PayCenter seemed to refuse it", "Its reason is not a known one, so only a lookup can confirm that."}
	case NotTaken:
		return Told{"PayCenter did not take it", PhraseWith(" ", why, "No money moved on this try.")}
	default:
		return Told{"No clear answer", "The payment may have been made, so it is looked up and not sent again."}
	}
}

func (d Details) tell() string {
	switch outcome := d.outcome(); outcome {
	case Pending:
		return "The network's outcome was still to come."
	case "":
		return "It had a status that is not understood."
	default:
		return fmt.Sprintf("It was shown as %s.", outcome)
	}
}

func (p TiedPosting) tell() Told {
	told := Told{"Debited in the core", PhraseWith(" ", p.Amount.Abs().Dollars(), labelled("on account", p.Account.String())) + "."}
	if p.Amount >= 0 {
		told.Title = "Credited in the core"
	}
	switch p.Rule {
	case "":
	case ByShare:
		told.Text += " The posting names several payments."
	case BySummary:
		told.Text += " It is part of a daily entry."
	default:
		told.Text += fmt.Sprintf(" Tied to it by %s.", p.Rule)
	}
	return told
}

func postingInWords(key ItemKey, postings []Posting) string {
	for i := range postings {
		if p := &postings[i]; p.Key() == key {
			return fmt.Sprintf("the %s of %s posted on %s", sideOf(p.Amount), p.Amount.Abs().Dollars(), p.Date)
		}
	}
	return "a posting that has since been withdrawn"
}

var decisionTitles = map[DecisionKind]string{
	Assign: "Assigned", AddNote: "Note", Explain: "Explanation proposed", ProposeTie: "Tie proposed", Confirm: "Outcome confirmed",
	Approve: "Approved", Check: "Checked before correcting", Attach: "Evidence attached", Decline: "Declined or withdrawn", Reopen: "Approval undone", GiveRail: "Rail proposed",
	ProposeLink: "Link to a return proposed", ApproveLink: "Link approved", DeclineLink: "Link declined or withdrawn", Unlink: "Link undone",
}

// tell takes the decision's story as its reader's side has it.
func (d Decision) tell(story string) Told {
	return Told{cmp.Or(decisionTitles[d.Kind], capitalized(string(d.Kind))), capitalized(withoutCode(story))}
}

var stepTitles = map[string]string{
	FirstSighting: "Became an exception", changedStep: "The exception changed", "reopened": "Open again",
	string(StatusExplained): "Explained", string(StatusCleared): "Cleared", string(StatusRemoved): "Removed by a setting",
}

// TellStep is for a stored step in an exception's history.
func TellStep(kind, text string) Told {
	return Told{cmp.Or(stepTitles[kind], capitalized(kind)), capitalized(withoutCode(text))}
}

// withoutCode puts in words the type or reason code that a text begins with.
func withoutCode(text string) string {
	switch code, rest, _ := strings.Cut(text, ": "); {
	case rest == "":
		return text
	case ExceptionType(code).Rank() >= 0:
		return ExceptionType(code).Title() + ": " + rest
	case slices.Contains(ReasonCodes(), ReasonCode(code)):
		return strings.ReplaceAll(code, "_", " ") + ": " + rest
	default:
		return text
	}
}

// capitalized leaves alone a text that does not begin with a plain letter.
func capitalized(text string) string {
	if text == "" || text[0] < 'a' || text[0] > 'z' {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// ChangeSince says in a sentence how an exception differs from what it was.
func (l Line) ChangeSince(was Line) string {
	var changes []string
	for _, aspect := range []struct {
		name string
		of   func(Line) string
	}{
		{"the finding", func(l Line) string {
			titles := []string{l.Type.Title()}
			for _, also := range l.Also {
				titles = append(titles, also.Title())
			}
			return fmt.Sprintf("%q", strings.Join(titles, "; "))
		}},
		{"the amount", func(l Line) string { return l.Amount.Dollars() }},
		{"the request", func(l Line) string { return string(sideOrZero(l.Request).Submission) }},
		{"the outcome", func(l Line) string { return string(sideOrZero(l.Network).Outcome) }},
		{"the network's amount", func(l Line) string { return dollarsIfStated(sideOrZero(l.Network).Amount) }},
		{"the postings", func(l Line) string { return Number(sideOrZero(l.Ledger).Postings) }},
		{"the debits", func(l Line) string { return sideOrZero(l.Ledger).Debits.Dollars() }},
		{"the credits", func(l Line) string { return sideOrZero(l.Ledger).Credits.Dollars() }},
		{"the amount returned", func(l Line) string { return l.Returned.Dollars() }},
		{"the date", func(l Line) string { return l.Date.String() }},
	} {
		if before, now := aspect.of(was), aspect.of(l); before != now {
			changes = append(changes, fmt.Sprintf("%s, from %s to %s", aspect.name, cmp.Or(before, "none"), cmp.Or(now, "none")))
		}
	}
	switch {
	case len(changes) > 0:
		return "What changed: " + strings.Join(changes, "; ") + "."
	case was.Reason != l.Reason:
		return "Before: " + was.Reason
	default:
		return "Its figures are as they were, but what they rest on is not, such as its tries, events or postings."
	}
}

func sideOrZero[Side any](side *Side) (known Side) {
	if side != nil {
		known = *side
	}
	return known
}
