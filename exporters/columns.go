package exporters

import (
	"cmp"
	"fmt"
	"strings"

	"payrecon/exporters/internal/xlsx"
	"payrecon/recon"
)

type column = xlsx.Field[recon.Line]

var (
	dateColumn      = wordsColumn("Date", func(l *recon.Line) xlsx.Cell { return xlsx.Date(l.Date) })
	ageColumn       = xlsx.NewField(xlsx.OverNumbers("Age"), 6, 8, func(l *recon.Line) xlsx.Cell { return xlsx.Count(l.Age) })
	newColumn       = xlsx.NewField(xlsx.Text("New or older"), 9, 9, newOrOlder)
	carriedColumn   = wordsColumn("Carried forward", func(l *recon.Line) xlsx.Cell { return yesOrNo(l.CarriedForward) })
	amountColumn    = moneyColumn("Amount", func(l *recon.Line) xlsx.Cell { return xlsx.Money(l.Amount) })
	directionColumn = wordsColumn("Direction", func(l *recon.Line) xlsx.Cell { return capitalized(l.Direction) })
	railColumn      = wordsColumn("Rail", func(l *recon.Line) xlsx.Cell { return xlsx.Text(l.Rail) })
	accountColumn   = idColumn("Account", func(l *recon.Line) xlsx.Cell { return xlsx.Text(l.Account) })

	typeColumn     = sentenceColumn("Exception", 14, func(l *recon.Line) xlsx.Cell { return xlsx.Text(l.Type.Title()).As(xlsx.Strong) })
	standingColumn = sentenceColumn("Standing", 18, standing)
	atRiskColumn   = moneyColumn("At risk", func(l *recon.Line) xlsx.Cell { return xlsx.Money(l.AtRisk).As(xlsx.Strong) })
	ownerColumn    = sentenceColumn("Owner", 12, func(l *recon.Line) xlsx.Cell { return xlsx.Text(l.Owner) })
	customerColumn = sentenceColumn("Customer and account", 14, func(l *recon.Line) xlsx.Cell { return xlsx.Text(recon.PhraseWith("\n", l.Customer, l.Account)) })
	// itemColumn stands for all the identifiers on paper, where they would leave no room for the rest.
	itemColumn = sentenceColumn("Item", 23, func(l *recon.Line) xlsx.Cell {
		return xlsx.Text(cmp.Or(l.PaymentOrReceipt(), string(l.ID)))
	})

	exceptionIDColumn = idColumn("Exception ID", exceptionID)
	businessIDColumn  = idColumn("Business ID", func(l *recon.Line) xlsx.Cell { return xlsx.Text(l.BusinessID) })
	trackIDColumn     = idColumn("Track ID", func(l *recon.Line) xlsx.Cell { return xlsx.Text(l.TrackID) })
	requestIDColumn   = idColumn("Request ID", func(l *recon.Line) xlsx.Cell { return xlsx.Text(l.RequestID) })
	receiptIDColumn   = idColumn("Receipt ID", func(l *recon.Line) xlsx.Cell { return xlsx.Text(l.ReceiptID) })

	requestedColumn  = moneyColumn("Requested", ofRequest(func(r *recon.RequestSide) xlsx.Cell { return xlsx.Money(r.Amount) }))
	submissionColumn = wordsColumn("Submission", ofRequest(func(r *recon.RequestSide) xlsx.Cell { return capitalized(r.Submission) }))
	payeeColumn      = sentenceColumn("Payee", 36, ofRequest(func(r *recon.RequestSide) xlsx.Cell { return xlsx.Text(r.Payee) }))
	networkNetColumn = moneyColumn("Network net", ofNetwork(func(n *recon.NetworkSide) xlsx.Cell { return xlsx.Money(n.Net) }))
	outcomeColumn    = wordsColumn("Network outcome", ofNetwork(func(n *recon.NetworkSide) xlsx.Cell { return capitalized(n.Outcome) }))
	ledgerNetColumn  = moneyColumn("Ledger net", ofLedger(func(l *recon.LedgerSide) xlsx.Cell { return xlsx.Money(l.Net()) }))
	postDateColumn   = wordsColumn("Post date", ofLedger(func(l *recon.LedgerSide) xlsx.Cell { return xlsx.Date(l.PostDate) }))
	tiedByColumn     = wordsColumn("Tied by", ofLedger(func(l *recon.LedgerSide) xlsx.Cell { return xlsx.Text(recon.Join(l.TiedBy, ", ")) }))
	differenceColumn = moneyColumn("Difference", func(l *recon.Line) xlsx.Cell { return xlsx.Money(l.Difference) })

	sideDetails = []column{
		submissionColumn,
		moneyColumn("Network amount", ofNetwork(func(n *recon.NetworkSide) xlsx.Cell { return moneyIfAny(n.Amount) })),
		moneyColumn("Ledger debits", ofLedger(func(l *recon.LedgerSide) xlsx.Cell { return xlsx.Money(l.Debits) })),
		moneyColumn("Ledger credits", ofLedger(func(l *recon.LedgerSide) xlsx.Cell { return xlsx.Money(l.Credits) })),
		xlsx.NewField(xlsx.OverNumbers("Postings"), 11, 11, ofLedger(func(l *recon.LedgerSide) xlsx.Cell { return xlsx.Count(l.Postings) })),
		idColumn("Ledger account", ofLedger(func(l *recon.LedgerSide) xlsx.Cell { return xlsx.Text(l.Account) })),
	}
	postingDetails = []column{
		sentenceColumn("Description", 40, func(l *recon.Line) xlsx.Cell { return xlsx.Text(l.Posting().Description) }),
		idColumn("Reference", func(l *recon.Line) xlsx.Cell { return xlsx.Text(l.Posting().Reference) }),
		idColumn("Transaction code", func(l *recon.Line) xlsx.Cell { return xlsx.Text(l.Posting().Code) }),
		idColumn("Posting ID", func(l *recon.Line) xlsx.Cell { return xlsx.Text(l.Posting().PostingID) }),
	}
	paymentDetails = append([]column{directionColumn, railColumn, payeeColumn, businessIDColumn, trackIDColumn, requestIDColumn, receiptIDColumn}, postingDetails...)
)

