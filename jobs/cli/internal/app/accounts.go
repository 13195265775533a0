package app

import (
	"fmt"
	"slices"

	"payrecon/jobs/internal/wire/bankfile"
	"payrecon/recon"
)

// accountSettings is one [[statement.account]] table.
type accountSettings struct {
	Number       recon.Account `toml:"number"`
	Rail         recon.Rail    `toml:"rail"`
	Codes        []string      `toml:"codes"`
	Text         string        `toml:"text"`
	FundingCodes []string      `toml:"funding_codes"`
	FeeCodes     []string      `toml:"fee_codes"`
	Dedicated    bool          `toml:"dedicated"`
}

type accountTables []accountSettings

func (tables accountTables) accounts() (accounts bankfile.Accounts) {
	for _, account := range tables {
		accounts = append(accounts, bankfile.Account(account))
	}
	return accounts
}

func shareCode(a, b []string) bool {
	return slices.ContainsFunc(a, func(code string) bool { return recon.CodeIn(b, code) })
}

func (tables accountTables) check(p *problems) {
	accounts := tables.accounts()
	for i, a := range accounts {
		name, notPayments := fmt.Sprintf("%s number %d", bankfile.AccountSetting, i+1), slices.Concat(a.FundingCodes, a.FeeCodes)
		p.unless(!a.Is(""), "%s needs number: give the account's, as `payrecon statement show` prints it", name)
		p.unless(a.Rail == recon.RTP || a.Rail == recon.FedNow, `%s has rail %q: use "RTP" or "FedNow"`, name, a.Rail)
		p.unless(len(a.Codes) > 0 || a.Dedicated,
			`%s needs codes: give those of the rail's payments, as in ["158", "458"], or set dedicated = true if the account holds only that rail's money`, name)
		p.unless(!slices.ContainsFunc(slices.Concat(a.Codes, notPayments), isEmptyOrPadded),
			"%s has a code that is empty, or has spaces around it", name)
		p.unless(!shareCode(a.Codes, notPayments) && !shareCode(a.FundingCodes, a.FeeCodes),
			"%s has a code in two of codes, funding_codes and fee_codes: an entry can be only one of them", name)
		for j, earlier := range accounts[:i] {
			p.unless(a.Rail != earlier.Rail, "%s has the rail of number %d: a rail's day is one account's statement, so give it one table", name, j+1)
			if a.Rail == earlier.Rail || !a.Is(earlier.Number) {
				continue
			}
			p.unless(!a.Dedicated && !earlier.Dedicated, "%s has the account of number %d, so its balance is neither rail's alone: remove dedicated", name, j+1)
			p.unless(!shareCode(slices.Concat(a.Codes, notPayments), slices.Concat(earlier.FundingCodes, earlier.FeeCodes)) && !shareCode(notPayments, earlier.Codes) &&
				(!shareCode(a.Codes, earlier.Codes) || a.Text != "" && earlier.Text != ""),
				"%s has a code that number %d has too: an entry can be only one rail's. Where payments share a code, give each rail a text", name, j+1)
		}
	}
}
