package exporters

import (
	"slices"

	"payrecon/exporters/internal/xlsx"
	"payrecon/recon"
	"payrecon/recon/report"
)

var exceptionList = sectionList{report.SectionExceptions, xlsx.List[recon.Line]{
	Name: "Exceptions", WhenEmpty: "There are no open exceptions.",
	Printed: []column{
		typeColumn, itemColumn, dateColumn, ageColumn, customerColumn, atRiskColumn,
		requestedColumn, networkNetColumn, ledgerNetColumn,
		sentenceColumn("What is wrong", 28, reason),
		sentenceColumn("What to do next", 26, nextStep),
		ownerColumn,
	},
	Details: slices.Concat(
		[]column{
			exceptionIDColumn, newColumn, accountColumn, amountColumn, differenceColumn,
			wordsColumn("Proposal", ofProposal(func(p *recon.Proposal) xlsx.Cell { return capitalized(p.Kind) })),
			sentenceColumn("Also", 30, otherTypes), carriedColumn, outcomeColumn, postDateColumn, tiedByColumn,
		},
		sideDetails, paymentDetails),
}}

var waitingList = sectionList{report.SectionWaiting, xlsx.List[recon.Line]{
	Name: "Waiting", WhenEmpty: "Nothing is waiting.",
	Printed: []column{
		itemColumn, dateColumn, ageColumn, accountColumn, amountColumn,
		requestedColumn, networkNetColumn, ledgerNetColumn,
		sentenceColumn("Waiting for", 60, awaited),
	},
	Details: slices.Concat(
		[]column{
			carriedColumn, outcomeColumn, postDateColumn, tiedByColumn, submissionColumn,
			sentenceColumn("Possible match", 42, func(l *recon.Line) xlsx.Cell { return xlsx.Text(l.Suggestion) }),
		},
		paymentDetails),
}}

var bridgeList = sectionList{report.SectionBridge, xlsx.List[recon.Line]{
	Name: "Reconciling items", WhenEmpty: "No item differs between the network and the ledger in this range.",
	Printed: slices.Concat(
		[]column{itemColumn, dateColumn, standingColumn, amountColumn},
		bridgeColumns(),
		[]column{
			moneyColumn("Difference in range", func(l *recon.Line) xlsx.Cell { return xlsx.Money(l.Bridge.Total()).As(xlsx.Strong) }),
			sentenceColumn("Why", 44, whyItDiffers),
		}),
	Details: slices.Concat([]column{exceptionIDColumn, accountColumn, postDateColumn, tiedByColumn}, paymentDetails),
}}

var explainedList = sectionList{report.SectionExplained, xlsx.List[recon.Line]{
	Name: "Explained",
	Printed: []column{
		typeColumn, itemColumn, dateColumn, amountColumn, differenceColumn,
		sentenceColumn("Code", 16, ofProposal(func(p *recon.Proposal) xlsx.Cell { return capitalized(p.Code) })),
		sentenceColumn("Note", 40, ofProposal(func(p *recon.Proposal) xlsx.Cell { return xlsx.Text(p.Text) })),
		sentenceColumn("Proposed by", 16, ofProposal(func(p *recon.Proposal) xlsx.Cell { return xlsx.Text(p.By) })),
		sentenceColumn("Approved by", 16, ofProposal(func(p *recon.Proposal) xlsx.Cell { return xlsx.Text(p.ApprovedBy) })),
		wordsColumn("Approved at", ofProposal(func(p *recon.Proposal) xlsx.Cell { return xlsx.Clock(p.ApprovedAt) })),
	},
	Details: slices.Concat(
		[]column{
			exceptionIDColumn, wordsColumn("Proposed at", ofProposal(func(p *recon.Proposal) xlsx.Cell { return xlsx.Clock(p.At) })),
			sentenceColumn("What was wrong", 80, reason), accountColumn, requestedColumn, networkNetColumn, ledgerNetColumn,
		},
		paymentDetails),
}}

var correctedList = sectionList{report.SectionCorrected, xlsx.List[recon.Line]{
	Name:    "Corrected",
	Printed: []column{itemColumn, dateColumn, amountColumn, accountColumn, networkNetColumn, ledgerNetColumn},
	Details: slices.Concat([]column{exceptionIDColumn, postDateColumn, tiedByColumn}, paymentDetails),
}}