func wordsColumn(header string, value func(*recon.Line) xlsx.Cell) column {
	return xlsx.NewField(xlsx.Text(header), 8, 26, value)
}

func idColumn(header string, value func(*recon.Line) xlsx.Cell) column {
	return xlsx.NewField(xlsx.Text(header), 11, 42, value)
}

func sentenceColumn(header string, width float64, value func(*recon.Line) xlsx.Cell) column {
	return xlsx.NewField(xlsx.Text(header), width/2, width, value)
}

// moneyColumn always has room for tens of thousands. A later row with more than the first ones shrinks to fit.
func moneyColumn(header string, value func(*recon.Line) xlsx.Cell) column {
	return xlsx.NewField(xlsx.OverNumbers(header), 11, 30, value)
}

func bridgeColumns() []column {
	columns := make([]column, len(causes))
	for i, cause := range causes {
		columns[i] = moneyColumn(cause.name, func(l *recon.Line) xlsx.Cell { return xlsx.Money(cause.of(l.Bridge)) })
	}
	return columns
}

// reason goes on to what an untied posting says, which often answers the question.
func reason(l *recon.Line) xlsx.Cell {
	return xlsx.Text(recon.PhraseWith("\n", l.Reason, l.Posting().InWords()))
}

func awaited(l *recon.Line) xlsx.Cell {
	if l.Late {
		return reason(l).As(xlsx.Caution)
	}
	return reason(l)
}

