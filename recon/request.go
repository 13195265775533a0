package recon

import (
	"cmp"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Limits on a request's text, in characters.
const (
	maxIDLength      = 128
	maxNameLength    = 140
	maxAccountLength = 34
	maxNotesLength   = 1000
)

// MaxLengths are how many characters PayCenter takes, where the vendor does not say. Zero is [LongestStored]'s.
type MaxLengths struct{ CreditorName, CreditorAccount, Notes int }

// LongestStored is what any request may hold, whether or not it is to be sent.
func LongestStored() MaxLengths { return MaxLengths{maxNameLength, maxAccountLength, maxNotesLength} }

// AccountType is the kind of account that is debited.
type AccountType string

// The account types that PayCenter takes.
const (
	Checking AccountType = "Checking"
	Savings  AccountType = "Savings"
)

// OriginatorType says what kind of customer is paying.
type OriginatorType string

// The originator types that payrecon sends.
const (
	Business OriginatorType = "BUSINESS"
	Consumer OriginatorType = "CONSUMER"
)

// Payment is a request's content: who pays whom, and how much.
type Payment struct {
	Amount, Fee       Cents
	DebtorName        string
	DebtorAccount     Account
	DebtorAccountType AccountType
	CreditorName      string
	CreditorAccount   Account
	CreditorRouting   RoutingNumber
	OriginatorType    OriginatorType
	Notes             string
}

// Request asks for a payment or, with Sent, tells of one that another system made.
type Request struct {
	BusinessID BusinessID
	Payment
	NotBefore time.Time
	BatchID   string
	Sent      *SentRecord
	// By is whoever brings it.
	By Actor
}

// SentRecord is another system's record of sending a payment.
type SentRecord struct {
	At        time.Time
	RequestID RequestID
	TrackID   TrackID
	API       API
}

// Fault is what is wrong with one value. It never repeats an account number.
type Fault struct {
	Column  string
	Problem string
}

func (f Fault) String() string { return strings.TrimSpace(f.Column + " " + f.Problem) }

// Canonical returns the request in the one spelling that is stored, compared and sent.
func (r Request) Canonical() Request {
	tidy := func(text string) string { return norm.NFC.String(strings.TrimSpace(text)) }
	r.BusinessID = BusinessID(tidy(string(r.BusinessID)))
	r.DebtorName, r.CreditorName = tidy(r.DebtorName), tidy(r.CreditorName)
	r.DebtorAccount, r.CreditorAccount = Account(tidy(string(r.DebtorAccount))), Account(tidy(string(r.CreditorAccount)))
	r.CreditorRouting = RoutingNumber(tidy(string(r.CreditorRouting)))
	r.Notes, r.BatchID = tidy(r.Notes), tidy(r.BatchID)
	r.DebtorAccountType = spelledAs(AccountType(tidy(string(r.DebtorAccountType))), Checking, Savings)
	r.OriginatorType = spelledAs(OriginatorType(tidy(string(r.OriginatorType))), Business, Consumer)
	if r.Sent == nil {
		r.DebtorAccountType = cmp.Or(r.DebtorAccountType, Checking)
		r.OriginatorType = cmp.Or(r.OriginatorType, Business)
		return r
	}
	r.Sent = &SentRecord{
		At: r.Sent.At, API: spelledAs(API(tidy(string(r.Sent.API))), PIPA, Legacy),
		RequestID: ReadRequestID(tidy(string(r.Sent.RequestID))), TrackID: TrackID(tidy(string(r.Sent.TrackID))),
	}
	return r
}

// spelledAs returns the known word that text is in another case, or else text.
func spelledAs[T ~string](text T, known ...T) T {
	for _, word := range known {
		if strings.EqualFold(string(text), string(word)) {
			return word
		}
	}
	return text
}

// faults lists what is wrong with a canonical request.
func (r Request) faults(maxAmount Cents, longest MaxLengths) []Fault {
	var check faultList
	toSend := r.Sent == nil
	check.text("business_id", string(r.BusinessID), true, maxIDLength)
	check.that(r.Amount > 0, "amount", "must be at least 0.01")
	if r.Amount > maxAmount {
		check.that(false, "amount", "is over the network's cap of "+maxAmount.String())
	}
	check.that(r.Fee == 0 || 0 < r.Fee && (r.Fee < r.Amount || r.Amount <= 0), "fee", "must be above zero and below the amount, or left out")
	check.text("debtor_name", r.DebtorName, toSend, maxNameLength)
	check.account("debtor_account", r.DebtorAccount, true)
	check.text("creditor_name", r.CreditorName, toSend, cmp.Or(longest.CreditorName, maxNameLength))
	check.accountUpTo("creditor_account", r.CreditorAccount, toSend, cmp.Or(longest.CreditorAccount, maxAccountLength))
	check.text("creditor_routing", string(r.CreditorRouting), toSend, maxIDLength)
	check.that(r.CreditorRouting == "" || r.CreditorRouting.Valid(), "creditor_routing",
		"is not nine digits that pass the ABA check: look for a lost leading zero")
	check.that(r.DebtorAccountType == "" || r.DebtorAccountType == Checking || r.DebtorAccountType == Savings,
		"debtor_account_type", "must be Checking or Savings")
	check.that(r.OriginatorType == "" || r.OriginatorType == Business || r.OriginatorType == Consumer,
		"originator_type", "must be BUSINESS or CONSUMER")
	check.text("notes", r.Notes, false, cmp.Or(longest.Notes, maxNotesLength))
	check.text("batch_id", r.BatchID, false, maxIDLength)
	check.that(r.NotBefore.IsZero() || Plausible(r.NotBefore), "not_before", "is not in this century")
	if sent := r.Sent; sent != nil {
		check.that(!sent.At.IsZero(), "sent_at", "is empty")
		check.that(sent.At.IsZero() || Plausible(sent.At), "sent_at", "is not in this century")
		check.that(RealID(sent.RequestID) != "" || RealID(sent.TrackID) != "", "track_id", "and request_id are both empty: give one")
		check.text("request_id", string(sent.RequestID), false, maxIDLength)
		check.text("track_id", string(sent.TrackID), false, maxIDLength)
		check.that(sent.API == PIPA || sent.API == Legacy, "api", "must be pipa or legacy")
	}
	return check
}

type faultList []Fault

func (l *faultList) that(holds bool, column, problem string) {
	if !holds {
		*l = append(*l, Fault{column, problem})
	}
}

func (l *faultList) text(column, value string, required bool, limit int) {
	l.that(value != "" || !required, column, "is empty")
	l.that(utf8.ValidString(value), column, "is not valid UTF-8")
	l.that(!strings.ContainsFunc(value, unicode.IsControl), column, "holds a line break or another control character")
	if length := utf8.RuneCountInString(value); length > limit {
		l.that(false, column, fmt.Sprintf("has %d characters: the limit is %d", length, limit))
	}
}

func (l *faultList) account(column string, account Account, required bool) {
	l.accountUpTo(column, account, required, maxAccountLength)
}

func (l *faultList) accountUpTo(column string, account Account, required bool, limit int) {
	l.text(column, string(account), required, limit)
	l.that(!strings.ContainsFunc(string(account), func(r rune) bool { return !isIDCharacter(r) }),
		column, "may hold only letters, digits and hyphens")
}

type contentField struct{ column, value string }

func (p Payment) content() []contentField {
	fee := ""
	if p.Fee != 0 {
		fee = p.Fee.String()
	}
	return []contentField{
		{"amount", p.Amount.String()}, {"fee", fee},
		{"debtor_name", p.DebtorName}, {"debtor_account", string(p.DebtorAccount)},
		{"debtor_account_type", string(p.DebtorAccountType)},
		{"creditor_name", p.CreditorName}, {"creditor_account", string(p.CreditorAccount)},
		{"creditor_routing", string(p.CreditorRouting)},
		{"originator_type", string(p.OriginatorType)}, {"notes", p.Notes},
	}
}

// digest is the same for any two requests with the same canonical content.
func (p Payment) digest() Digest {
	values := make([]string, 0, 16)
	for _, field := range p.content() {
		values = append(values, field.value)
	}
	return DigestOf(values...)
}

// differences names the columns in which two payments disagree. Another system's record is
// partial: it disagrees only where both sides state a value, and it may drop leading zeros.
func (p Payment) differences(other Payment, partial bool) []string {
	if partial {
		p, other = p.withoutLeadingZeros(), other.withoutLeadingZeros()
	}
	var columns []string
	theirs := other.content()
	for i, ours := range p.content() {
		unstated := ours.value == "" || theirs[i].value == ""
		if ours.value != theirs[i].value && (!partial || !unstated) {
			columns = append(columns, ours.column)
		}
	}
	return columns
}

func (p Payment) withoutLeadingZeros() Payment {
	p.DebtorAccount, p.CreditorAccount = Account(p.DebtorAccount.significant()), Account(p.CreditorAccount.significant())
	return p
}