var removedList = sectionList{report.SectionRemoved, xlsx.List[recon.Line]{
	Name: "Removed by settings",
	Printed: []column{
		sentenceColumn("Setting", 28, func(l *recon.Line) xlsx.Cell { return xlsx.Text(l.RemovedBy).As(xlsx.Strong) }),
		typeColumn, itemColumn, dateColumn, amountColumn, atRiskColumn, differenceColumn,
		sentenceColumn("What was wrong", 44, reason),
	},
	Details: slices.Concat([]column{exceptionIDColumn, accountColumn, requestedColumn, networkNetColumn, ledgerNetColumn}, paymentDetails),
}}

const changeInOpening = "Change in opening"

var priorPeriodList = sectionList{report.SectionPriorPeriod, xlsx.List[recon.Line]{
	Name: "Prior-period changes",
	Printed: []column{
		itemColumn, dateColumn, standingColumn, amountColumn,
		moneyColumn("Change in network net", restatedSum(func(d recon.RestatedDay) recon.Cents { return d.Network })),
		moneyColumn("Change in ledger net", restatedSum(func(d recon.RestatedDay) recon.Cents { return d.Ledger })),
		moneyColumn(changeInOpening, ofRestatement(func(r *recon.Restatement) xlsx.Cell { return xlsx.Money(r.Opening).As(xlsx.Strong) })),
		sentenceColumn("Reported days that change", 56, ofRestatement(restatedDays)),
	},
	Details: slices.Concat([]column{exceptionIDColumn, accountColumn, postDateColumn}, paymentDetails),
}}

var changeList = sectionList{report.SectionChanges, xlsx.List[recon.Line]{
	Name: "Changes since the last version",
	Printed: []column{
		wordsColumn("Change", func(l *recon.Line) xlsx.Cell { return capitalized(l.Change).As(xlsx.Strong) }),
		typeColumn, itemColumn, dateColumn, amountColumn, requestedColumn, networkNetColumn, ledgerNetColumn, differenceColumn,
		sentenceColumn("What is or was wrong", 44, reason),
	},
	Details: slices.Concat([]column{exceptionIDColumn, accountColumn}, paymentDetails),
}}

var matchedList = sectionList{report.SectionMatched, xlsx.List[recon.Line]{
	Name: "Matched", WhenEmpty: "No item dated in this range is matched.",
	Printed: []column{
		businessIDColumn, trackIDColumn, dateColumn, directionColumn, railColumn, accountColumn, amountColumn,
		outcomeColumn, networkNetColumn, ledgerNetColumn, postDateColumn, tiedByColumn,
	},
	Details: append([]column{payeeColumn, requestIDColumn, receiptIDColumn}, postingDetails...),
}}

const actionSheet = "Manual actions"

// addActions shows the report's manual actions, if it has any.
func addActions(b *xlsx.Workbook, src source) error {
	if len(src.Actions) == 0 {
		return nil
	}
	zone := reportZone(src.Report)
	actions := xlsx.List[recon.ManualAction]{Name: actionSheet, Printed: []xlsx.Field[recon.ManualAction]{
		xlsx.NewField(timeHeader(src.Report), 19, 19, func(a *recon.ManualAction) xlsx.Cell { return xlsx.Clock(a.At.In(zone)) }),
		xlsx.NewField(xlsx.Text("Who"), 16, 26, func(a *recon.ManualAction) xlsx.Cell { return xlsx.Text(a.Actor) }),
		xlsx.NewField(xlsx.Text("Action"), 16, 26, func(a *recon.ManualAction) xlsx.Cell { return xlsx.Text(a.Action).As(xlsx.Strong) }),
		xlsx.NewField(xlsx.Text("Subject"), 22, 36, func(a *recon.ManualAction) xlsx.Cell { return xlsx.Text(a.Subject) }),
		xlsx.NewField(xlsx.Text("Reason"), 50, 64, func(a *recon.ManualAction) xlsx.Cell { return xlsx.Text(a.Reason) }),
	}}
	return actions.Write(b, len(src.Actions), visitAll(src.Actions))
}

func visitAll[T any](all []T) xlsx.Visitor[T] {
	return func(visit func(*T) error) error {
		for i := range all {
			if err := visit(&all[i]); err != nil {
				return err
			}
		}
		return nil
	}
}

// sectionList shows one section of a report. One with nothing to say when empty is then left out.
type sectionList struct {
	section report.Section
	xlsx.List[recon.Line]
}

func (l sectionList) addTo(b *xlsx.Workbook, src source) error {
	if !src.has(l.section) || src.Lines[l.section] == 0 && l.WhenEmpty == "" {
		return nil
	}
	if !src.Complete {
		l.WhenEmpty += " This report is incomplete, so that may change: see the Summary."
	}
	return l.Write(b, src.Lines[l.section], src.section(l.section))
}
