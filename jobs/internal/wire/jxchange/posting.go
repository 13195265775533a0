package jxchange

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"payrecon/recon"
)

// postDate is a day, which XML Schema lets a zone follow. A time is allowed only if it is
// midnight, as any other would leave the day in doubt.
var postDate = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)(T00:00:00(\.0+)?)?(Z|[+-]\d\d:\d\d)?$`)

func (rec record) deleted() bool { return strings.EqualFold(rec.status, deletedStatus) }

// posting depends on the record alone, so that one fetched twice has one identity. BatchNum and
// SeqNum make no id, since nothing promises that they are unique.
func (rec record) posting(s Search) (recon.Posting, error) {
	if rec.withheld != "" {
		return recon.Posting{}, withheldError(rec.withheld)
	}
	account := cmp.Or(recon.Account(rec.account), s.Account)
	if !strings.EqualFold(significant(account), significant(s.Account)) {
		return recon.Posting{}, fmt.Errorf("it is for another account, %s", account)
	}
	day, err := recon.ParseDate(postDate.ReplaceAllString(rec.date, "$1"))
	if err != nil {
		return recon.Posting{}, errors.New("its PostDt is not a date such as 2026-05-22")
	}
	if !s.Days.Has(day) {
		return recon.Posting{}, fmt.Errorf("it was posted on %s, which was not asked for", day)
	}
	amount, err := rec.signedAmount()
	if err != nil {
		return recon.Posting{}, err
	}
	return recon.Posting{
		Date: day, Account: account, Amount: amount, ReceiptID: recon.ReceiptID(rec.receiptID),
		Reference: rec.reference, Description: rec.description, PostingID: rec.historyID, Code: rec.code,
	}, nil
}

// signedAmount needs TrnType: whether a bare sign would mean a debit or a credit is not known.
func (rec record) signedAmount() (recon.Cents, error) {
	text := rec.amount
	if !strings.HasPrefix(text, "+-") {
		text = strings.TrimPrefix(text, "+")
	}
	amount, err := recon.ParseCents(text)
	switch side := strings.ToUpper(rec.side); {
	case err != nil:
		return 0, fmt.Errorf("its Amt %w", err)
	case side == "D", amount == 0:
		return -amount.Abs(), nil
	case side != "C":
		return 0, errors.New("its TrnType is neither D nor C")
	case amount < 0:
		return 0, errors.New("its Amt is negative, but its TrnType says credit")
	default:
		return amount, nil
	}
}

// maxIDLines is how many lines one id may span.
const maxIDLines = 3

// seam marks a cut while words are looked at. XML cannot hold it.
const seam = "\x00"

var idWord = regexp.MustCompile(`[0-9A-Za-z\x00-]+`)

// describe joins a description's lines. One that was cut runs on into the next, and a shorter one
// ends a word.
//
// A word may also end just at the cut, and nothing shows whether it did. So unless the joined word
// is plainly one id, its other readings that could be an id follow in brackets, to be matched too.
func describe(lines []string) string {
	var joined strings.Builder
	for _, line := range lines {
		joined.WriteString(line)
		if slices.Contains(cutLengths, utf8.RuneCountInString(line)) {
			joined.WriteString(seam)
		} else {
			joined.WriteString(" ")
		}
	}
	var readings []string
	for _, word := range idWord.FindAllString(joined.String(), -1) {
		readings = append(readings, otherReadings(strings.Split(strings.Trim(word, seam), seam))...)
	}
	text := strings.Join(strings.Fields(strings.ReplaceAll(joined.String(), seam, "")), " ")
	if len(readings) > 0 {
		text += " [" + strings.Join(readings, " ") + "]"
	}
	return text
}

// otherReadings lists the runs of a word's pieces, short of the whole, that hold a digit.
func otherReadings(pieces []string) []string {
	if len(pieces) == 1 || wholeID.MatchString(strings.Join(pieces, "")) {
		return nil
	}
	var readings []string
	for from := range pieces {
		for to := from + 1; to <= min(from+maxIDLines, len(pieces)) && to-from < len(pieces); to++ {
			if reading := strings.Join(pieces[from:to], ""); strings.ContainsAny(reading, "0123456789") {
				readings = append(readings, reading)
			}
		}
	}
	return readings
}
