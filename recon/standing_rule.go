package recon

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// RuleTerms are what two people agree that a standing rule explains. They never change: other terms are another rule.
type RuleTerms struct {
	Name      string        `json:"name"`
	Condition RuleCondition `json:"condition"`
	// ItemCap limits each item, and MonthCap all those that are dated in one calendar month.
	ItemCap  Cents `json:"item_cap"`
	MonthCap Cents `json:"month_cap"`
	// It covers the items dated From through Expires. Without From, it reaches back to the oldest.
	From    Date   `json:"from,omitzero"`
	Expires Date   `json:"expires"`
	Note    string `json:"note"`
}

// RuleCondition holds for an exception that meets every part that is given.
type RuleCondition struct {
	Type      ExceptionType `json:"type,omitempty"`
	Direction Direction     `json:"direction,omitempty"`
	Account   Account       `json:"account,omitempty"`
	// One posting must have both the Code and, in any case, the Text in its reference or description.
	Code string `json:"transaction_code,omitempty"`
	Text string `json:"text,omitempty"`
}

func (c RuleCondition) String() string { return c.after(string(c.Type)) }

// InWords is for the pages, which give a type by its title.
func (c RuleCondition) InWords() string {
	if c.Type == "" {
		return c.after("Any type")
	}
	return c.after(c.Type.Title())
}

func (c RuleCondition) after(kind string) string {
	text := ""
	if c.Text != "" {
		text = fmt.Sprintf("text %q", c.Text)
	}
	return Phrase(kind, string(c.Direction), labelled("account", c.Account.String()), labelled("code", c.Code), text)
}

// Story gives the terms as the audit log keeps them.
func (t RuleTerms) Story() string {
	return fmt.Sprintf("%s; up to %s an item and %s a month; %s: %s",
		t.Condition, t.ItemCap.Dollars(), t.MonthCap.Dollars(), PhraseWith(" ", labelled("from", t.From.String()), "through "+t.Expires.String()), t.Note)
}

// Subject names the rule in the audit log.
func (t RuleTerms) Subject() string { return "standing rule " + t.Name }

// Tidy gives the terms as they are checked and stored.
func (t RuleTerms) Tidy() RuleTerms {
	c := &t.Condition
	t.Name, t.Note, c.Code, c.Text = OneLine(t.Name), OneLine(t.Note), strings.TrimSpace(c.Code), OneLine(c.Text)
	c.Account = Account(strings.TrimSpace(string(c.Account)))
	return t
}

// RuleDecisionKind says what a person did about a standing rule.
type RuleDecisionKind string

// The kinds. To end a rule that nobody has approved is to decline or withdraw it.
const (
	ApproveRule RuleDecisionKind = "approve"
	EndRule     RuleDecisionKind = "end"
)

// RuleDecision is one thing that a person did about a standing rule.
type RuleDecision struct {
	Kind  RuleDecisionKind
	At    time.Time
	Actor Actor
	Note  string
	// From is the first date that an ended rule no longer covers.
	From Date
	// Declines is set on an ending by someone who saw the rule as only proposed.
	Declines bool
}

// Action gives the decision as the audit log names it.
func (d RuleDecision) Action() string {
	if d.Declines {
		return "decline rule"
	}
	return string(d.Kind) + " rule"
}

// Story tells what was decided, without who and when.
func (d RuleDecision) Story() string {
	if d.Declines {
		return d.Note
	}
	return PhraseWith(": ", labelled("from", d.From.String()), d.Note)
}

// StandingRule explains a recurring break. It is the fold of its proposal and the decisions on it.
type StandingRule struct {
	ID FactID `json:"-"`
	RuleTerms
	ProposedBy Actor     `json:"proposed_by"`
	ProposedAt time.Time `json:"proposed_at"`
	ApprovedBy Actor     `json:"approved_by,omitempty"`
	ApprovedAt time.Time `json:"approved_at,omitzero"`
	EndedBy    Actor     `json:"ended_by,omitempty"`
	EndedFrom  Date      `json:"ended_from,omitzero"`
}

// Apply folds in the next decision. The two-person rule is applied here as well as when a decision is
// taken, so that no row in a database can stand in for the second person.
func (r *StandingRule) Apply(d RuleDecision) {
	switch {
	case d.Kind == ApproveRule && r.ApprovedBy == "" && r.EndedBy == "" && !r.ProposedBy.Is(d.Actor):
		r.ApprovedBy, r.ApprovedAt = d.Actor, d.At
	case d.Kind == EndRule && (r.EndedBy == "" || d.From < r.EndedFrom):
		r.EndedBy, r.EndedFrom = d.Actor, d.From
	}
}

// Through is the last date that the rule covers.
func (r *StandingRule) Through() Date {
	if r.EndedBy != "" {
		return min(r.Expires, r.EndedFrom-1)
	}
	return r.Expires
}

// RuleStatus is where a standing rule is in its life.
type RuleStatus string

// The statuses. A rule that has ended or expired still explains the items of the dates that it covered.
const (
	RuleProposed RuleStatus = "proposed"
	RuleDeclined RuleStatus = "declined"
	RuleInForce  RuleStatus = "in_force"
	RuleEnded    RuleStatus = "ended"
	RuleExpired  RuleStatus = "expired"
)

