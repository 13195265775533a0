package recon

import (
	"crypto/sha256"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Posting is one entry in the core's ledger.
type Posting struct {
	ID FactID
	// Digest and Occurrence identify the posting. See [Posting.Identity].
	Digest     Digest
	Occurrence int
	Date       Date
	Account    Account
	// Amount is seen from the customer's side: a debit is negative.
	Amount                 Cents
	ReceiptID              ReceiptID
	Reference, Description string
	PostingID, Code        string
}

// Identity is what makes a posting the same one in another file: the core's own id on that day
// and account, or else its whole content. Identical rows are told apart by their occurrence.
func (p *Posting) Identity() Digest {
	if p.HasCoreID() {
		return p.IdentityByID()
	}
	_, tag := p.splitID()
	description := p.Description
	if tag != "" {
		description = strings.TrimSpace(description + tag)
	}
	return DigestOf(p.Date.String(), p.Account.significant(), strconv.FormatInt(int64(p.Amount), 10),
		string(p.ReceiptID), p.Reference, description, p.Code)
}

// IdentityByID takes PostingID at its word. Some stored postings have this identity though their id is a placeholder.
func (p *Posting) IdentityByID() Digest {
	return DigestOf(p.Date.String(), p.Account.significant(), p.PostingID)
}

// HasCoreID reports whether the core gave the posting an id of its own.
func (p *Posting) HasCoreID() bool {
	id, _ := p.splitID()
	return RealID(id) != ""
}

// splitID parts the core's id from the tag that tells one clearing account's postings from another's.
func (p *Posting) splitID() (id, tag string) {
	id, _, _ = strings.Cut(p.PostingID, " "+clearingTag)
	return id, p.PostingID[len(id):]
}

// FromClearingAccount turns a clearing account's entry round: a credit to it is a customer's debit.
//
// Its account is not the customer's, so it is left out. But like entries on two clearing accounts
// are two postings, even in two files, so a tag joins the field on which the identity rests. The tag
// has no digits, so it shows no account number and cannot be taken for a track id.
func (p Posting) FromClearingAccount() Posting {
	if account := p.Account.significant(); account != "" {
		sum := sha256.Sum256([]byte(account))
		letters := sum[:8]
		for i, b := range letters {
			letters[i] = 'a' + b%26
		}
		if tag := " " + clearingTag + string(letters) + "]"; p.PostingID != "" {
			p.PostingID += tag
		} else {
			p.Description = strings.TrimSpace(p.Description + tag)
		}
	}
	p.Account, p.Amount = "", -p.Amount
	return p
}

const clearingTag = "[clearing "

// Key is the item that the posting makes while it is untied.
func (p *Posting) Key() ItemKey {
	return ItemKey("posting:" + p.Digest.String() + ":" + strconv.Itoa(p.Occurrence))
}

// minMentionLength keeps small numbers in free text from being taken for identifiers.
const minMentionLength = 4

var guidPattern = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

// mentions lists, in lower case, the words of the reference and description that could be a
// track id, a request id or a receipt.
func (p *Posting) mentions() []string {
	var words []string
	if p.Reference != "" {
		words = append(words, strings.ToLower(p.Reference))
	}
	words = appendIDWords(appendIDWords(words, p.Reference), p.Description)
	words = appendReceiptWords(appendReceiptWords(words, p.Reference), p.Description)
	return slices.DeleteFunc(words, func(word string) bool { return RealID(word) == "" })
}

// receiptLength is that of the core's receipts: a J, and nine letters or digits.
const receiptLength = 10

// appendReceiptWords adds, in lower case, the words of a text that have a receipt's form, since a receipt need have no digit.
func appendReceiptWords(words []string, text string) []string {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '-' || !isIDCharacter(r) }) {
		if len(word) == receiptLength && (word[0] == 'J' || word[0] == 'j') {
			words = appendNew(words, strings.ToLower(word))
		}
	}
	return words
}

// isIDWord reports an id that a description can hold, and still be read as naming it.
func isIDWord(id string) bool {
	if strings.ContainsFunc(id, func(r rune) bool { return !isIDCharacter(r) }) {
		return false
	}
	return len(id) >= minMentionLength && strings.ContainsFunc(id, isDigit) || len(id) == receiptLength && appendReceiptWords(nil, id) != nil
}

// appendIDWords adds, in lower case, the words of a text that could be an id. Track ids are opaque,
// so any word with a digit in it could.
func appendIDWords(words []string, text string) []string {
	if !strings.ContainsFunc(text, isDigit) {
		return words
	}
	add := func(word string) {
		if len(word) >= minMentionLength && strings.ContainsFunc(word, isDigit) {
			words = appendNew(words, word)
		}
	}
	text = strings.ToLower(text)
	if strings.Count(text, "-") >= 4 {
		text = guidPattern.ReplaceAllStringFunc(text, func(guid string) string {
			words = appendNew(words, guid)
			return " "
		})
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isIDCharacter(r) }) {
		add(word)
		for part := range strings.SplitSeq(word, "-") {
			add(part)
		}
	}
	return words
}

func isIDCharacter(r rune) bool {
	return isDigit(r) || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || r == '-'
}