// whyItDiffers falls back on the causes' meanings, since a matched item has no reason of its own.
func whyItDiffers(l *recon.Line) xlsx.Cell {
	if l.Reason != "" {
		return reason(l)
	}
	var meanings []string
	for _, cause := range causes {
		if cause.of(l.Bridge) != 0 {
			meanings = append(meanings, cause.meaning)
		}
	}
	return xlsx.Text(recon.PhraseWith("\n", strings.Join(meanings, " "), l.Posting().InWords()))
}

func nextStep(l *recon.Line) xlsx.Cell {
	step := l.NextStep()
	switch {
	case l.Proposal != nil:
		step = proposal(l.Proposal)
	case l.Suggestion != "":
		step += "\n" + l.Suggestion
	}
	return xlsx.Text(step)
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

func newOrOlder(l *recon.Line) xlsx.Cell {
	if l.New {
		return xlsx.Text("New")
	}
	return xlsx.Text("Older")
}

func otherTypes(l *recon.Line) xlsx.Cell {
	titles := make([]string, len(l.Also))
	for i, also := range l.Also {
		titles[i] = also.Title()
	}
	return xlsx.Text(strings.Join(titles, "; "))
}

func standing(l *recon.Line) xlsx.Cell {
	if l.State == recon.Exception {
		return xlsx.Text(l.Type.Title())
	}
	return capitalized(l.State)
}

func exceptionID(l *recon.Line) xlsx.Cell {
	if l.Type == "" {
		return xlsx.Cell{}
	}
	return xlsx.Text(l.ID)
}

func restatedSum(of func(recon.RestatedDay) recon.Cents) func(*recon.Line) xlsx.Cell {
	return ofRestatement(func(r *recon.Restatement) xlsx.Cell {
		var sum recon.Cents
		for _, day := range r.Days {
			sum += of(day)
		}
		return xlsx.Money(sum)
	})
}

func restatedDays(r *recon.Restatement) xlsx.Cell {
	if len(r.Days) == 0 {
		return xlsx.Text("None: only the opening changes.")
	}
	days := make([]string, len(r.Days))
	for i, day := range r.Days {
		days[i] = fmt.Sprintf("%s: network %s, ledger %s", day.Date, day.Network.Dollars(), day.Ledger.Dollars())
	}
	return xlsx.Text(strings.Join(days, "\n"))
}

// capitalized shows one of recon's codes as a word: before_start becomes "Before start".
func capitalized[T ~string](code T) xlsx.Cell {
	if code == "" {
		return xlsx.Cell{}
	}
	return xlsx.Text(strings.ToUpper(string(code[:1])) + inWords(code[1:]))
}

func inWords[T ~string](code T) string { return strings.ReplaceAll(string(code), "_", " ") }

func yesOrNo(yes bool) xlsx.Cell {
	if yes {
		return xlsx.Text("Yes")
	}
	return xlsx.Text("No")
}

// Each of these reads a value from one part of a line. It is the zero value, which is written as
// nothing, when the line lacks that part.

func ofRequest[V any](read func(*recon.RequestSide) V) func(*recon.Line) V {
	return func(l *recon.Line) V { return ifKnown(l.Request, read) }
}

func ofNetwork[V any](read func(*recon.NetworkSide) V) func(*recon.Line) V {
	return func(l *recon.Line) V { return ifKnown(l.Network, read) }
}

func ofLedger[V any](read func(*recon.LedgerSide) V) func(*recon.Line) V {
	return func(l *recon.Line) V { return ifKnown(l.Ledger, read) }
}

func ofProposal[V any](read func(*recon.Proposal) V) func(*recon.Line) V {
	return func(l *recon.Line) V { return ifKnown(l.Proposal, read) }
}

func ofRestatement[V any](read func(*recon.Restatement) V) func(*recon.Line) V {
	return func(l *recon.Line) V { return ifKnown(l.Restated, read) }
}

func ifKnown[Side, V any](side *Side, read func(*Side) V) (value V) {
	if side != nil {
		value = read(side)
	}
	return value
}
