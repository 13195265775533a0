// Package bankfile has what the readers of camt and BAI2 both yield, and says what of it is a rail's record.
// Those readers are our own because the Go libraries read whole files, keep money as float64 or check no control total.
package bankfile

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"payrecon/recon"
)

// Past these a file is refused, so that no input can take unbounded memory or time.
const (
	MaxSections = 100_000
	MaxEntries  = 50_000_000
	// MaxIDBytes bounds an account number, a code or a reference, and MaxTextBytes all of one entry's text.
	MaxIDBytes   = 256
	MaxTextBytes = 16 << 10
	// MaxDays is how many days one statement may span.
	MaxDays = 366

	mostProblemsListed = 20
)

// Scope says what a statement can stand for.
type Scope string

// The scopes.
const (
	WholeDays Scope = "whole"
	// PartOfDay is an intraday report, a notification, or balances at one moment.
	PartOfDay Scope = "part"
	// OnePage is a page whose fellows are not all in the file.
	OnePage Scope = "page"
	// Correction is whole, and takes the place of what the file said before of its account and day. Deletion withdraws that.
	Correction Scope = "correction"
	Deletion   Scope = "deletion"
	Test       Scope = "test"
)

// Section numbers a file's runs of entries from 0: each report, statement or page of camt, and each account of BAI2.
type Section int

// Page is a place among the pages of a report. Its Number is 0 if the report has none.
type Page struct {
	Number int
	Last   bool
}

// Statement is what a file says of one account.
type Statement struct {
	// Line is where it starts, and Sections hold its entries.
	Line     int
	Sections []Section
	// Form is such as camt.053 or BAI2.
	Form string
	// FedNow is set for that network's own reports, whose Account is a routing number. In a correspondent's, it is a respondent's.
	FedNow, Correspondent bool
	Account               recon.Account
	Currency              Currency
	// Days is zero if the file names none.
	Days  recon.Range
	Scope Scope
	Page  Page
	// A balance is nil if the file gives none.
	Opening, Closing *Amount
	// Booked sums the entries that moved money, and NotBooked counts the others.
	Booked    Sides
	NotBooked int
	// Stated are the totals that the file gives, if any. Where Unlisted is set, they count entries that it does not list.
	Stated   *Sides
	Unlisted bool
}

func (s *Statement) moved() Sides {
	if s.Unlisted && s.Stated != nil {
		return *s.Stated
	}
	return s.Booked
}

// Rolls reports whether the opening balance and the entries give the closing balance. Without both, they do.
func (s *Statement) Rolls() bool {
	return s.Opening == nil || s.Closing == nil || *s.Opening+s.moved().Net() == *s.Closing
}

// Entry is one booked item. Its Date is zero where the file gives it none of its own.
type Entry struct {
	Line    int
	Section Section
	Date    recon.Date
	// Amount is negative for a debit.
	Amount Amount
	// Kind is empty unless the file itself says.
	Kind recon.EntryKind
	// Codes are the ways in which the bank names its type of transaction. Some may be empty.
	Codes [3]string
	IDs   [len(recon.Entry{}.IDs)]string
}

// Visit is given each entry as it is read, and may keep neither argument. Of the statement, only what precedes
// its entries is known: Form, FedNow, Account and Currency.
type Visit func(*Statement, *Entry) error

// File is all of a file but its entries.
type File struct {
	Statements []*Statement
	// problems are the first few ways in which it does not add up, and unlisted counts the rest.
	problems                    []string
	unlisted, sections, entries int
}

// AddsUp reports whether each of the file's own totals held.
func (f *File) AddsUp() bool { return len(f.problems) == 0 }

// ListProblems gives a line for each that did not.
func (f *File) ListProblems() []string {
	lines := append([]string{}, f.problems...)
	if f.unlisted > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", f.unlisted))
	}
	return lines
}

// Problem notes a total that does not hold.
func (f *File) Problem(line int, format string, args ...any) {
	if len(f.problems) == mostProblemsListed {
		f.unlisted++
		return
	}
	f.problems = append(f.problems, fmt.Sprintf("line %d: ", line)+fmt.Sprintf(format, args...))
}

// NextSection numbers one more, up to the limit.
func (f *File) NextSection() (Section, error) {
	if f.sections++; f.sections > MaxSections {
		return 0, fmt.Errorf("the file is over the limit of %s statements: split it", recon.Number(MaxSections))
	}
	return Section(f.sections - 1), nil
}

// CountEntry counts one more, up to the limit.
func (f *File) CountEntry() error {
	if f.entries++; f.entries > MaxEntries {
		return fmt.Errorf("the file is over the limit of %s entries: split it", recon.Number(MaxEntries))
	}
	return nil
}

// CheckRoll notes a statement that does not roll.
func (f *File) CheckRoll(s *Statement) {
	if moved, show := s.moved(), s.Currency.Format; !s.Rolls() {
		f.Problem(s.Line, "the opening balance %s, with credits of %s and debits of %s, gives %s, but the closing balance is %s",
			show(*s.Opening), show(moved.Credits.Amount), show(moved.Debits.Amount), show(*s.Opening+moved.Net()), show(*s.Closing))
	}
}

// CheckID refuses an account number, code or reference that is too long.
func CheckID(what, id string) error {
	if len(id) > MaxIDBytes {
		return fmt.Errorf("%s is over the limit of %d bytes", what, MaxIDBytes)
	}
	return nil
}

// ErrCutShort refuses a file that lacks its end, as one does while it is being written.
var ErrCutShort = errors.New("it was cut short")

// ErrTextTooLong refuses an entry past [MaxTextBytes].
var ErrTextTooLong = fmt.Errorf("an entry's text is over the limit of %d KiB", MaxTextBytes>>10)

var longNumber = regexp.MustCompile(`\d{7,}`)

// Quote gives a value for a message. With a field out of place it could be an account number, so that is masked.
func Quote(text string) string {
	const longest = 40
	text = longNumber.ReplaceAllStringFunc(text, func(number string) string { return recon.Account(number).String() })
	if runes := []rune(text); len(runes) > longest {
		text = string(runes[:longest]) + "…"
	}
	return strconv.Quote(text)
}
