package recon

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// ExportedEntry is a correction as the core's team is given it.
type ExportedEntry struct {
	Correction
	Exception ExceptionID
	// Alike counts the item's postings of this account and amount when it was exported. One more is the entry, posted.
	Alike int
	// Export is the number of the export that had it, and At its time.
	Export int
	At     time.Time
}

// Where names the account in full, or else says which it is.
func (e ExportedEntry) Where() string { return cmp.Or(string(e.Account), e.Taker()) }

// InWords states the entry with its whole account number.
func (e ExportedEntry) InWords() string {
	return fmt.Sprintf("%s %s %s, quoting %s", e.Side(), e.Where(), e.Amount.Abs().Dollars(), e.Reference)
}

// RepeatedEntry remains to be posted, but an earlier export has it, or one that stood for it.
type RepeatedEntry struct {
	ExportedEntry
	Earlier ExportedEntry
}

// Note says why it must not simply be posted.
func (r RepeatedEntry) Note() string {
	note := fmt.Sprintf("Do not post twice. Export %d, of %s, had %s: %s. The ledger does not show it yet.",
		r.Earlier.Export, DateOf(r.Earlier.At), r.Earlier.ID, r.Earlier.InWords())
	if r.ID != r.Earlier.ID {
		note += fmt.Sprintf(" Other postings have changed since. If that entry will not be posted, %s.", r.InWords())
	}
	return note
}

// CorrectionExport is one file for the core's team.
type CorrectionExport struct {
	// LedgerThrough is the last day that the ledger covers. What was posted after it is not known.
	LedgerThrough Date
	// Number counts the institution's exports, from 1.
	Number int
	At     time.Time
	// New are to be posted, and Repeated are not.
	New       []ExportedEntry
	Repeated  []RepeatedEntry
	Unchecked []UncheckedItem
}

// UncheckedItem is an exception whose entries wait for a person's check.
type UncheckedItem struct {
	Exception ExceptionID
	Type      ExceptionType
	// Advice says what to check, and what is then posted. Its accounts are masked.
	Reference, Advice string
	Amount            Cents
}

// Add takes in an item's entries. earlier are those that were exported for it, newest first.
func (x *CorrectionExport) Add(v *Verdict, id ExceptionID, earlier []ExportedEntry) {
	if v.State == Exception && v.NeedsCheck() {
		entries := v.Corrections()
		x.Unchecked = append(x.Unchecked, UncheckedItem{id, v.Type, entries[0].Reference, v.advice(ReportOptions{}), moneyToMove(entries)})
	}
	for _, c := range v.Exportable() {
		entry := ExportedEntry{c, id, v.postingsLike(c), x.Number, x.At}
		// Any posting on the account gives the entry another id, while the core's team may still hold the first.
		at := slices.IndexFunc(earlier, func(e ExportedEntry) bool {
			return e.ID == c.ID || !e.Account.differsFrom(c.Account) && v.postingsLike(e.Correction) <= e.Alike
		})
		if at < 0 {
			x.New = append(x.New, entry)
		} else {
			repeat := RepeatedEntry{entry, earlier[at]}
			repeat.Earlier.Settlement = entry.Settlement
			x.Repeated = append(x.Repeated, repeat)
		}
	}
}

func (it *Item) postingsLike(c Correction) (count int) {
	for _, p := range it.Postings {
		if p.Amount == c.Amount && !p.Account.differsFrom(c.Account) {
			count++
		}
	}
	return count
}

// Sort puts the entries of one exception together, debits first.
func (x *CorrectionExport) Sort() {
	order := func(a, b ExportedEntry) int {
		return cmp.Or(cmp.Compare(a.Exception, b.Exception), cmp.Compare(a.Amount, b.Amount), cmp.Compare(a.ID, b.ID))
	}
	slices.SortFunc(x.New, order)
	slices.SortFunc(x.Repeated, func(a, b RepeatedEntry) int { return order(a.ExportedEntry, b.ExportedEntry) })
	slices.SortFunc(x.Unchecked, func(a, b UncheckedItem) int {
		return cmp.Or(cmp.Compare(b.Amount, a.Amount), cmp.Compare(a.Exception, b.Exception))
	})
}

// Basis changes with the entries that are to be posted. An export from a page quotes the one that it showed.
func (x *CorrectionExport) Basis() string {
	var entries []string
	for _, e := range x.New {
		entries = append(entries, e.ID, e.InWords())
	}
	return DigestOf(entries...).String()
}

// Counts says what it holds, and names no account.
func (x *CorrectionExport) Counts() string {
	sums := map[string]Cents{}
	for _, e := range x.New {
		sums[e.Side()] += e.Amount.Abs()
	}
	return fmt.Sprintf("%s to post (debits %s, credits %s), %d already exported, %s waiting for a check",
		Plural(len(x.New), "correction"), sums[sideOf(-1)].Dollars(), sums[sideOf(1)].Dollars(), len(x.Repeated), Plural(len(x.Unchecked), "exception"))
}
