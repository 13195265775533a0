package recon

import (
	"fmt"
	"slices"
)

// Attach adds a file to one's own explanation, while that awaits a second person.
const Attach DecisionKind = "attach"

// The limits of one explanation's evidence.
const (
	MaxEvidenceBytes = 10 << 20
	MaxEvidenceFiles = 10
)

// Evidence is a file that bears an explanation out. It is kept for good, whatever becomes of the explanation.
type Evidence struct {
	ID     FactID `json:"id"`
	Name   string `json:"name"`
	Size   int    `json:"size"`
	SHA256 string `json:"sha256"`
}

func (e Evidence) String() string {
	return fmt.Sprintf("evidence %d, %s, %s, SHA-256 %s", e.ID, e.Name, Quantity(e.Size, "byte"), e.SHA256)
}

// TakesEvidenceFrom reports whether a person may attach one more file to it.
func (p *Proposal) TakesEvidenceFrom(by Person) bool { return p.closedToEvidence(by) == "" }

// EvidenceLimit words the size that one file may have.
func (*Proposal) EvidenceLimit() string { return fmt.Sprintf("%d MiB", MaxEvidenceBytes>>20) }

// closedToEvidence leaves the files to the proposer, so that the approver judges what someone else put forward.
func (p *Proposal) closedToEvidence(by Person) Refusal {
	switch {
	case p == nil || p.Kind != Explain || p.ApprovedBy != "":
		return "evidence goes with an explanation that awaits approval: explain it first"
	case !p.By.Is(by.Name):
		return Refusal(fmt.Sprintf("the explanation is by %s, so only they can attach evidence to it", p.By))
	case len(p.Evidence) >= MaxEvidenceFiles:
		return Refusal(fmt.Sprintf("an explanation takes at most %d files", MaxEvidenceFiles))
	default:
		return by.Needs(Preparer)
	}
}

func (p *Proposal) forbidsEvidence(file Evidence, by Person) Refusal {
	switch refusal, err := p.closedToEvidence(by), CheckNote("the file's name", file.Name); {
	case refusal != "":
		return refusal
	case err != nil:
		return Refusal(err.Error())
	case file.Size == 0:
		return "the file is empty"
	case file.Size > MaxEvidenceBytes:
		return Refusal("the file is over the limit of " + p.EvidenceLimit())
	case slices.ContainsFunc(p.Evidence, func(e Evidence) bool { return e.SHA256 == file.SHA256 }):
		return "that file is attached already"
	default:
		return ""
	}
}

// ownEvidence is that of the pending explanation, if a decision is by its proposer and on the same finding.
func (r *review) ownEvidence(d Decision) (files []Evidence, own bool) {
	if p := r.pending; p != nil && p.Kind == Explain && p.By.Is(d.Actor) && p.made.Fingerprint == d.Fingerprint {
		return p.Evidence, true
	}
	return nil, false
}

// attach counts as a new proposal, so that nobody approves without having been shown the file.
func (r *review) attach(d Decision) {
	if _, own := r.ownEvidence(d); own {
		r.proposals++
		r.pending.Evidence = append(r.pending.Evidence, d.Evidence)
	}
}
