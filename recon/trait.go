package recon

import "time"

// Payments are sent while a file is imported, but for those that one of its rows or events could stop.

// Trait is something by which a row of history, or an event, could stop a transfer that shares it.
type Trait Digest

// Trait is the one by which an event names a transfer that has yet to be sent.
func (id RequestID) Trait() Trait { return Trait(DigestOf(lower(id))) }

func appendTraits(traits []Trait, id BusinessID, request RequestID) []Trait {
	traits = append(traits, Trait(DigestOf(appearance(string(id)))))
	if RealID(request) != "" {
		traits = append(traits, request.Trait())
	}
	return traits
}

// AppendTraits adds a row's, sound or not. One that was surely sent before the look-alike window has no look-alike.
func (r Rules) AppendTraits(traits []Trait, row Request, now time.Time) []Trait {
	row = row.Canonical()
	var sent SentRecord
	if row.Sent != nil {
		sent = *row.Sent
	}
	traits = appendTraits(traits, row.BusinessID, sent.RequestID)
	if r.LookAlikeWindow > 0 && (RealID(sent.TrackID) == "" || !sent.At.Before(now.Add(-r.LookAlikeWindow))) {
		traits = append(traits, Trait(row.Likeness()))
	}
	return traits
}

// Traits are the transfer's id as it looks, its request id and its likeness.
func (t *Transfer) Traits() []Trait {
	return appendTraits([]Trait{Trait(t.Likeness())}, t.BusinessID, t.RequestID)
}
