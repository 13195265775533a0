package recon

import (
	"slices"
	"time"
)

// ObservationKind says what happened to a transfer.
type ObservationKind string

// What payrecon did, what PayCenter said, what another system recorded, and what a person decided.
const (
	Attempted ObservationKind = "attempt"
	Answered  ObservationKind = "answer"
	// Abandoned closes an attempt whose process died before it stored an answer.
	Abandoned ObservationKind = "abandoned"
	Found     ObservationKind = "found"
	NotFound  ObservationKind = "not_found"
	PutOnHold ObservationKind = "hold"

	SentElsewhere ObservationKind = "sent_elsewhere"
	// Barred ends dispatch for good: a history file named the transfer, but was not loaded for it.
	Barred ObservationKind = "barred"

	Cancel  ObservationKind = "cancel"
	Release ObservationKind = "release"
	Resend  ObservationKind = "resend"
	Settle  ObservationKind = "settle"

	// These two come only from an approver who has signed in.
	ApprovePayment ObservationKind = "approve_payment"
	DeclinePayment ObservationKind = "decline_payment"
)

// HoldReason is the limit that holds a transfer back.
type HoldReason string

// The limits.
const (
	holdLate         HoldReason = "late"
	holdOverAmount   HoldReason = "max_amount"
	holdOverDaily    HoldReason = "daily_limit"
	holdWithFee      HoldReason = "fee"
	holdAsHistorical HoldReason = "history"
	holdByEvent      HoldReason = "event"
	holdAsLookAlike  HoldReason = "look_alike"
	holdForApproval  HoldReason = "approval"
)

// Observation is one thing that happened to a transfer.
type Observation struct {
	// Seq orders a transfer's observations, from 1. Clocks differ between hosts, so time cannot.
	Seq  int
	Kind ObservationKind
	At   time.Time
	// Attempt numbers the POST that an attempt, an answer or an abandonment is about.
	Attempt int
	API     API
	// RequestID is the id that another system sent the payment under.
	RequestID RequestID
	// Asked is the track id that was looked up, when it was not the request id.
	Asked TrackID
	Reply
	// RetryAt is when a payment that was not taken may be tried again.
	RetryAt time.Time
	Hold    HoldReason
	// Outcome is what a person settled on.
	Outcome Outcome
	// Actor is the person who acted, and Note their reason or payrecon's own explanation.
	Actor Actor
	Note  string
}

// Reply is what came back from PayCenter, with its codes as received.
type Reply struct {
	// HTTPStatus is 0 when no reply came.
	HTTPStatus int
	// NeverLeft is set when no connection was made, so that PayCenter cannot have the request.
	NeverLeft bool
	Codes     []ErrorCode
	Details
	NetworkIDs
	// Raw is the body. It is stored, and no rule reads it.
	Raw []byte
}

// Details are PayCenter's account of a payment. What it did not state is zero.
type Details struct {
	TrackID           TrackID
	Status            string
	Amount, Fee       Cents
	DebtorAccount     Account
	CreditorAccount   Account
	ReceiptID         ReceiptID
	ReversalReceiptID ReceiptID
}

// outcome reads the status. It is empty for a word that PayCenter is not known to use.
func (d Details) outcome() Outcome {
	switch word := spelledAs(Outcome(d.Status), Pending, Accepted, Rejected, Failed); word {
	case Accepted, Rejected, Failed:
		return word
	case Pending, "":
		return Pending
	default:
		return ""
	}
}

// describesPayment reports whether the details are PayCenter's word on this very payment. Those
// of a duplicate answer are not: the two requests were not necessarily compared.
func (o Observation) describesPayment() bool {
	return o.Kind == Found || o.Kind == Answered && o.Disposition() == Taken
}

// WithObservations returns the transfer with more observations, numbered after those it has.
func (t Transfer) WithObservations(more ...Observation) Transfer {
	last := 0
	for _, o := range t.Observations {
		last = max(last, o.Seq)
	}
	t.Observations = slices.Clip(t.Observations)
	for i, o := range more {
		o.Seq = last + i + 1
		t.Observations = append(t.Observations, o)
	}
	return t
}
