package ees

import (
	"io"
	"iter"
	"time"

	"payrecon/recon"
)

// maxSalvaged is more than any push or page takes, even once converted from UTF-16.
const maxSalvaged = 128 << 20

// Stored yields every whole event of XML that was kept, some perhaps twice. A file can be of any size,
// and is streamed. Only a push or a page is ever kept with a flaw, and that is read again to be salvaged.
func Stored(open func() io.Reader) iter.Seq[recon.Event] {
	return func(yield func(recon.Event) bool) {
		flawed := false
		for event, err := range Events(open(), time.Time{}) {
			if flawed = err != nil; !flawed && !yield(event) {
				return
			}
		}
		if !flawed {
			return
		}
		raw, _ := io.ReadAll(io.LimitReader(open(), maxSalvaged)) // whoever opened it knows of its failures
		for event, err := range Salvage(raw, time.Time{}) {
			if err != nil || !yield(event) {
				return
			}
		}
	}
}
