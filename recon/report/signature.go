package report

import (
	"fmt"
	"strings"
	"time"

	"payrecon/recon"
)

// Signature is a person's sign-off on one version of a report.
type Signature struct {
	Actor recon.Actor `json:"actor"`
	At    time.Time   `json:"at"`
}

// SignOff is how far a version has been signed. A signature that is not given yet is nil.
type SignOff struct {
	Preparer *Signature `json:"preparer"`
	Reviewer *Signature `json:"reviewer"`
	// SupersededBy is the later version that replaces this one, or 0.
	SupersededBy int `json:"superseded_by"`
	// OutOfDateBecause says which facts of its days have come since it was issued. LedgerRetracted
	// is set if a retraction is among them.
	OutOfDateBecause []string `json:"out_of_date_because"`
	LedgerRetracted  bool     `json:"ledger_retracted"`
}

// Since gives the sign-off of a version that some news has followed.
func (s SignOff) Since(news recon.News) SignOff {
	s.OutOfDateBecause, s.LedgerRetracted = append([]string{}, news.Sentences()...), len(news[recon.RetractionNews]) > 0
	return s
}

// OutOfDate reports whether a fact of the version's days has come since it was issued.
func (s SignOff) OutOfDate() bool { return len(s.OutOfDateBecause) > 0 }

// Signed reports whether both people have signed.
func (s SignOff) Signed() bool { return s.Reviewer != nil }

func (s SignOff) String() string {
	state, superseded := "not signed", ""
	switch {
	case s.Signed():
		state = fmt.Sprintf("signed by %s and %s", s.Preparer.Actor, s.Reviewer.Actor)
	case s.Preparer != nil:
		state = fmt.Sprintf("prepared by %s, awaiting review", s.Preparer.Actor)
	}
	if s.SupersededBy != 0 {
		superseded = fmt.Sprintf("superseded by version %d", s.SupersededBy)
	}
	return recon.PhraseWith("; ", state, superseded)
}

// Forbids says why a person may not give the report its next signature, or nothing if they may.
func (s SignOff) Forbids(report Report, by recon.Person) recon.Refusal {
	switch {
	case s.Signed():
		return "it is signed already"
	case !report.Complete:
		return "an incomplete report cannot be signed: load what it lacks, and rerun it"
	case !report.Balanced():
		return "its proof does not balance"
	case s.SupersededBy != 0:
		return recon.Refusal(fmt.Sprintf("version %d supersedes it: sign that one", s.SupersededBy))
	case s.OutOfDate():
		return recon.Refusal("it is out of date: rerun it, and sign the new version. " + strings.Join(s.OutOfDateBecause, " "))
	case s.Preparer == nil:
		return by.Needs(recon.Preparer)
	case s.Preparer.Actor.Is(by.Name):
		return "you prepared it, so someone else must review it"
	default:
		return by.Needs(recon.Approver)
	}
}
