package recon

// AgeBand is the open exceptions whose age, in business days, is within some bounds.
type AgeBand struct {
	Label string `json:"label"`
	Count int    `json:"count"`
	// AtRisk is the sum of what each puts at risk.
	AtRisk Cents `json:"at_risk"`
}

func newAgeBands() []AgeBand {
	return []AgeBand{{Label: "0-1"}, {Label: "2-5"}, {Label: "6-30"}, {Label: "over 30"}}
}

func ageBandOf(age int) int {
	for band, oldest := range [...]int{1, 5, 30} {
		if age <= oldest {
			return band
		}
	}
	return 3
}

// atRisk is the money that an exception may cost someone: what network and ledger differ by, fees
// aside, or else its whole amount. It is nothing where no money moved and none is in doubt.
func (v *Verdict) atRisk(moved movements) Cents {
	switch difference := moved.sum(movement.outstanding); {
	case v.State != Exception:
		return 0
	case v.Type == DuplicatePayment, v.Type == OutcomeConflict, v.Type == EventWithoutRequest, v.Type == AccountMismatch:
		return max(difference.Abs(), v.Amount())
	case difference != 0:
		return difference.Abs()
	case v.Type == NotSent, v.Type == MissingEvent:
		return 0
	case v.Type == MissingReversal:
		return v.ledger.net.Abs()
	default:
		return v.Amount()
	}
}
