package recon

import "time"

// Facts are what payrecon has been told about some payments.
type Facts struct {
	Transfers  []Transfer
	Events     []Event
	Postings   []Posting
	Rejections []Rejection
	Ties       []Tie
	Decisions  []Decision
	// Crosschecks are what the networks' records have shown.
	Crosschecks []Crosscheck
	// Common has identifiers that are common among all facts, where these are too few to show it.
	Common map[Link]bool
	// Inherited has the explanations that an earlier release stored: true for one that was in force then, if no fact has come or gone since.
	Inherited map[FactID]bool
}

// Transfer is an admitted request, with all that was observed about it directly.
type Transfer struct {
	ID         FactID
	BusinessID BusinessID
	// RequestID is derived. It is empty for history, whose ids are in its observations.
	RequestID RequestID
	Payment
	Digest    Digest
	BatchID   string
	StagedAt  time.Time
	NotBefore time.Time
	// QueuedBy imported its file, or is the role that staged its row. It is empty where that was not recorded.
	QueuedBy     Actor
	Observations []Observation
}

// firstDue is when the transfer could first have been sent.
func (t Transfer) firstDue() time.Time { return Latest(t.StagedAt, t.NotBefore) }

// isHistory reports whether the transfer is known only from another system's record.
func (t Transfer) isHistory() bool { return t.RequestID == "" }

// Rejection is a staged row that will not be paid: invalid, in conflict with an earlier
// request, or reusing an old business id.
type Rejection struct {
	ID FactID
	// Origin names the row: its id in the staging table, or its file and line.
	Origin     string
	BusinessID BusinessID
	Amount     Cents
	StagedAt   time.Time
	Reason     string
}

// TieRule is why a posting belongs to a payment.
type TieRule string

// The rules, from the strongest.
const (
	ByReceipt    TieRule = "receipt id"
	ByTrackID    TieRule = "track id"
	ByRequestID  TieRule = "request id"
	ByTwoPeople  TieRule = "two people"
	ByUniquePair TieRule = "account and amount"
	// These stand for many payments.
	ByShare   TieRule = "named among others"
	BySummary TieRule = "summary rule"
)

// Tie joins a posting to a payment that none of its identifiers names.
type Tie struct {
	ID      FactID
	Posting ItemKey
	Payment ItemKey
	Rule    TieRule
}

// Latest is the later of two times.
func Latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
