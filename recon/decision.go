package recon

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"
)

// DecisionKind says what a person did about an exception.
type DecisionKind string

// Explain, ProposeTie and Confirm are proposals, and take effect only when a second person approves.
const (
	Assign     DecisionKind = "assign"
	AddNote    DecisionKind = "note"
	Explain    DecisionKind = "explain"
	ProposeTie DecisionKind = "tie"
	// Confirm vouches for an outcome that an operator recorded, since a command cannot tell who typed it.
	Confirm DecisionKind = "confirm"
	Approve DecisionKind = "approve"
	// Check records that a person has made sure that a correction cannot pay twice.
	Check DecisionKind = "check"
	// Decline turns a proposal down, or withdraws one's own.
	Decline DecisionKind = "decline"
	// Reopen undoes what was approved.
	Reopen DecisionKind = "reopen"

	// settlement stands for an outcome recorded by hand that nobody has confirmed yet.
	settlement DecisionKind = "settle"
)

// ReasonCode classes an explanation.
type ReasonCode string

// ReasonCodes lists the codes that an explanation can have.
func ReasonCodes() []ReasonCode {
	return []ReasonCode{CorrectedInCore, "confirmed_by_vendor", "other_channel", "not_an_instant_payment", "requester_told", "write_off", "other"}
}

// Decision is one thing that a person did about an item.
type Decision struct {
	// ID also orders an item's decisions, which are stored one after another.
	ID    FactID
	Item  ItemKey
	Kind  DecisionKind
	At    time.Time
	Actor Actor
	Note  string
	// Owner is whom an Assign gives the exception to. Empty is nobody.
	Owner string
	Code  ReasonCode
	// Fingerprint is that of the finding which the person saw.
	Fingerprint Digest
	// Payment is what a tie joins the posting, which is its Item, to.
	Payment ItemKey
	// TakenUp is the day on which the books take an explained item up, if the person gave one.
	TakenUp Date
	// Rail is what a GiveRail proposes.
	Rail Rail
	// Evidence is the file of an Attach.
	Evidence Evidence
}

// compareDecisions puts them in the order in which they were taken.
func compareDecisions(a, b Decision) int { return cmp.Compare(a.ID, b.ID) }

// Story tells what was decided, without who and when.
func (d Decision) Story() string {
	switch d.Kind {
	case Assign:
		return PhraseWith(": ", "assigned to "+cmp.Or(d.Owner, "nobody"), d.Note)
	case Explain:
		return PhraseWith(": ", string(d.Code), d.explanation())
	case Attach:
		return d.Evidence.String()
	case GiveRail:
		return PhraseWith(": ", cmp.Or(string(d.Rail), "none"), d.Note)
	case ProposeTie:
		return PhraseWith(": ", "to "+d.Payment.InWords(), d.Note)
	case ProposeLink, ApproveLink, DeclineLink, Unlink:
		return PhraseWith(": ", d.Item.InWords()+" as a return of "+d.Payment.InWords(), d.Note)
	default:
		return d.Note
	}
}

// explanation is the note with its date, so that nobody approves the one without seeing the other.
func (d Decision) explanation() string { return PhraseWith(" ", d.Note, d.takeUpInWords()) }

// Proposal is one person's way to end an exception, or to give an item its rail.
type Proposal struct {
	// Kind is explain, tie, rail, or for an outcome that an operator recorded, settle and then confirm.
	Kind DecisionKind `json:"kind"`
	Code ReasonCode   `json:"code,omitempty"`
	// Text is the note, with what a tie or a settlement is about.
	Text string    `json:"text"`
	By   Actor     `json:"by"`
	At   time.Time `json:"at"`
	// TakenUp is the day on which the books take the item up, if an explanation gives one.
	TakenUp Date `json:"taken_up,omitzero"`
	// Evidence is what its proposer has attached to an explanation.
	Evidence []Evidence `json:"evidence,omitempty"`
	// Posting is the one that a tie is about. It is the same on both sides, which makes them one proposal.
	Posting ExceptionID `json:"posting,omitempty"`
	// ApprovedBy is empty while it awaits a second person.
	ApprovedBy Actor     `json:"approved_by,omitempty"`
	ApprovedAt time.Time `json:"approved_at,omitzero"`

	made Decision
	// inherited is set if an earlier release stored it, and factsUnchanged if it has been in force ever since.
	inherited, factsUnchanged bool
}

