package report

import (
	"fmt"

	"payrecon/recon"
)

// Problem is an input that a report could not use.
type Problem struct {
	Kind ProblemKind
	// Name is a file's, and Number an import's or a count of rows.
	Name, Cause string
	Number      int64
}

// ProblemKind says which input.
type ProblemKind string

// The kinds. A file that was not loaded goes by its inbox.
const (
	UnloadedFile      ProblemKind = "ledger"
	UnloadedStatement ProblemKind = "statement"
	UnloadedBalances  ProblemKind = "balances"
	OutdatedImport    ProblemKind = "outdated"
	UnreadablePage    ProblemKind = "unreadable"
	UnreadRows        ProblemKind = "staged"
)

func (p Problem) String() string {
	switch p.Kind {
	case UnloadedFile, UnloadedStatement, UnloadedBalances:
		return fmt.Sprintf("The %s file %s was not loaded: %s", p.Kind, p.Name, p.Cause)
	case OutdatedImport:
		return fmt.Sprintf("The ledger file %s has changed, and no longer holds some postings that import %d brought. "+
			"They still count: if they are wrong, run `payrecon ledger retract %[2]d`.", p.Name, p.Number)
	case UnreadablePage:
		return fmt.Sprintf("A page of events could not be read in full, and is kept as batch %d: %s", p.Number, p.Cause)
	default:
		return fmt.Sprintf("Staged rows that dispatch has not read yet are not in this report: %d.", p.Number)
	}
}

// PagesFrom names, as one source, the pages of events that came one way.
func PagesFrom(name string, pages int) string { return recon.Plural(pages, "page") + " from " + name }
