package recon

import "time"

// Whereabouts tell one database from its copies.
type Whereabouts struct {
	// Origin differs in a restored dump or a copied database, and is kept by a copy of the server's files.
	Origin string
	// Place is where the server runs, and Started since when.
	Place   string
	Started time.Time
}

// SendMark says what a host's own mark of its last attempt shows of the database.
type SendMark int

// The mark is kept outside the database, so that it does not go back in time with it.
const (
	NoMark SendMark = iota
	MarkHeld
	MarkLost
)

// Custody is the evidence that a database is the one that payments were last sent from.
type Custody struct {
	// Bound is where sending was last vouched for. Its Started is zero until a host has left a mark there.
	Bound, Found Whereabouts
	Mark         SendMark
}

// Doubt says why the database may lack a payment or a cancellation, or be one of two. It is empty if sending may go on.
func (c Custody) Doubt() string {
	switch {
	case c.Found.Origin != c.Bound.Origin:
		return "this database is a copy, or was restored from a backup"
	case c.Mark == MarkLost:
		return "this database lacks what this host last did, so it was restored, rolled back or replaced, or a copy of it is sending"
	case c.Mark == MarkHeld:
		return ""
	case c.Found.Place != c.Bound.Place, !c.Bound.Started.IsZero() && !c.Found.Started.Equal(c.Bound.Started):
		return "the database has moved, failed over or restarted since it last sent, and this host has no mark to show that it lost nothing"
	default:
		return ""
	}
}