// NeedsConfirming is true of a settlement that no signed-in person stands behind yet.
func (p Proposal) NeedsConfirming() bool { return p.Kind == settlement }

func (p Proposal) String() string {
	approval := "awaits a second person"
	if p.ApprovedBy != "" {
		approval = "approved by " + string(p.ApprovedBy)
	}
	return fmt.Sprintf("%s (%s by %s; %s)", PhraseWith(": ", string(p.Code), p.Text), p.Kind, p.By, approval)
}

// review is the fold of an item's decisions.
type review struct {
	owner string
	// rail is the one that two people gave it.
	rail Rail
	// pending awaits a second person. The others have had one.
	pending, explanation, tie *Proposal
	// settlementApproved is set once a second person has approved an outcome recorded by hand.
	settlementApproved bool
	// checked is the fingerprint of the finding that a person last checked.
	checked Digest
	// reopened is set once a person has undone anything, after which no standing rule explains the item.
	reopened bool
	// proposals counts them, so that an approval can say which it is for.
	proposals int
}

// foldReviews replays each item's decisions. The two-person rule is applied here as well as when a
// decision is taken, so that no row in a database can stand in for the second person.
func foldReviews(decisions []Decision, settlerOf func(ItemKey) Actor) map[ItemKey]*review {
	reviews := map[ItemKey]*review{}
	inOrder := slices.SortedFunc(slices.Values(decisions), compareDecisions)
	for _, d := range slices.CompactFunc(inOrder, func(a, b Decision) bool { return a.ID == b.ID }) {
		if reviews[d.Item] == nil {
			reviews[d.Item] = &review{}
		}
		reviews[d.Item].apply(d, settlerOf(d.Item))
	}
	return reviews
}

func (r *review) apply(d Decision, settler Actor) {
	switch d.Kind {
	case Assign:
		r.owner = d.Owner
	case Explain:
		r.proposals++
		kept, _ := r.ownEvidence(d) // to reword an explanation loses none of it
		r.pending = &Proposal{Kind: d.Kind, Code: d.Code, Text: d.explanation(), By: d.Actor, At: d.At, TakenUp: d.TakenUp, Evidence: kept, made: d}
	case Attach:
		r.attach(d)
	case ProposeTie, Confirm, GiveRail:
		r.proposals++
		r.pending = &Proposal{Kind: d.Kind, Text: d.Story(), By: d.Actor, At: d.At, made: d}
	case Check:
		r.checked = d.Fingerprint
	case Approve:
		r.approve(d, settler)
	case Decline:
		r.pending = nil
	case Reopen:
		r.reopen(d)
	}
}

func (r *review) approve(d Decision, settler Actor) {
	p := r.pending
	switch {
	case p != nil && p.Kind == Confirm:
		if p.made.Fingerprint == d.Fingerprint && !p.By.Is(d.Actor) {
			r.settlementApproved, r.pending = true, nil
		}
	case p == nil || p.made.Fingerprint != d.Fingerprint:
		// Only the first release stored a settlement's approval without a confirmation, and it stands.
		r.settlementApproved = r.settlementApproved || settler != "" && !settler.Is(d.Actor)
	case !p.By.Is(d.Actor):
		p.ApprovedBy, p.ApprovedAt, r.pending = d.Actor, d.At, nil
		switch p.Kind {
		case GiveRail:
			r.rail = p.made.Rail
		case ProposeTie:
			r.tie, r.explanation = p, nil
		default:
			r.explanation, r.tie = p, nil
		}
	}
}

// reopen undoes the explanation that is in force, and only without one a settlement's approval.
func (r *review) reopen(d Decision) {
	r.settlementApproved = r.settlementApproved && r.explanation != nil && r.explanation.made.Fingerprint == d.Fingerprint
	r.explanation, r.tie, r.pending, r.reopened = nil, nil, nil, true
}

