package exporters

import (
	"slices"

	"payrecon/recon"
)

var exceptionList = sectionList{recon.SectionExceptions, list[recon.Line]{
	name: "Exceptions", whenEmpty: "There are no open exceptions.",
	printed: []column{
		typeColumn, itemColumn, ageColumn, newColumn, atRiskColumn,
		requestedColumn, networkNetColumn, ledgerNetColumn, differenceColumn,
		sentenceColumn("What is wrong", 28, reason),
		sentenceColumn("What to do next", 26, nextStep),
		ownerColumn,
	},
	details: slices.Concat(
		[]column{
			exceptionIDColumn, dateColumn, accountColumn, amountColumn,
			wordsColumn("Proposal", ofProposal(func(p *recon.Proposal) cell { return capitalized(p.Kind) })),
			sentenceColumn("Also", 30, otherTypes), carriedColumn, outcomeColumn, postDateColumn, tiedByColumn,
		},
		sideDetails, paymentDetails),
}}

var waitingList = sectionList{recon.SectionWaiting, list[recon.Line]{
	name: "Waiting", whenEmpty: "Nothing is waiting.",
	printed: []column{
		itemColumn, dateColumn, ageColumn, accountColumn, amountColumn,
		requestedColumn, networkNetColumn, ledgerNetColumn,
		sentenceColumn("Waiting for", 60, reason),
	},
	details: slices.Concat(
		[]column{
			carriedColumn, outcomeColumn, postDateColumn, tiedByColumn, submissionColumn,
			sentenceColumn("Possible match", 42, func(l *recon.Line) cell { return text(l.Suggestion) }),
		},
		paymentDetails),
}}

var bridgeList = sectionList{recon.SectionBridge, list[recon.Line]{
	name: "Reconciling items", whenEmpty: "No item differs between the network and the ledger in this range.",
	printed: slices.Concat(
		[]column{itemColumn, dateColumn, standingColumn, amountColumn},
		bridgeColumns(),
		[]column{
			moneyColumn("Difference in range", func(l *recon.Line) cell { return money(l.Bridge.Total()).as(strong) }),
			sentenceColumn("Why", 44, whyItDiffers),
		}),
	details: slices.Concat([]column{exceptionIDColumn, accountColumn, postDateColumn, tiedByColumn}, paymentDetails),
}}

var explainedList = sectionList{recon.SectionExplained, list[recon.Line]{
	name: "Explained",
	printed: []column{
		typeColumn, itemColumn, dateColumn, amountColumn, differenceColumn,
		sentenceColumn("Code", 16, ofProposal(func(p *recon.Proposal) cell { return capitalized(p.Code) })),
		sentenceColumn("Note", 40, ofProposal(func(p *recon.Proposal) cell { return text(p.Text) })),
		sentenceColumn("Proposed by", 16, ofProposal(func(p *recon.Proposal) cell { return text(p.By) })),
		sentenceColumn("Approved by", 16, ofProposal(func(p *recon.Proposal) cell { return text(p.ApprovedBy) })),
		wordsColumn("Approved at", ofProposal(func(p *recon.Proposal) cell { return clock(p.ApprovedAt) })),
	},
	details: slices.Concat(
		[]column{
			exceptionIDColumn, wordsColumn("Proposed at", ofProposal(func(p *recon.Proposal) cell { return clock(p.At) })),
			sentenceColumn("What was wrong", 80, reason), accountColumn, requestedColumn, networkNetColumn, ledgerNetColumn,
		},
		paymentDetails),
}}

var removedList = sectionList{recon.SectionRemoved, list[recon.Line]{
	name: "Removed by settings",
	printed: []column{
		sentenceColumn("Setting", 28, func(l *recon.Line) cell { return text(l.RemovedBy).as(strong) }),
		typeColumn, itemColumn, dateColumn, amountColumn, atRiskColumn, differenceColumn,
		sentenceColumn("What was wrong", 44, reason),
	},
	details: slices.Concat([]column{exceptionIDColumn, accountColumn, requestedColumn, networkNetColumn, ledgerNetColumn}, paymentDetails),
}}

const changeInOpening = "Change in opening"

var priorPeriodList = sectionList{recon.SectionPriorPeriod, list[recon.Line]{
	name: "Prior-period changes",
	printed: []column{
		itemColumn, dateColumn, standingColumn, amountColumn,
		moneyColumn("Change in network net", restatedSum(func(d recon.RestatedDay) recon.Cents { return d.Network })),
		moneyColumn("Change in ledger net", restatedSum(func(d recon.RestatedDay) recon.Cents { return d.Ledger })),
		moneyColumn(changeInOpening, ofRestatement(func(r *recon.Restatement) cell { return money(r.Opening).as(strong) })),
		sentenceColumn("Reported days that change", 56, ofRestatement(restatedDays)),
	},
	details: slices.Concat([]column{exceptionIDColumn, accountColumn, postDateColumn}, paymentDetails),
}}

var changeList = sectionList{recon.SectionChanges, list[recon.Line]{
	name: "Changes since the last version",
	printed: []column{
		wordsColumn("Change", func(l *recon.Line) cell { return capitalized(l.Change).as(strong) }),
		typeColumn, itemColumn, dateColumn, amountColumn, requestedColumn, networkNetColumn, ledgerNetColumn, differenceColumn,
		sentenceColumn("What is or was wrong", 44, reason),
	},
	details: slices.Concat([]column{exceptionIDColumn, accountColumn}, paymentDetails),
}}

var matchedList = sectionList{recon.SectionMatched, list[recon.Line]{
	name: "Matched", whenEmpty: "No item dated in this range is matched.",
	printed: []column{
		businessIDColumn, trackIDColumn, dateColumn, directionColumn, railColumn, accountColumn, amountColumn,
		outcomeColumn, networkNetColumn, ledgerNetColumn, postDateColumn, tiedByColumn,
	},
	details: []column{payeeColumn, requestIDColumn, receiptIDColumn},
}}

const actionSheet = "Manual actions"

// addActions shows the report's manual actions, if it has any.
func addActions(b *workbook, src source) error {
	if len(src.Actions) == 0 {
		return nil
	}
	zone := reportZone(src.Report)
	actions := list[recon.ManualAction]{name: actionSheet, printed: []field[recon.ManualAction]{
		{timeHeader(src.Report), 19, 19, func(a *recon.ManualAction) cell { return clock(a.At.In(zone)) }},
		{text("Who"), 16, 26, func(a *recon.ManualAction) cell { return text(a.Actor) }},
		{text("Action"), 16, 26, func(a *recon.ManualAction) cell { return text(a.Action).as(strong) }},
		{text("Subject"), 22, 36, func(a *recon.ManualAction) cell { return text(a.Subject) }},
		{text("Reason"), 50, 64, func(a *recon.ManualAction) cell { return text(a.Reason) }},
	}}
	return actions.write(b, len(src.Actions), func(visit func(*recon.ManualAction) error) error {
		for i := range src.Actions {
			if err := visit(&src.Actions[i]); err != nil {
				return err
			}
		}
		return nil
	})
}
