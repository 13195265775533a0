package recon

import "time"

// earliestEndOfDay is the time of day before which no core is taken to have ended that day.
const earliestEndOfDay = 18 * time.Hour

// Closing says when the core is done with a day. Only such a day can be whole in the ledger. It
// goes by the clock on the wall, so that a change to summer time does not move it.
type Closing struct {
	Zone *time.Location
	// At is the time, on the morning after a day, by which the core has closed it.
	At time.Duration
}

// LastClosed is the newest day that is closed at now.
func (c Closing) LastClosed(now time.Time) Date { return c.lastReached(now, c.At) - 1 }

// MayBeWhole reports whether a file that was last written at that time may hold all of day. A core
// closes some time before [Closing.At], so any export made after the day may. One made on its
// evening may only if it is said to be that day's, by its name or by a person.
func (c Closing) MayBeWhole(day Date, written time.Time, named bool) bool {
	if named {
		return day <= c.lastReached(written, earliestEndOfDay)
	}
	return day < DateOf(written.In(c.Zone))
}

// lastReached is the newest day on which the clock had shown timeOfDay by t.
func (c Closing) lastReached(t time.Time, timeOfDay time.Duration) Date {
	t = t.In(c.Zone)
	if time.Duration(t.Hour())*time.Hour+time.Duration(t.Minute())*time.Minute < timeOfDay {
		return DateOf(t) - 1
	}
	return DateOf(t)
}
