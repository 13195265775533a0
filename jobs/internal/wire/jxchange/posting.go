package jxchange

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"payrecon/recon"
)

// postDate is a day, which XML Schema lets a zone follow. A time is allowed only if it is
// midnight, as any other would leave the day in doubt.
var postDate = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)(T00:00:00(\.0+)?)?(Z|[+-]\d\d:\d\d)?$`)

func (rec record) deleted() bool { return strings.EqualFold(rec.status, deletedStatus) }

// posting depends on the record alone, so that one fetched twice has one identity. BatchNum and
// SeqNum make no id, since nothing promises that they are unique.
func (rec record) posting(s Search) (recon.Posting, error) {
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
