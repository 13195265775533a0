package bankfile

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"payrecon/recon"
)

// AccountSetting is the list of tables that gives [Accounts].
const AccountSetting = "statement.account"

// Account says which entries of an account at another bank are one rail's.
type Account struct {
	Number recon.Account
	Rail   recon.Rail
	// Codes are those of payments and returns. Where Text is set, their text must also hold it.
	Codes []string
	Text  string
	// FundingCodes are those of funding and drawdowns.
	FundingCodes, FeeCodes []string
	// Dedicated says that all of the account's money is the rail's. Only then are its balances the rail's.
	Dedicated bool
}

// Accounts has at most one for each rail.
type Accounts []Account

// String lists them for the audit log, with numbers masked.
func (all Accounts) String() string {
	var listed []string
	for _, a := range all {
		listed = append(listed, fmt.Sprintf("%s on %s: codes %q, text %q, funding_codes %q, fee_codes %q, dedicated %t",
			a.Rail, a.Number, a.Codes, a.Text, a.FundingCodes, a.FeeCodes, a.Dedicated))
	}
	return strings.Join(listed, "; ")
}

// Is compares numbers, in which leading zeros, spaces, dashes and case do not count.
func (a Account) Is(number recon.Account) bool {
	return strings.EqualFold(significant(a.Number), significant(number))
}

func significant(number recon.Account) string {
	return strings.TrimLeft(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '-' {
			return -1
		}
		return r
	}, string(number)), "0")
}

// feeEntry is no item of a record: it counts only in the day's totals.
const feeEntry recon.EntryKind = "fee"

// kindOf is empty for an entry that is not the rail's. guessed is set where no setting names its code.
func (a Account) kindOf(e *Entry) (kind recon.EntryKind, guessed bool) {
	has := func(codes []string) bool {
		return recon.CodeIn(codes, e.Codes[0]) || recon.CodeIn(codes, e.Codes[1]) || recon.CodeIn(codes, e.Codes[2])
	}
	switch {
	case has(a.FundingCodes):
		return recon.FundingEntry, false
	case has(a.FeeCodes):
		return feeEntry, false
	case (has(a.Codes) || len(a.Codes) == 0) && (a.Text == "" || strings.Contains(strings.ToUpper(e.IDs[recon.EntryText]), strings.ToUpper(a.Text))):
		return cmp.Or(e.Kind, recon.PaymentEntry), false
	case a.Dedicated:
		return cmp.Or(e.Kind, recon.FundingEntry), e.Kind == ""
	default:
		return "", false
	}
}

// errNoAccount shows the setting that a statement needs.
func errNoAccount(s *Statement, others int) error {
	codes := `["158", "458"]`
	if s.Form != "BAI2" {
		codes = `["PMNT/RRCT", "PMNT/IRCT"]`
	}
	more := ""
	if others > 0 {
		more = " or any other in the file"
	}
	return fmt.Errorf("no setting names the account %s%s, so none of its entries is known to be a rail's. "+
		"If it is ours, `payrecon statement show` gives its number and its codes: put them in the settings as\n\n"+
		"[[%s]]\nnumber = \"…\"\nrail = \"RTP\"\ncodes = %s  # those of the rail's payments\ndedicated = false  # true if the account holds only that rail's money",
		s.Account, more, AccountSetting, codes)
}
