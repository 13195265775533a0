package recon

// RecordTies counts how one rail's entries of one day were tied to payments.
type RecordTies struct {
	// Entries leaves out funding. Those that no rule tied are network_only.
	Entries int `json:"entries"`
	// ByID counts by the payment's id that the entry bore.
	ByID     map[PaymentIDKind]int `json:"by_id,omitempty"`
	ByAmount int                   `json:"by_amount"`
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
