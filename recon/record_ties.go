package recon

// RecordTies counts how one rail's entries of one day were tied to payments.
type RecordTies struct {
	// Entries leaves out funding. Those that no rule tied are network_only.
	Entries int `json:"entries"`
	// ByID counts by the payment's id that the entry bore.
	ByID     map[PaymentIDKind]int `json:"by_id,omitempty"`
	ByAmount int                   `json:"by_amount"`
}

// CheckedDay is what came of setting one rail's record of one day beside our payments.
type CheckedDay struct {
	Date Date `json:"date"`
	Rail Rail `json:"rail"`
	// Ties is nil for a day that has only totals.
	Ties *RecordTies `json:"ties,omitempty"`
	// Differs is set where the day has a statement_difference, open or explained.
	Differs bool `json:"differs,omitempty"`
	// FundingIn and FundingOut are the record's funding and drawdowns, unsigned.
	FundingIn  Total `json:"funding_in,omitzero"`
	FundingOut Total `json:"funding_out,omitzero"`
}

// PaymentIDKind is one of the ids by which a network's record may name a payment.
type PaymentIDKind string

// The kinds.
const (
	TrackIDKind       PaymentIDKind = "track id"
	RequestIDKind     PaymentIDKind = "request id"
	NetworkIDKind     PaymentIDKind = "NetworkPrimaryReferenceId"
	InstructionIDKind PaymentIDKind = "TCHInstrId"
	EndToEndIDKind    PaymentIDKind = "EndtoEndId"
)
