package exporters

import (
	"slices"
	"strings"

	"payrecon/recon"
)

var exceptionList = list{
	name: "Exceptions", section: recon.SectionExceptions, whenEmpty: "There are no open exceptions.",
	printed: []column{
		wordsColumn("Exception", func(l *recon.Line) cell { return text(l.Type.Title()).as(strong) }),
		businessIDColumn, dateColumn, ageColumn, accountColumn, amountColumn,
		requestedColumn, networkNetColumn, ledgerNetColumn, differenceColumn,
		sentenceColumn("What is wrong", 40, reason),
		sentenceColumn("What to do next", 32, nextStep),
	},
	details: slices.Concat(
		[]column{exceptionIDColumn, sentenceColumn("Also", 30, otherTypes), carriedColumn, outcomeColumn, postDateColumn, tiedByColumn},
		sideDetails, paymentDetails),
}

var waitingList = list{
	name: "Waiting", section: recon.SectionWaiting, whenEmpty: "Nothing is waiting.",
	printed: []column{
		businessIDColumn, trackIDColumn, dateColumn, ageColumn, accountColumn, amountColumn,
		requestedColumn, networkNetColumn, ledgerNetColumn,
		sentenceColumn("Waiting for", 60, reason),
	},
	details: []column{
		carriedColumn, outcomeColumn, postDateColumn, tiedByColumn, submissionColumn,
		directionColumn, railColumn, payeeColumn, requestIDColumn, receiptIDColumn,
		sentenceColumn("Possible match", 42, func(l *recon.Line) cell { return text(l.Suggestion) }),
	},
}

var bridgeList = list{
	name: "Reconciling items", section: recon.SectionBridge,
	whenEmpty: "No item differs between the network and the ledger in this range.",
	printed: slices.Concat(
		[]column{businessIDColumn, trackIDColumn, dateColumn, wordsColumn("Standing", standing), amountColumn},
		bridgeColumns(),
		[]column{
			moneyColumn("Difference in range", func(l *recon.Line) cell { return money(l.Bridge.Total()).as(strong) }),
			sentenceColumn("Why", 50, whyItDiffers),
		}),
	details: []column{
		exceptionIDColumn, accountColumn, postDateColumn, tiedByColumn,
		directionColumn, railColumn, requestIDColumn, receiptIDColumn,
	},
}

var matchedList = list{
	name: "Matched", section: recon.SectionMatched, whenEmpty: "No item dated in this range is matched.",
	printed: []column{
		businessIDColumn, trackIDColumn, dateColumn, directionColumn, railColumn, accountColumn, amountColumn,
		outcomeColumn, networkNetColumn, ledgerNetColumn, postDateColumn, tiedByColumn,
	},
	details: []column{payeeColumn, requestIDColumn, receiptIDColumn},
}

