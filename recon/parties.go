package recon

import (
	"cmp"
	"slices"
)

// Party is one end of a payment. Its account prints masked.
type Party struct {
	Name    string
	Account Account
}

// PaymentParties are who pays and who is paid.
type PaymentParties struct{ Payer, Payee Party }

// PaymentParties are the request's, else those of the first event that has them.
func (it *Item) PaymentParties() PaymentParties {
	payer, payee := it.partyNames()
	from, to := it.accounts()
	return PaymentParties{Party{payer, from}, Party{payee, to}}
}

// Parties names the bank's customer and the other side.
func (it *Item) Parties() (customer, counterparty string) {
	debtor, creditor := it.partyNames()
	if it.Direction() == Inbound {
		return creditor, debtor
	}
	return debtor, creditor
}

func (it *Item) partyNames() (debtor, creditor string) {
	if t := it.Transfer; t != nil {
		debtor, creditor = t.DebtorName, t.CreditorName
	}
	for _, e := range it.Events {
		debtor, creditor = cmp.Or(debtor, e.DebtorName), cmp.Or(creditor, e.CreditorName)
	}
	return debtor, creditor
}

// homeAccounts are those of which one should hold the payment, the likeliest first.
func (it *Item) homeAccounts() []Account {
	named, translated := it.customerAccount(), it.translatedAccount()
	if translated.differsFrom(named) {
		return []Account{translated, named}
	}
	return []Account{cmp.Or(named, translated)}
}

// translatedAccount is the customer's account as the core is assumed to know it, if an event gives one.
func (it *Item) translatedAccount() Account {
	for _, e := range it.Events {
		translated := e.TranslatedDebtor
		if it.network.inbound {
			translated = e.TranslatedCreditor
		}
		if RealID(translated) != "" {
			return translated
		}
	}
	return ""
}

// RejectReason is what the first event that ended the payment unpaid said, with its accounts masked.
func (it *Item) RejectReason() string {
	e := it.network.rejectedBy
	if e == nil || !it.Status.Outcome.Unpaid() {
		return ""
	}
	accounts := []Account{e.DebtorAccount, e.CreditorAccount, e.TranslatedDebtor, e.TranslatedCreditor}
	slices.SortFunc(accounts, func(a, b Account) int { return len(b.significant()) - len(a.significant()) })
	reason := e.StatusText
	for _, account := range accounts {
		reason = account.maskIn(reason)
	}
	return reason
}
