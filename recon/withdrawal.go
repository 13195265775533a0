package recon

import (
	"fmt"
	"time"
)

// ImportKind is a kind of import that can be withdrawn.
type ImportKind string

// The kinds.
const (
	LedgerImport    ImportKind = "ledger"
	StatementImport ImportKind = "statement"
	BalancesImport  ImportKind = "balances"
)

// ImportKinds lists them.
func ImportKinds() []ImportKind { return []ImportKind{LedgerImport, StatementImport, BalancesImport} }

// ImportNumber is what people know an import, or an unreadable page of events, by. Each institution's count up without gaps.
type ImportNumber int64

// Imported is one file, or one fetch from the core.
type Imported struct {
	ID       FactID       `json:"-"`
	Number   ImportNumber `json:"id"`
	Kind     ImportKind   `json:"-"`
	Name     string       `json:"name"`
	SHA256   string       `json:"sha256"`
	LoadedAt time.Time    `json:"loaded_at"`
	Rows     int          `json:"rows"`
	New      int          `json:"new"`
	Covers   Days         `json:"covers"`
	// RetractedAt is zero while the import stands.
	RetractedAt      time.Time `json:"retracted_at,omitzero"`
	RetractedBy      Actor     `json:"retracted_by,omitempty"`
	RetractedBecause string    `json:"retracted_because,omitempty"`
	// Withdrawal awaits a second person. Basis is the last decision on the import, which the next one quotes.
	Withdrawal *Proposal `json:"-"`
	Basis      FactID    `json:"-"`
}

// Subject names it in the audit log.
func (im *Imported) Subject() string {
	return fmt.Sprintf("%s import %d, %s", im.Kind, im.Number, im.Name)
}

// Withdraw proposes to retract an import. [Approve] and [Decline] answer it.
const Withdraw DecisionKind = "withdraw"

// WithdrawalDecision is one thing that a person did about withdrawing an import.
type WithdrawalDecision struct {
	ID     FactID
	Import ImportNumber
	Kind   DecisionKind
	At     time.Time
	Actor  Actor
	Note   string
	// Basis is the import's, as the person saw it.
	Basis FactID
}

// Action gives the decision as the audit log names it.
func (d WithdrawalDecision) Action() string {
	if d.Kind == Withdraw {
		return "propose withdrawal"
	}
	return string(d.Kind) + " withdrawal"
}

// Apply folds in the next decision. A command may have retracted the import meanwhile, which leaves nothing to answer.
func (im *Imported) Apply(d WithdrawalDecision) {
	if im.Basis, im.Withdrawal = d.ID, nil; d.Kind == Withdraw && im.RetractedAt.IsZero() {
		im.Withdrawal = &Proposal{Kind: Withdraw, Text: d.Note, By: d.Actor, At: d.At}
	}
}

// Allows reports whether a person may take a kind of decision on it.
func (im *Imported) Allows(kind DecisionKind, by Person) bool { return im.forbidsKind(kind, by) == "" }

func (im *Imported) forbidsKind(kind DecisionKind, by Person) Refusal {
	switch refusal := by.Needs(Preparer); {
	case refusal != "":
		return refusal
	case !im.RetractedAt.IsZero():
		return Refusal(fmt.Sprintf("it was withdrawn already, by %s", im.RetractedBy))
	case kind == Approve, kind == Decline:
		return forbidsAnswer(kind, im.Withdrawal, by)
	case kind != Withdraw:
		return Refusal(fmt.Sprintf("%.40q is not a decision on an import", kind))
	case im.Withdrawal != nil:
		return Refusal(fmt.Sprintf("%s has proposed that already, and it awaits approval", im.Withdrawal.By))
	default:
		return ""
	}
}

// Forbids says why a person may not take a decision on withdrawing it, or nothing if they may.
func (im *Imported) Forbids(d WithdrawalDecision, by Person) Refusal {
	switch refusal, err := im.forbidsKind(d.Kind, by), CheckNote("the note", d.Note); {
	case refusal != "":
		return refusal
	case err != nil && (d.Kind == Withdraw || d.Note != ""):
		return Refusal(err.Error())
	case d.Kind != Withdraw && d.Basis != im.Basis:
		return "it has changed since you saw it: look at it again"
	default:
		return ""
	}
}
