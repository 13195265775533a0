package app

import (
	"slices"
	"strings"

	"payrecon/recon"
)

// codeList is a setting that says what the postings with some transaction codes are.
type codeList struct {
	key   string
	codes []string
}

// checkCodes refuses a code that would have two meanings.
func (s *Settings) checkCodes(p *problems) {
	ledger := s.Ledger
	p.unless(ledger.MaxFee.Cents > 0, "ledger.max_fee is %s: use an amount above zero", ledger.MaxFee)
	others := []codeList{{"ledger.transaction_codes", ledger.TransactionCodes}}
	for _, list := range []codeList{{"ledger.fee_codes", ledger.FeeCodes}, {"ledger.funding_codes", ledger.FundingCodes}} {
		p.unless(!slices.ContainsFunc(list.codes, isEmptyOrPadded),
			"%s has a code that is empty, or has spaces around it: give each as the ledger does", list.key)
		for _, other := range others {
			for _, code := range list.codes {
				p.unless(!recon.CodeIn(other.codes, code), "the code %q is in both %s and %s: keep it in one", code, other.key, list.key)
			}
		}
		others = append(others, list)
	}
}

func isEmptyOrPadded(code string) bool { return code == "" || code != strings.TrimSpace(code) }
