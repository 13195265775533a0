package recon

// A rail's record is the network's own account of a day: its totals and balances, and its entries.

// Rails lists those that payrecon reconciles.
func Rails() [2]Rail { return [2]Rail{RTP, FedNow} }

// Stated is an amount that a record may not give.
type Stated struct {
	Amount Cents
	Given  bool
}

// MarshalText is for one that is given.
func (s Stated) MarshalText() ([]byte, error) { return s.Amount.MarshalText() }

// UnmarshalText reads what MarshalText wrote.
func (s *Stated) UnmarshalText(text []byte) error {
	s.Given = true
	return s.Amount.UnmarshalText(text)
}

// StatementLine is the network's own totals for one day.
type StatementLine struct {
	Date Date `json:"date"`
	Rail Rail `json:"rail"`
	// Sent and Received are payments and returns, unsigned.
	Sent     Total `json:"sent"`
	Received Total `json:"received"`
	// WithFunding is set where those also hold the day's funding, as FedNow's totals do.
	WithFunding bool `json:"with_funding,omitempty"`
	// The balances are positive when the bank has funds there.
	Opening Stated `json:"opening_balance,omitzero"`
	Closing Stated `json:"closing_balance,omitzero"`
	// Funding adds to the balance. Drawdown and Fees take from it.
	Funding  Stated `json:"funding,omitzero"`
	Drawdown Stated `json:"drawdown,omitzero"`
	Fees     Cents  `json:"network_fees,omitempty"`
}

// Moved is what the day's figures add to the balance.
func (l StatementLine) Moved() Cents {
	return l.Received.Amount - l.Sent.Amount + l.Funding.Amount - l.Drawdown.Amount - l.Fees
}

// EntryKind says what an entry moved money for.
type EntryKind string

// The kinds. A return is a payment of its own.
const (
	PaymentEntry EntryKind = "payment"
	ReturnEntry  EntryKind = "return"
	FundingEntry EntryKind = "funding"
)

// EntryField is a place in which an entry can bear an id.
type EntryField uint8

// The fields. EntryReference is a file's reference, camt's MsgId and BAI2's bank reference. EntryEndToEndID is also
// BAI2's customer reference. EntryText is free text, in which any word may be an id.
const (
	EntryReference EntryField = iota
	EntryInstructionID
	EntryEndToEndID
	EntryTransactionID
	EntryUETR
	EntryText
	entryFields
)

// Entry is one settled item on a rail's record.
type Entry struct {
	Date Date
	Rail Rail
	Kind EntryKind
	// Amount is never zero. Money that the bank sent is negative.
	Amount Cents
	// IDs are as they came, by [EntryField].
	IDs [entryFields]string
}

// RecordDay is what stands of one rail's record of one day. It has totals, items or both.
type RecordDay struct {
	Date Date
	Rail Rail
	// Totals is nil if none stand. TotalsImport brought them.
	Totals       *StatementLine
	TotalsImport FactID
	// ItemImports hold all the day's entries, which may be none: one import, or one for each page. A part of a day has none.
	ItemImports []FactID
	// Pages are those imports' claims.
	Pages []RecordClaim
}

// HasItems reports whether the day's entries are all there.
func (d RecordDay) HasItems() bool { return len(d.ItemImports) > 0 }

// BookBalance is what the bank's own books show on a rail's settlement account as a day ends.
type BookBalance struct {
	Date Date
	Rail Rail
	// Closing is positive when the bank has funds there.
	Closing Cents
}
