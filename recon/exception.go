package recon

import "slices"

// ExceptionType names a kind of break.
type ExceptionType string

// The types, in order of precedence.
const (
	IDConflict            ExceptionType = "id_conflict"
	HeldEvent             ExceptionType = "held_event"
	OutcomeConflict       ExceptionType = "outcome_conflict"
	DuplicatePayment      ExceptionType = "duplicate_payment"
	SettledByHand         ExceptionType = "settled_by_hand"
	UnknownStatus         ExceptionType = "unknown_status"
	OutcomeUnknown        ExceptionType = "outcome_unknown"
	EventWithoutRequest   ExceptionType = "event_without_request"
	NetworkOnly           ExceptionType = "network_only"
	NotOnStatement        ExceptionType = "not_on_statement"
	StatementDifference   ExceptionType = "statement_difference"
	BalanceDifference     ExceptionType = "balance_difference"
	DuplicatePosting      ExceptionType = "duplicate_posting"
	UnexpectedPosting     ExceptionType = "unexpected_posting"
	AmountMismatch        ExceptionType = "amount_mismatch"
	SummaryMismatch       ExceptionType = "summary_mismatch"
	AccountMismatch       ExceptionType = "account_mismatch"
	ExcessReturn          ExceptionType = "excess_return"
	MissingReversal       ExceptionType = "missing_reversal"
	MissingPosting        ExceptionType = "missing_posting"
	MissingEvent          ExceptionType = "missing_event"
	PostingWithoutPayment ExceptionType = "posting_without_payment"
	NotSent               ExceptionType = "not_sent"
)

type exceptionRule struct {
	kind  ExceptionType
	title string
	// applies says in a sentence what is wrong, or nothing when the rule does not apply.
	applies func(*inquiry) string
	action  string
}

// exceptionRules are in order of precedence: the first that applies gives an item its type.
var exceptionRules = []exceptionRule{
	{IDConflict, "Event names two payments", (*inquiry).idConflict,
		"Ask PayCenter support which payment the event is about."},
	{HeldEvent, "Event cannot be used", (*inquiry).heldEvent,
		"Check the payment in PayCenter, and report the event to the vendor."},
	{OutcomeConflict, "Outcomes disagree", (*inquiry).outcomeConflict,
		"Get the true outcome from PayCenter before any refund or new payment."},
	{DuplicatePayment, "Paid twice", (*inquiry).duplicatePayment,
		"Confirm both in PayCenter, then ask the receiving bank to return one."},
	{SettledByHand, "Settled by hand", (*inquiry).settledByHand,
		"Have a second person check the evidence for this outcome."},
	{UnknownStatus, "Status not understood", (*inquiry).unknownStatus,
		"Look the payment up in PayCenter, and ask the vendor what the code means."},
	{OutcomeUnknown, "No final outcome", (*inquiry).outcomeUnknown,
		"Look the payment up in PayCenter. Do not pay it again under a new id."},
	{EventWithoutRequest, "Sent without a request", (*inquiry).eventWithoutRequest,
		"Find out which system or person sent it, and that it was authorized."},
	{NetworkOnly, "Only the network has it", (*inquiry).networkOnly,
		"Find it in PayCenter, and have its event sent again. If it was posted by hand, or another provider carried it, explain it and any posting."},
	{NotOnStatement, "Not on the network's record", (*inquiry).notOnStatement,
		"Ask PayCenter support whether it settled. If it did, load a corrected record. If not, have any posting reversed, then explain it."},
	{StatementDifference, "Network's totals differ", (*inquiry).statementDifference,
		"If only totals differ from ours, load that day's items, which show the payments behind it. Otherwise a file is wrong: load a corrected one."},
	{BalanceDifference, "Balance differs", (*inquiry).balanceDifference,
		"Find the entry on the settlement account that is no payment, funding or fee, and correct it in the core."},
	{DuplicatePosting, "Posted more than once", (*inquiry).duplicatePosting,
		"Check the account in the core, and reverse the extra posting."},
	{UnexpectedPosting, "Posting should not exist", (*inquiry).unexpectedPosting,
		"Find out who made the posting, and correct it in the core."},
	{AmountMismatch, "Amounts differ", (*inquiry).amountMismatch,
		"Confirm the amount in PayCenter, and post the difference in the core."},
	{SummaryMismatch, "Daily entry differs", (*inquiry).summaryMismatch,
		"Compare the day's payments with the core's detail, and post the difference."},
	{AccountMismatch, "Accounts differ", (*inquiry).accountMismatch,
		"Confirm the right account, and move the posting if it is on another."},
	{ExcessReturn, "More returned than was paid", (*inquiry).excessReturn,
		"Check each return in PayCenter. Have the excess sent back, quoting the return's track id."},
	{MissingReversal, "Refund is missing", (*inquiry).missingReversal,
		"Ask PayCenter support whether the refund is coming before you credit the customer."},
	{MissingPosting, "Posting is missing", (*inquiry).missingPosting,
		"Look for it among the core's unposted items, and post it if it is not there."},
	{MissingEvent, "Event is missing", (*inquiry).missingEvent,
		"Check the EES subscription, and ask the vendor to send the event again."},
	{PostingWithoutPayment, "Posting has no payment", (*inquiry).postingWithoutPayment,
		"Find the payment in PayCenter. If there is none, reverse the posting."},
	{NotSent, "Not sent", (*inquiry).notSent,
		"Tell the requester. Release or cancel it, or stage a corrected payment."},
}

// ExceptionTypes lists every type, in order of precedence.
func ExceptionTypes() []ExceptionType {
	types := make([]ExceptionType, len(exceptionRules))
	for i, rule := range exceptionRules {
		types[i] = rule.kind
	}
	return types
}

// Rank is the type's place in the order of precedence, from 0. It is -1 for no type.
func (t ExceptionType) Rank() int {
	return slices.IndexFunc(exceptionRules, func(rule exceptionRule) bool { return rule.kind == t })
}

func (t ExceptionType) rule() exceptionRule {
	if rank := t.Rank(); rank >= 0 {
		return exceptionRules[rank]
	}
	return exceptionRule{}
}

// Title names the type in plain words.
func (t ExceptionType) Title() string { return t.rule().title }

// Action says what to do next about an exception of this type.
func (t ExceptionType) Action() string { return t.rule().action }