var (
	dateColumn      = wordsColumn("Date", func(l *recon.Line) cell { return date(l.Date) })
	ageColumn       = column{overNumbers("Age (business days)"), 16, 16, func(l *recon.Line) cell { return count(l.Age) }}
	carriedColumn   = wordsColumn("Carried forward", func(l *recon.Line) cell { return yesOrNo(l.CarriedForward) })
	amountColumn    = moneyColumn("Amount", func(l *recon.Line) cell { return money(l.Amount) })
	directionColumn = wordsColumn("Direction", func(l *recon.Line) cell { return capitalized(l.Direction) })
	railColumn      = wordsColumn("Rail", func(l *recon.Line) cell { return text(l.Rail) })
	accountColumn   = idColumn("Account", func(l *recon.Line) cell { return text(l.Account) })

	exceptionIDColumn = idColumn("Exception ID", exceptionID)
	businessIDColumn  = idColumn("Business ID", func(l *recon.Line) cell { return text(l.BusinessID) })
	trackIDColumn     = idColumn("Track ID", func(l *recon.Line) cell { return text(l.TrackID) })
	requestIDColumn   = idColumn("Request ID", func(l *recon.Line) cell { return text(l.RequestID) })
	receiptIDColumn   = idColumn("Receipt ID", func(l *recon.Line) cell { return text(l.ReceiptID) })

	requestedColumn  = moneyColumn("Requested", ofRequest(func(r *recon.RequestSide) cell { return money(r.Amount) }))
	submissionColumn = wordsColumn("Submission", ofRequest(func(r *recon.RequestSide) cell { return capitalized(r.Submission) }))
	payeeColumn      = sentenceColumn("Payee", 36, ofRequest(func(r *recon.RequestSide) cell { return text(r.Payee) }))
	networkNetColumn = moneyColumn("Network net", ofNetwork(func(n *recon.NetworkSide) cell { return money(n.Net) }))
	outcomeColumn    = wordsColumn("Network outcome", ofNetwork(func(n *recon.NetworkSide) cell { return capitalized(n.Outcome) }))
	ledgerNetColumn  = moneyColumn("Ledger net", ofLedger(func(l *recon.LedgerSide) cell { return money(l.Net()) }))
	postDateColumn   = wordsColumn("Post date", ofLedger(func(l *recon.LedgerSide) cell { return date(l.PostDate) }))
	tiedByColumn     = wordsColumn("Tied by", ofLedger(func(l *recon.LedgerSide) cell { return text(join(l.TiedBy, ", ")) }))
	differenceColumn = moneyColumn("Difference", func(l *recon.Line) cell { return money(l.Difference).as(strong) })

	sideDetails = []column{
		submissionColumn,
		moneyColumn("Network amount", ofNetwork(statedAmount)),
		moneyColumn("Ledger debits", ofLedger(func(l *recon.LedgerSide) cell { return money(l.Debits) })),
		moneyColumn("Ledger credits", ofLedger(func(l *recon.LedgerSide) cell { return money(l.Credits) })),
		{overNumbers("Postings"), 11, 11, ofLedger(func(l *recon.LedgerSide) cell { return count(l.Postings) })},
		idColumn("Ledger account", ofLedger(func(l *recon.LedgerSide) cell { return text(l.Account) })),
	}
	paymentDetails = []column{directionColumn, railColumn, payeeColumn, trackIDColumn, requestIDColumn, receiptIDColumn}
)

func wordsColumn(header string, value func(*recon.Line) cell) column {
	return column{text(header), 13, 26, value}
}

func idColumn(header string, value func(*recon.Line) cell) column {
	return column{text(header), 11, 42, value}
}

func sentenceColumn(header string, width float64, value func(*recon.Line) cell) column {
	return column{text(header), width / 2, width, value}
}

// moneyColumn always has room for a payment of millions, whatever the first rows hold.
func moneyColumn(header string, value func(*recon.Line) cell) column {
	return column{overNumbers(header), 13, 30, value}
}

func bridgeColumns() []column {
	columns := make([]column, len(causes))
	for i, cause := range causes {
		columns[i] = moneyColumn(cause.name, func(l *recon.Line) cell { return money(cause.of(l.Bridge)) })
	}
	return columns
}

func reason(l *recon.Line) cell { return text(l.Reason) }

// whyItDiffers falls back on the causes' meanings, since a matched item has no reason of its own.
func whyItDiffers(l *recon.Line) cell {
	if l.Reason != "" {
		return text(l.Reason)
	}
	var meanings []string
	for _, cause := range causes {
		if cause.of(l.Bridge) != 0 {
			meanings = append(meanings, cause.meaning)
		}
	}
	return text(strings.Join(meanings, " "))
}

func nextStep(l *recon.Line) cell {
	if l.Suggestion == "" {
		return text(l.Type.Action())
	}
	return text(l.Type.Action() + "\n" + l.Suggestion)
}

func otherTypes(l *recon.Line) cell {
	titles := make([]string, len(l.Also))
	for i, also := range l.Also {
		titles[i] = also.Title()
	}
	return text(strings.Join(titles, "; "))
}

func standing(l *recon.Line) cell {
	if l.State == recon.Exception {
		return text(l.Type.Title())
	}
	return capitalized(l.State)
}

func exceptionID(l *recon.Line) cell {
	if l.State != recon.Exception {
		return cell{}
	}
	return text(l.ID)
}

// statedAmount is empty, and not 0.00, when the network has stated none.
func statedAmount(n *recon.NetworkSide) cell {
	if n.Amount == 0 {
		return cell{}
	}
	return money(n.Amount)
}
