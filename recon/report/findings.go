package report

import (
	"cmp"
	"slices"

	"payrecon/recon"
)

// Findings count the listed items that keep one check from agreeing, with those carried forward.
type Findings struct {
	Check CheckKind `json:"check"`
	// Rail is empty for the ledger's, and for an item whose rail is not known.
	Rail      recon.Rail `json:"rail,omitempty"`
	Open      int        `json:"open"`
	Explained int        `json:"explained"`
	Waiting   int        `json:"waiting"`
}

// noteFinding counts a listed item under each check that it fails.
func (t *Tally) noteFinding(v *recon.Verdict, section Section) {
	if section != SectionExceptions && section != SectionExplained && section != SectionWaiting {
		return
	}
	note := func(check CheckKind, rail recon.Rail) {
		all := &t.report.Findings
		at, found := slices.BinarySearchFunc(*all, Findings{Check: check, Rail: rail}, Findings.compare)
		if !found {
			*all = slices.Insert(*all, at, Findings{Check: check, Rail: rail})
		}
		switch f := &(*all)[at]; section {
		case SectionExceptions:
			f.Open++
		case SectionExplained:
			f.Explained++
		default:
			f.Waiting++
		}
	}
	at := v.AtOdds()
	if at.Ledger {
		note(OfLedger, "")
	}
	if at.Record {
		note(OfRecord, at.Rail)
	}
	if at.Balance {
		note(OfBalance, at.Rail)
	}
}

func (f Findings) compare(other Findings) int {
	return cmp.Or(cmp.Compare(f.Check, other.Check), cmp.Compare(f.Rail, other.Rail))
}

// found adds up a check's findings on a rail, or on all. One with no rail may be either's.
func (r Report) found(check CheckKind, rail recon.Rail) (sum Findings) {
	// The first release stored none, and all that it found was the ledger's.
	if r.Findings == nil && check == OfLedger {
		return Findings{Open: r.Summary.OpenExceptions, Explained: r.Lines[SectionExplained], Waiting: r.Lines[SectionWaiting]}
	}
	for _, f := range r.Findings {
		if f.Check == check && (f.Rail == rail || f.Rail == "" || rail == "") {
			sum.Open, sum.Explained, sum.Waiting = sum.Open+f.Open, sum.Explained+f.Explained, sum.Waiting+f.Waiting
		}
	}
	return sum
}

func (f Findings) result() CheckResult {
	switch {
	case f.Open > 0:
		return Differs
	case f.Explained > 0:
		return DifferencesExplained
	case f.Waiting > 0:
		return AgreesSoFar
	default:
		return Agrees
	}
}

func (f Findings) String() string {
	return sentence(recon.Phrase(some(f.Open, "open exception", ""), some(f.Explained, "difference", " explained"), some(f.Waiting, "item", " waiting")))
}

// carried is for a check that was not made, so that what it found before is not forgotten.
func (f Findings) carried() string {
	return some(f.Open, "exception", " of earlier days still open.")
}
