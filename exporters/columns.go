package exporters

import (
	"cmp"
	"fmt"
	"strings"

	"payrecon/recon"
)

type column = field[recon.Line]

var (
	dateColumn      = wordsColumn("Date", func(l *recon.Line) cell { return date(l.Date) })
	ageColumn       = column{overNumbers("Age"), 6, 8, func(l *recon.Line) cell { return count(l.Age) }}
	newColumn       = column{text("New or older"), 9, 9, newOrOlder}
	carriedColumn   = wordsColumn("Carried forward", func(l *recon.Line) cell { return yesOrNo(l.CarriedForward) })
	amountColumn    = moneyColumn("Amount", func(l *recon.Line) cell { return money(l.Amount) })
	directionColumn = wordsColumn("Direction", func(l *recon.Line) cell { return capitalized(l.Direction) })
	railColumn      = wordsColumn("Rail", func(l *recon.Line) cell { return text(l.Rail) })
	accountColumn   = idColumn("Account", func(l *recon.Line) cell { return text(l.Account) })

	typeColumn     = sentenceColumn("Exception", 14, func(l *recon.Line) cell { return text(l.Type.Title()).as(strong) })
	standingColumn = sentenceColumn("Standing", 18, standing)
	atRiskColumn   = moneyColumn("At risk", func(l *recon.Line) cell { return money(l.AtRisk).as(strong) })
	ownerColumn    = sentenceColumn("Owner", 12, func(l *recon.Line) cell { return text(l.Owner) })
	// itemColumn stands for all the identifiers on paper, where they would leave no room for the rest.
	itemColumn = sentenceColumn("Item", 23, func(l *recon.Line) cell {
		return text(cmp.Or(string(l.BusinessID), string(l.TrackID), string(l.ReceiptID), string(l.ID)))
	})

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
	tiedByColumn     = wordsColumn("Tied by", ofLedger(func(l *recon.LedgerSide) cell { return text(recon.Join(l.TiedBy, ", ")) }))
	differenceColumn = moneyColumn("Difference", func(l *recon.Line) cell { return money(l.Difference) })

	sideDetails = []column{
		submissionColumn,
		moneyColumn("Network amount", ofNetwork(statedAmount)),
		moneyColumn("Ledger debits", ofLedger(func(l *recon.LedgerSide) cell { return money(l.Debits) })),
		moneyColumn("Ledger credits", ofLedger(func(l *recon.LedgerSide) cell { return money(l.Credits) })),
		{overNumbers("Postings"), 11, 11, ofLedger(func(l *recon.LedgerSide) cell { return count(l.Postings) })},
		idColumn("Ledger account", ofLedger(func(l *recon.LedgerSide) cell { return text(l.Account) })),
	}
	paymentDetails = []column{directionColumn, railColumn, payeeColumn, businessIDColumn, trackIDColumn, requestIDColumn, receiptIDColumn}
)

func wordsColumn(header string, value func(*recon.Line) cell) column {
	return column{text(header), 8, 26, value}
}

func idColumn(header string, value func(*recon.Line) cell) column {
	return column{text(header), 11, 42, value}
}

func sentenceColumn(header string, width float64, value func(*recon.Line) cell) column {
	return column{text(header), width / 2, width, value}
}

// moneyColumn always has room for tens of thousands. A later row with more than the first ones shrinks to fit.
func moneyColumn(header string, value func(*recon.Line) cell) column {
	return column{overNumbers(header), 11, 30, value}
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
	step := l.Type.Action()
	switch {
	case l.Proposal != nil:
		step = proposal(l.Proposal)
	case l.Suggestion != "":
		step += "\n" + l.Suggestion
	}
	return text(step)
}

func proposal(p *recon.Proposal) string {
	what := string(p.Kind)
	if p.Code != "" {
		what += " as " + inWords(p.Code)
	}
	if p.ApprovedBy != "" {
		return fmt.Sprintf("%s approved the proposal by %s to %s: %s", p.ApprovedBy, p.By, what, p.Text)
	}
	if p.NeedsConfirming() {
		return fmt.Sprintf("Confirm the outcome that %s recorded, and have someone else approve it: %s", p.By, p.Text)
	}
	return fmt.Sprintf("Approve or decline the proposal by %s to %s: %s", p.By, what, p.Text)
}

func newOrOlder(l *recon.Line) cell {
	if l.New {
		return text("New")
	}
	return text("Older")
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
	if l.Type == "" {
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

func restatedSum(of func(recon.RestatedDay) recon.Cents) func(*recon.Line) cell {
	return ofRestatement(func(r *recon.Restatement) cell {
		var sum recon.Cents
		for _, day := range r.Days {
			sum += of(day)
		}
		return money(sum)
	})
}

func restatedDays(r *recon.Restatement) cell {
	if len(r.Days) == 0 {
		return text("None: only the opening changes.")
	}
	days := make([]string, len(r.Days))
	for i, day := range r.Days {
		days[i] = fmt.Sprintf("%s: network %s, ledger %s", day.Date, day.Network.Dollars(), day.Ledger.Dollars())
	}
	return text(strings.Join(days, "\n"))
}
