package recon

import (
	"slices"
	"time"
)

// LongestWaitForPostings bounds, in days, how far back an item can rest on one day's ledger.
const LongestWaitForPostings = 60

// Claim is a ledger import's word that it holds all of a day.
type Claim struct {
	Day    Date
	Number ImportNumber
	// Import and Retraction number the writes that made and withdrew it. Retraction is zero while it stands.
	Import, Retraction FactID
	LoadedAt           time.Time
	// Closed is set if the day was known to be over when the claim was stored.
	Closed bool
	// Fetched is set for a fetch from the core, and Settlement for one of the general ledger.
	Fetched, Settlement bool
	// LacksAccount is set while a payment needs an account that no standing fetch of the day holds.
	LacksAccount bool
}

// Believes is false for a claim that was stored unchecked, before its day was even over.
func (r Rules) Believes(c Claim) bool { return c.Closed || c.Day < r.DateOf(c.LoadedAt) }

// Stands reports whether a claim is believed and not retracted.
func (r Rules) Stands(c Claim) bool { return c.Retraction == 0 && r.Believes(c) }

// Covered gives the days of which the ledger is whole. Customers' accounts are fetched one by one,
// so such a day is whole only while it lacks none.
func (r Rules) Covered(claims []Claim) Days {
	return DaysClaimed(claims, func(c Claim) bool { return r.Stands(c) && (!c.Fetched || c.Settlement || !c.LacksAccount) })
}

// ClaimedBefore gives the days that stood claimed before the write with that number.
func ClaimedBefore(claims []Claim, write FactID) Days {
	return DaysClaimed(claims, func(c Claim) bool { return c.Import < write && (c.Retraction == 0 || c.Retraction >= write) })
}

// DaysClaimed gives the days of the claims that count.
func DaysClaimed(claims []Claim, counts func(Claim) bool) Days {
	days := Days{}
	for _, c := range claims {
		if counts(c) {
			days[c.Day] = true
		}
	}
	return days
}

// Claimants lists the imports behind the claims that are not retracted.
func Claimants(claims []Claim) (imports Imports) {
	for _, c := range claims {
		if c.Retraction == 0 {
			imports = append(imports, c.Number)
		}
	}
	slices.Sort(imports)
	return imports
}
