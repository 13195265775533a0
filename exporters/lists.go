package exporters

import (
	"slices"

	"payrecon/recon"
)

var exceptionList = sectionList{recon.SectionExceptions, list[recon.Line]{
	name: "Exceptions", whenEmpty: "There are no open exceptions.",
	printed: []column{
		typeColumn, itemColumn, ageColumn, sentenceColumn("New or older", 8, newOrOlder), atRiskColumn,
		requestedColumn, networkNetColumn, ledgerNetColumn, differenceColumn,
		sentenceColumn("What is wrong", 31, reason),
		sentenceColumn("What to do next", 28, nextStep),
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

var matchedList = sectionList{recon.SectionMatched, list[recon.Line]{
	name: "Matched", whenEmpty: "No item dated in this range is matched.",
	printed: []column{
		businessIDColumn, trackIDColumn, dateColumn, directionColumn, railColumn, accountColumn, amountColumn,
		outcomeColumn, networkNetColumn, ledgerNetColumn, postDateColumn, tiedByColumn,
	},
	details: []column{payeeColumn, requestIDColumn, receiptIDColumn},
}}
