package recon

import (
	"slices"
	"strings"
	"unicode"
)

// RealID is the id, or nothing if it only fills a field: all zeros, N/A, NONE, NULL or NOTPROVIDED.
// Facts are stored as they came, and every rule reads their ids through this.
func RealID[ID ~string](id ID) ID {
	if id == "" || strings.ContainsFunc(string(id), func(r rune) bool { return '1' <= r && r <= '9' }) {
		return id
	}
	bare := strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("{}()[]-_", r) {
			return -1
		}
		return unicode.ToUpper(r)
	}, string(id))
	if strings.Trim(bare, "0") == "" || slices.Contains([]string{"N/A", "NONE", "NULL", "NOTPROVIDED"}, bare) {
		return ""
	}
	return id
}

// withRealIDs is the event itself, or a copy without its placeholders.
func (e *Event) withRealIDs() *Event {
	unique, track, request, receipt := RealID(e.UniqueID), RealID(e.TrackID), RealID(e.RequestID), RealID(e.ReceiptID)
	if unique == e.UniqueID && track == e.TrackID && request == e.RequestID && receipt == e.ReceiptID {
		return e
	}
	read := *e
	read.UniqueID, read.TrackID, read.RequestID, read.ReceiptID = unique, track, request, receipt
	return &read
}

// withRealIDs is the posting itself, or a copy without the placeholder in its receipt.
func (p *Posting) withRealIDs() *Posting {
	if RealID(p.ReceiptID) == p.ReceiptID {
		return p
	}
	read := *p
	read.ReceiptID = ""
	return &read
}

// realDetails are the details without their placeholders. A lookup by one could have found any
// payment, so it has none.
//
// What an answer proves is read from the details as they came: PayCenter may have paid, whatever it
// put for the track id.
func (o *Observation) realDetails() Details {
	if RealID(o.Asked) != o.Asked {
		return Details{}
	}
	d := o.Details
	d.TrackID, d.ReceiptID, d.ReversalReceiptID = RealID(d.TrackID), RealID(d.ReceiptID), RealID(d.ReversalReceiptID)
	return d
}
