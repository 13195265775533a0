package recon

// AtRisk is the money that an exception may cost someone: what remains to be posted, else what network and ledger differ by, fees
// aside, or else its whole amount. It is nothing where no money moved and none is in doubt.
func (v *Verdict) AtRisk(moved Movements) Cents {
	switch difference := moved.Sum(Movement.Outstanding); {
	case v.State != Exception:
		return 0
	case len(v.Corrections()) > 0:
		return moneyToMove(v.Corrections())
	case v.Type == DuplicatePayment, v.Type == OutcomeConflict, v.Type == EventWithoutRequest, v.Type == AccountMismatch, v.Type == NotOnStatement:
		return max(difference.Abs(), v.Amount())
	case v.recordedOtherwise() != nil:
		c := v.recordedOtherwise()
		return max(difference.Abs(), (c.Amount - v.accepted(c.Part)).Abs())
	case v.Type == ExcessReturn:
		return v.returning().excess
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
