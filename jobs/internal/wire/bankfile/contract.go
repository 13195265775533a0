package bankfile

import "payrecon/jobs/internal/wire/soap"

// Assumptions lists what is taken on trust of the networks' records, none of which has been seen.
func Assumptions(accounts Accounts) []soap.Assumption {
	list := []soap.Assumption{
		{What: "NetworkPrimaryReferenceId", Value: "is FedNow's MsgId, or RTP's instruction id"},
		{What: "the day of a FedNow report", Value: "its Rpt/CreDtTm, as written"},
		{What: "a booked FedNow entry that is no pacs.004 or pacs.009", Value: "is a payment"},
		{What: "the routing number's FedNow traffic", Value: "all goes through PayCenter"},
		{What: "a correspondent's pages", Value: "run on through its respondents, with each one's totals on its first"},
	}
	if len(accounts) == 0 {
		return list
	}
	return append(list,
		soap.Assumption{What: "which of a bank's entries are a rail's", Value: accounts.String(), Setting: AccountSetting},
		soap.Assumption{What: "any other entry on a dedicated account", Value: "is funding", Setting: AccountSetting},
		soap.Assumption{What: "a bank's booking date", Value: "is the rail's day"},
		soap.Assumption{What: "the days of a camt.053", Value: "those whose noon is in its FrToDt, or else those between its balances"},
		soap.Assumption{What: "a camt.053, or BAI2 with modifier 1 or 2", Value: "holds all of its day"},
		soap.Assumption{What: "BAI2 text that fills a line", Value: "runs on into the next without a space"},
	)
}
