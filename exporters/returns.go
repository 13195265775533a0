package exporters

import (
	"slices"

	"payrecon/exporters/internal/xlsx"
	"payrecon/recon"
	"payrecon/recon/report"
)

var returnList = sectionList{report.SectionReturns, xlsx.List[recon.Line]{
	Name: "Returns",
	Printed: []column{
		itemColumn, dateColumn, directionColumn, accountColumn, amountColumn, standingColumn,
		sentenceColumn("Returns payment", 23, ofOriginal(func(o *recon.ReturnLink) xlsx.Cell { return xlsx.Text(o.Payment) })),
		wordsColumn("Its date", ofOriginal(func(o *recon.ReturnLink) xlsx.Cell { return xlsx.Date(o.Date) })),
		moneyColumn("Its amount", ofOriginal(func(o *recon.ReturnLink) xlsx.Cell { return xlsx.Money(o.Amount) })),
		sentenceColumn("Linked by", 28, ofOriginal(linkedBy)),
	},
	Details: slices.Concat([]column{outcomeColumn, postDateColumn, tiedByColumn}, paymentDetails[1:]),
}}

func ofOriginal(read func(*recon.ReturnLink) xlsx.Cell) func(*recon.Line) xlsx.Cell {
	return func(l *recon.Line) xlsx.Cell { return ifKnown(l.ReturnOf, read) }
}

func linkedBy(original *recon.ReturnLink) xlsx.Cell {
	if original.LinkedBy == recon.ReturnInferred {
		return xlsx.Text("Inferred. Two people should confirm it.").As(xlsx.Strong)
	}
	return capitalized(original.LinkedBy)
}
