package report

import "payrecon/recon"

// Issue is which days a version gave, and how it came about.
type Issue struct {
	Version int
	Days    recon.Range
	Nightly bool
}

// SupersededBy gives the newest of the others that replaces this version, or 0. That is a later one
// of the same days or, for a nightly one, a later night's that began on the same day.
func (v Issue) SupersededBy(others []Issue) (version int) {
	for _, o := range others {
		if o.Version > v.Version && (o.Days == v.Days || o.Days.From == v.Days.From && o.Nightly && v.Nightly) {
			version = max(version, o.Version)
		}
	}
	return version
}

// Comparison is one exception in a report and in an earlier one.
type Comparison struct {
	// Section is where the report lists it, open or removed, and is empty if it does not.
	Section Section
	// WasOpen is set if the earlier report had it open, and Same if with the same fingerprint.
	WasOpen, Same bool
	// Status is that of the exception's record now.
	Status recon.ExceptionStatus
}

// Change is empty if there is none to show.
func (c Comparison) Change() recon.Change {
	switch open := c.Section == SectionExceptions; {
	case open && !c.WasOpen:
		return recon.NewException
	case !c.WasOpen, open && c.Same:
		return ""
	case open:
		return recon.ChangedException
	case c.Section == SectionRemoved:
		return recon.RemovedException
	case c.Status == recon.StatusExplained:
		return recon.ExplainedException
	default:
		return recon.ClearedException
	}
}
