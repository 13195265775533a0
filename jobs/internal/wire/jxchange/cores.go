package jxchange

import (
	"cmp"
	"slices"

	"payrecon/jobs/internal/wire/soap"
)

// Core is the product that stands behind jXchange.
type Core string

// Jack Henry's cores. Symitar has no history search, so its ledger must come as files.
const (
	SilverLake   Core = "silverlake"
	CIF2020      Core = "cif2020"
	CoreDirector Core = "core-director"
	Symitar      Core = "symitar"
)

// dialect is how one core differs from the others.
type dialect struct {
	checking, savings string
	// noAccount are the error codes for an account that it does not have.
	noAccount []string
	// narrows is set if GLHistSrch takes a cost centre and a product.
	narrows bool
}

// dialects are the vendor's word, but for the account types that [Assumptions] lists.
var dialects = map[Core]dialect{
	SilverLake:   {checking: "D", savings: "S", noAccount: []string{"1"}, narrows: true},
	CIF2020:      {checking: "D", savings: "S", noAccount: []string{"30"}},
	CoreDirector: {checking: "10", savings: "20", noAccount: []string{"1003"}},
}

// dialect is the core's, with what the bank has overridden.
func (c Config) dialect() dialect {
	d := dialects[cmp.Or(c.Core, SilverLake)]
	d.checking, d.savings = cmp.Or(c.CheckingType, d.checking), cmp.Or(c.SavingsType, d.savings)
	if len(c.NoAccountCodes) > 0 {
		d.noAccount = c.NoAccountCodes
	}
	return d
}

func (c Config) saysNoAccount(m soap.Message) bool {
	return slices.Contains(c.dialect().noAccount, m.Code)
}
