package recon

// ReconcilingKind says why the network's balance holds something that the books' does not, or the reverse.
type ReconcilingKind string

// The kinds.
const (
	// UnbookedPayment has settled, and UnsettledPosting is booked. The other side is yet to come, or to undo it.
	UnbookedPayment  ReconcilingKind = "payment_not_booked"
	UnsettledPosting ReconcilingKind = "posting_not_settled"
	FundingInTransit ReconcilingKind = "funding"
	UnbookedFee      ReconcilingKind = "network_fee"
	OpenException    ReconcilingKind = "exception"
	// NotTakenUp is explained, and reconciles until the date on which the books take it up.
	NotTakenUp ReconcilingKind = "explained"
	// AgreedDifference is a balance_difference that two people have explained.
	AgreedDifference ReconcilingKind = "agreed_difference"
)

// ReconcilingKinds lists them as a reconciliation does.
func ReconcilingKinds() []ReconcilingKind {
	return []ReconcilingKind{UnbookedPayment, UnsettledPosting, FundingInTransit, UnbookedFee, OpenException, NotTakenUp, AgreedDifference}
}

// Label heads the items of the kind.
func (k ReconcilingKind) Label() string {
	switch k {
	case UnbookedPayment:
		return "Settled by the network, not yet in the books"
	case UnsettledPosting:
		return "In the books, not settled by the network"
	case FundingInTransit:
		return "Funding in transit"
	case UnbookedFee:
		return "Network fees not yet in the books"
	case OpenException:
		return "Open exceptions"
	case NotTakenUp:
		return "Explained, not yet taken up in the books"
	default:
		return "Differences that two people agreed"
	}
}

// ReconcilingItem is one thing by which the network's closing balance differs from the books'.
type ReconcilingItem struct {
	Kind ReconcilingKind `json:"kind"`
	// Date is the day since which it has stood between the two.
	Date Date `json:"date"`
	// Amount is what it adds to the network's balance less the books'.
	Amount Cents `json:"amount"`
	// Count is 1, or the number of items that are too many to list. Such a line has no ID.
	Count int `json:"count"`
	// ID is the item's, as on a report's lines. Type is set if it is or was an exception.
	ID   ExceptionID   `json:"id,omitempty"`
	Type ExceptionType `json:"type,omitempty"`
	// What names the item and says what is awaited, in a few words.
	What string `json:"what"`
}
