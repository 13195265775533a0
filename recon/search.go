package recon

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// PaymentFilter picks payments for a person. A field that is zero picks all.
type PaymentFilter struct {
	Amounts AmountRange
	// Days are those of [Item.ListedAt]. Either end may be zero.
	Days Range
	// Name and Account are either party's.
	Name      string
	Account   Account
	Direction Direction
	Rail      Rail
	Outcome   Outcome
	// State is as the last report or decision left it. What no report has seen is waiting.
	State State

	// Requested picks only the payments that were requested here, as do the fields after it.
	Requested  bool
	BatchID    string
	Submission Submission
	Funds      Funds
}

// SoughtStates are those that a [PaymentFilter] takes.
func SoughtStates() []State { return []State{Matched, Waiting, Exception, Explained} }

// Outcomes are those that a payment can have.
func Outcomes() []Outcome { return []Outcome{NoOutcome, Pending, Accepted, Rejected, Failed, Conflict} }

const (
	// shortestPart is the least of a word's start that stands for the whole.
	shortestPart = 4
	// A term is cut to longestTerm letters, and a name to mostWords.
	longestTerm = 40
	mostWords   = 70
	// mostSoughtWords bounds the work of one search.
	mostSoughtWords = 12
)

// AccountRule keeps a search from uncovering a masked account one digit at a time.
const AccountRule = "an account is found only by its last four digits, or by its whole number"

// Check refuses a name or an account that cannot be sought.
func (f PaymentFilter) Check() error {
	switch words := len(nameWords(f.Name)); {
	case f.Name != "" && words == 0:
		return Refusal("a name needs a letter or a digit")
	case words > mostSoughtWords:
		return Refusal("that name has too many words: give a few of them")
	case f.Account != "" && !strings.ContainsFunc(string(f.Account), isDigit), strings.ContainsAny(string(f.Account), "*•…") && f.lastDigits() == "":
		return Refusal(AccountRule)
	}
	return nil
}

// Term is something to seek among a payment's [Item.SearchTerms]: one that is Whole, or one that begins with Start.
// Either may be empty.
type Term struct{ Whole, Start string }

// Terms must all be found.
func (f PaymentFilter) Terms() (terms []Term) {
	for _, word := range nameWords(f.Name) {
		if len([]rune(word)) < shortestPart {
			terms = append(terms, Term{Whole: word})
		} else {
			terms = append(terms, Term{Start: word})
		}
	}
	switch last := f.lastDigits(); {
	case last != "" && last[0] != '0':
		terms = append(terms, Term{Start: accountTerm(last)})
	case last != "":
		terms = append(terms, Term{accountTerm(strings.TrimLeft(last, "0")), accountTerm(last)})
	case f.Account != "":
		terms = append(terms, Term{Whole: accountTerm(strings.TrimLeft(plain(string(f.Account)), "0"))})
	}
	return terms
}

// lastDigits is empty unless the account is given by just what a mask shows.
func (f PaymentFilter) lastDigits() string {
	if last := plain(accountMask.ReplaceAllString(string(f.Account), "")); len([]rune(last)) == shownDigits {
		return last
	}
	return ""
}

// accountMask is what people put before an account's last digits.
var accountMask = regexp.MustCompile(`^[*xX•.…#]+`)

// SearchTerms are the words of both parties' names, and their accounts. They hold only letters, digits and #.
func (it *Item) SearchTerms() []string {
	customer, counterparty := it.Parties()
	terms := append(nameWords(customer), nameWords(counterparty)...)
	debtor, creditor := it.accounts()
	for _, account := range [...]Account{debtor, creditor, it.translatedAccount()} {
		if number := strings.TrimLeft(plain(string(account)), "0"); number != "" {
			terms = append(terms, accountTerm(number))
		}
	}
	return terms
}

// accountTerm runs backwards, so that an account's last digits are its term's start.
func accountTerm(number string) string {
	backwards := []rune(number)
	slices.Reverse(backwards)
	return "#" + string(backwards[:min(len(backwards), longestTerm)])
}

func plain(text string) string { return strings.Join(nameWords(text), "") }

// nameWords leaves out case, accents and punctuation, so O'Brien is obrien and L.L.C. is llc.
func nameWords(name string) []string {
	if !isASCII(name) {
		name = cases.Fold().String(norm.NFKD.String(name))
	}
	words := strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case 'a' <= r && r <= 'z', isDigit(r), r == ' ':
			return r
		case r == '\'', r == '’', r == '.', r > unicode.MaxASCII && unicode.In(r, unicode.Mn, unicode.Cf):
			return -1
		case unicode.IsLetter(r), unicode.IsDigit(r):
			return unicode.ToLower(r)
		default:
			return ' '
		}
	}, name))
	for i, word := range words {
		if len(word) > longestTerm {
			letters := []rune(word)
			words[i] = string(letters[:min(len(letters), longestTerm)])
		}
	}
	return words[:min(len(words), mostWords)]
}

// ListedAt is when a payment was sent, or else staged. One that was not requested here has its first event's time.
func (it *Item) ListedAt() time.Time {
	if it.Transfer == nil {
		return it.Events[0].At
	}
	return cmp.Or(it.Status.SentAt, it.Transfer.StagedAt)
}

// ListedAmount is [Item.Amount] where no posting has a say.
func (it *Item) ListedAmount() Cents {
	if it.Transfer == nil {
		return it.StatedAmount()
	}
	return it.Transfer.Amount
}

// ListedByRequestAlone reports a transfer whose events add nothing to how it is listed, and never did.
func (it *Item) ListedByRequestAlone() bool {
	t := it.Transfer
	return t != nil && !it.NamedByUnusableEvent() && it.translatedAccount() == "" &&
		it.PaymentParties() == PaymentParties{Party{t.DebtorName, t.DebtorAccount}, Party{t.CreditorName, t.CreditorAccount}}
}
