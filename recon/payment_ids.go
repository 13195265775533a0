package recon

import (
	"slices"
	"strings"
)

// NetworkIDs are a network's own names for a payment, as they came. They link no facts to each
// other: they only tie a payment to its entry in the network's record.
type NetworkIDs struct {
	// NetworkID is the NetworkPrimaryReferenceId, and InstructionID the TCHInstrId.
	NetworkID, InstructionID, EndToEndID string
}

// hasAll reports whether other has no real id to add.
func (n NetworkIDs) hasAll(other NetworkIDs) bool {
	has := func(known, id string) bool { return RealID(id) == "" || strings.EqualFold(known, id) }
	return has(n.NetworkID, other.NetworkID) && has(n.InstructionID, other.InstructionID) && has(n.EndToEndID, other.EndToEndID)
}

// PaymentID is one id by which a network's record may name a payment. Letter case does not count in its value.
type PaymentID struct {
	Kind  PaymentIDKind
	Value string
}

// PaymentIDs overwrites reuse with the item's real ids, each once. One value can be of two kinds.
func (it *Item) PaymentIDs(reuse []PaymentID) []PaymentID {
	ids := paymentIDs(reuse[:0])
	for _, id := range it.TrackIDs {
		ids = ids.with(TrackIDKind, string(id))
	}
	for _, id := range it.RequestIDs {
		ids = ids.with(RequestIDKind, string(id))
	}
	for i := range it.Events {
		ids = ids.withAll(it.Events[i].NetworkIDs)
	}
	if it.Transfer != nil {
		for i := range it.Transfer.Observations {
			ids = ids.withObserved(&it.Transfer.Observations[i])
		}
	}
	return ids
}

type paymentIDs []PaymentID

func (ids paymentIDs) with(kind PaymentIDKind, value string) paymentIDs {
	if RealID(value) == "" || slices.ContainsFunc(ids, func(id PaymentID) bool { return id.Kind == kind && strings.EqualFold(id.Value, value) }) {
		return ids
	}
	return append(ids, PaymentID{kind, value})
}

func (ids paymentIDs) withAll(n NetworkIDs) paymentIDs {
	return ids.with(NetworkIDKind, n.NetworkID).with(InstructionIDKind, n.InstructionID).with(EndToEndIDKind, n.EndToEndID)
}

// withObserved passes over a lookup by a placeholder, which could have found any payment.
func (ids paymentIDs) withObserved(o *Observation) paymentIDs {
	if RealID(o.Asked) != o.Asked {
		return ids
	}
	if o.API == Legacy {
		// Its Id, which is kept as the track id, is the ISO EndToEndId.
		ids = ids.with(EndToEndIDKind, string(o.TrackID))
	}
	return ids.withAll(o.NetworkIDs)
}