// Status is as of today.
func (r *StandingRule) Status(today Date) RuleStatus {
	switch {
	case r.ApprovedBy == "" && r.EndedBy != "":
		return RuleDeclined
	case today > r.Through() && r.EndedBy != "":
		return RuleEnded
	case today > r.Through():
		return RuleExpired
	case r.ApprovedBy == "":
		return RuleProposed
	default:
		return RuleInForce
	}
}

// beyondRules are the types that no standing rule may explain. An outcome recorded by hand needs two
// people of its own.
var beyondRules = []ExceptionType{BalanceDifference, DuplicatePayment, OutcomeConflict, SettledByHand}

const (
	maxRuleNameLength = 60
	// maxRuleDays makes people look at each rule again once a year.
	maxRuleDays = 366
)

// Forbids says why a person may not propose a rule beside the others, or nothing if they may.
func (t RuleTerms) Forbids(by Person, others []*StandingRule, today Date) Refusal {
	var check faultList
	c := t.Condition
	check.text("the name", t.Name, true, maxRuleNameLength)
	check.that(RuleNamed(others, t.Name) == nil, "the name", "is that of another rule: choose a new one")
	check.text("the note", t.Note, true, maxNotesLength)
	check.that(c != RuleCondition{}, "the condition", "is empty: give a type, direction, account, transaction code or text")
	check.that(!slices.Contains(beyondRules, c.Type), "the type", fmt.Sprintf("is %s, which no standing rule may explain", c.Type))
	check.that(c.Type == "" || c.Type.Rank() >= 0, "the type", "is not a type of exception")
	check.that(c.Direction == "" || c.Direction == Inbound || c.Direction == Outbound, "the direction", "is neither inbound nor outbound")
	check.account("the account", c.Account, false)
	check.text("the transaction code", c.Code, false, maxRuleNameLength)
	check.text("the text", c.Text, false, maxNotesLength)
	check.that(t.ItemCap > 0, "the cap for each item", "must be above zero")
	check.that(t.MonthCap >= t.ItemCap, "the cap for the month", "must be at least that for each item")
	check.that(today <= t.Expires && t.Expires <= today+maxRuleDays, "the expiry", fmt.Sprintf("must be from today to %s", today+maxRuleDays))
	check.that(t.From == 0 || Plausible(t.From.utc()) && t.From <= t.Expires, "the first date", "must be a date on or before the expiry")
	if refusal := by.Needs(Preparer); refusal != "" || len(check) == 0 {
		return refusal
	}
	return Refusal(check[0].String())
}

// Named reports whether the rule has a name, in any case.
func (t RuleTerms) Named(name string) bool { return strings.EqualFold(t.Name, OneLine(name)) }

// RuleNamed finds a rule by its name, in any case. It is nil if there is none.
func RuleNamed(rules []*StandingRule, name string) *StandingRule {
	if at := slices.IndexFunc(rules, func(r *StandingRule) bool { return r.Named(name) }); at >= 0 {
		return rules[at]
	}
	return nil
}

// Forbids says why a person may not take a decision on the rule, or nothing if they may.
func (r *StandingRule) Forbids(d RuleDecision, by Person, today Date) Refusal {
	if refusal := by.Needs(Preparer); refusal != "" {
		return refusal
	}
	status, own := r.Status(today), r.ProposedBy.Is(by.Name)
	switch err := CheckNote("the note", d.Note); {
	case err != nil && (d.Kind == EndRule || d.Note != ""):
		return Refusal(err.Error())
	case d.Kind == ApproveRule && status != RuleProposed:
		return Refusal("it does not await approval: it is " + strings.ReplaceAll(string(status), "_", " "))
	case d.Kind == ApproveRule && own:
		return cmp.Or(by.Needs(Approver), "you proposed it, so someone else must approve it")
	case d.Kind == ApproveRule:
		return by.Needs(Approver)
	case status == RuleDeclined:
		return "it is declined already"
	case d.Declines && r.ApprovedBy != "":
		return Refusal(fmt.Sprintf("%s has approved it since you saw it: end it if it should not stand", r.ApprovedBy))
	case !Plausible(d.From.utc()):
		return "the day from which it ends is not a date"
	case r.ApprovedBy == "" && !own:
		return by.Needs(Approver)
	case r.ApprovedBy != "" && d.From > r.Through():
		return Refusal(fmt.Sprintf("it covers nothing after %s already: end it from an earlier day to reopen what it explained", r.Through()))
	default:
		return ""
	}
}

// RuleChoices are what a person may do about a rule.
type RuleChoices struct{ Approve, Decline, End bool }

// Choices asks [StandingRule.Forbids]. A rule can be ended for as long as it covers any day.
func (r *StandingRule) Choices(by Person, today Date) RuleChoices {
	allows := func(d RuleDecision) bool { d.Note = "a note"; return r.Forbids(d, by, today) == "" }
	return RuleChoices{
		Approve: allows(RuleDecision{Kind: ApproveRule}),
		Decline: allows(RuleDecision{Kind: EndRule, From: today, Declines: true}),
		End:     r.ApprovedBy != "" && r.From <= r.Through() && allows(RuleDecision{Kind: EndRule, From: r.Through()}),
	}
}

// RuleTypes lists the types of exception that a standing rule may explain.
func RuleTypes() []ExceptionType {
	return slices.DeleteFunc(slices.Clone(ExceptionTypes()), func(t ExceptionType) bool { return slices.Contains(beyondRules, t) })
}
