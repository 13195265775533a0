package recon

import (
	"regexp"
	"strings"
)

// PostingText is what the core wrote on an untied posting.
type PostingText struct {
	Description string `json:"description,omitempty"`
	Reference   string `json:"reference,omitempty"`
	Code        string `json:"code,omitempty"`
	PostingID   string `json:"posting_id,omitempty"`
}

// InWords has all of it on one line.
func (t PostingText) InWords() string {
	return PhraseWith("; ", t.Description, labelled("reference", t.Reference), labelled("code", t.Code), labelled("posting id", t.PostingID))
}

// postingText is empty unless the item is an untied posting.
func (o ReportOptions) postingText(it *Item) PostingText {
	if it.Kind != PostingItem {
		return PostingText{}
	}
	p := it.Postings[0]
	text := PostingText{Description: p.Description, Reference: p.Reference, Code: p.Code}
	if text.PostingID, _ = p.splitID(); p.Account == "" {
		text.Description = ownClearingTag.ReplaceAllString(text.Description, "")
	}
	if o.FullAccounts {
		return text
	}
	// The core's ids are mostly digits and are there to be looked up, so they lose only the posting's own account.
	return PostingText{
		p.Account.maskText(text.Description), p.Account.maskText(text.Reference),
		p.Account.maskIn(text.Code), p.Account.maskIn(text.PostingID),
	}
}

var (
	ownClearingTag = regexp.MustCompile(` ?` + regexp.QuoteMeta(clearingTag) + `[a-z]{8}\]$`)
	// dateOrNumber finds a date as a whole, so that it is not taken for a number in groups.
	dateOrNumber = regexp.MustCompile(`\b((?:19|20)\d\d-[01]\d-[0-3]\d)\b|\d+(?:[ -]\d+)*`)
)

// shownDigits is how much of an account a mask leaves.
const shownDigits = 4

func (a Account) maskIn(text string) string {
	if number := a.significant(); len(number) > shownDigits {
		return strings.ReplaceAll(text, number, a.String())
	}
	return text
}

func (a Account) maskText(text string) string { return maskNumbers(a.maskIn(text)) }

// maskNumbers masks every number that is long enough to be an account's, in groups or not.
func maskNumbers(text string) string {
	return dateOrNumber.ReplaceAllStringFunc(text, func(number string) string {
		digits := strings.NewReplacer(" ", "", "-", "").Replace(number)
		if len(digits) <= shownDigits || dateOrNumber.FindStringSubmatch(number)[1] == number {
			return number
		}
		return "****" + digits[len(digits)-shownDigits:]
	})
}