// settlementProposal is the settlement, in the name of whoever has confirmed it as it now stands.
func (v *Verdict) settlementProposal() *Proposal {
	recorded, p := settlementOf(v.Item), v.reviewed().pending
	if recorded == nil || p == nil || p.Kind != Confirm || p.made.Fingerprint != v.Fingerprint() {
		return recorded
	}
	confirmed := *p
	confirmed.Text = fmt.Sprintf("%s (%s, by %s)", p.Text, recorded.Text, recorded.By)
	return &confirmed
}

// settlementOf is the outcome that an operator recorded, as a proposal, or nil.
func settlementOf(it *Item) *Proposal {
	if it == nil || it.Transfer == nil {
		return nil
	}
	for _, o := range slices.Backward(it.Transfer.Observations) {
		if o.Kind == Settle {
			return &Proposal{Kind: settlement, Text: o.story(), By: o.Actor, At: o.At}
		}
	}
	return nil
}

// Fingerprint changes when what is wrong with the item does. An explanation is bound to it.
func (v *Verdict) Fingerprint() Digest {
	s := v.Status
	parts := []string{
		fmt.Sprint(v.Type, v.also, v.Amount(), v.network.amounts, s.Submission, s.Outcome, s.Attempts, len(v.network.acceptances)),
		// A payment that was released, and is held once more, is a new finding.
		fmt.Sprint(s.Hold, s.DueSince.Unix()),
	}
	for _, p := range v.Postings {
		parts = append(parts, string(p.Key()), p.Amount.String())
	}
	if excess := v.returning().excess; excess > 0 {
		parts = append(parts, "excess", excess.String())
	}
	parts = append(parts, v.recordFindings()...)
	// An agreed difference reconciles from its date, so that is part of what was agreed.
	if v.Type == BalanceDifference {
		parts = append(parts, v.Date.String())
	}
	// The types already tell of the first.
	if count := v.discrepancies(); count > 1 {
		parts = append(parts, strconv.Itoa(count))
	}
	return DigestOf(parts...)
}

// discrepancies counts what can be wrong more than once under one type, and with the same amounts:
// conflicts, unknown codes and other accounts.
func (it *Item) discrepancies() int {
	debtor, creditor := it.accounts()
	count := len(it.Status.conflicts) + countOthers(it.network.debtors, debtor) + countOthers(it.network.creditors, creditor)
	postedTo := make([]Account, len(it.Postings))
	for i, p := range it.Postings {
		postedTo[i] = p.Account
	}
	count += countOthers(postedTo, cmp.Or(it.customerAccount(), FirstOf(postedTo)))
	if it.network.unexplainedCode() {
		count += len(it.network.unknownCodes)
	}
	return count
}

// Basis changes whenever the finding or its proposal does. A decision quotes the one that the
// person saw, so that nobody approves what was put in its place a moment ago.
func (v *Verdict) Basis() string {
	standing := fmt.Sprint(v.State, v.reviewed().proposals)
	if v.pendingTie != nil {
		standing += v.pendingTie.basis()
	}
	return DigestOf(v.Fingerprint().String(), standing).String()
}

// proposal is what explains the item, or else what awaits a second person. It is nil for neither.
func (v *Verdict) proposal() *Proposal {
	if v.pendingTie != nil && !v.Closed() {
		return v.pendingTie.seenFrom(v)
	}
	return v.ownProposal()
}

// ownProposal knows only of the decisions that are stored on the item itself.
func (v *Verdict) ownProposal() *Proposal {
	switch r := v.reviewed(); {
	case v.Hit != nil:
		return v.Hit.Rule.proposal()
	case v.Closed():
		return r.explanation
	case v.State != Exception && (r.pending == nil || r.pending.Kind != GiveRail):
		return nil
	case v.awaitsSettlement():
		return v.settlementProposal()
	case r.pending != nil && r.pending.made.Fingerprint == v.Fingerprint():
		return r.pending
	default:
		return nil
	}
}

// awaitsSettlement is false once a fact contradicts the outcome recorded by hand: nobody should
// have to approve that in order to explain the conflict.
func (v *Verdict) awaitsSettlement() bool {
	return v.Status.Outcome != Conflict && (v.Type == SettledByHand || slices.Contains(v.also, SettledByHand))
}
