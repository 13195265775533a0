package exporters

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"payrecon/exporters/internal/xlsx"
	"payrecon/recon"
	"payrecon/recon/report"
)

func agreement(rail report.RailDay) xlsx.Cell {
	switch words, result := rail.AgainstRecord(); result {
	case report.NotChecked:
		return xlsx.Text(words).As(xlsx.Faint)
	case report.Differs:
		return xlsx.Text(words).As(xlsx.Alarm)
	case report.Agrees:
		return xlsx.Text(words)
	default:
		return xlsx.Text(words).As(xlsx.Caution)
	}
}

// againstRecord has the record's totals in the same columns as ours above.
func againstRecord(days []report.Day) xlsx.Block {
	var rows xlsx.Block
	next := firstRailRow
	for _, day := range days {
		for _, rail := range day.Rails {
			if rail.Statement != nil && (rail.Rail != "" || rail.TotalsDiffer()) {
				labels := xlsx.Row{xlsx.Date(day.Date), xlsx.Text(railName(rail.Rail))}
				rows = append(rows, slices.Concat(labels, recordCells(rail, next), xlsx.Row{agreement(rail)}).As(xlsx.Body))
			}
			next++
		}
	}
	if len(rows) == 0 {
		return nil
	}
	headers := slices.Concat(xlsx.Row{xlsx.Text("Date"), xlsx.Text("Rail")}, pairHeaders("Record\nsent", "Record\nreceived", "Difference\nsent", "Difference\nreceived"),
		xlsx.Row{xlsx.OverNumbers("Funding"), xlsx.OverNumbers("Drawdown"), xlsx.OverNumbers("Network\nfees"), xlsx.Text("Result")})
	return append(titled("The network's own totals, and ours less its payments", headers), rows...)
}

func recordCells(rail report.RailDay, ourRow int) xlsx.Row {
	const fundingColumn, drawdownColumn = labelColumns + 9, labelColumns + 10
	line := rail.Statement
	stated := slices.Concat(pair(line.Sent, nil), pair(line.Received, nil))
	difference := func(total, funding recon.Total, column int) xlsx.Row {
		oursLessStated := func(plus func(xlsx.Address) string) func(xlsx.Address) string {
			return func(at xlsx.Address) string {
				theirs := at.Left(len(stated))
				if funding.Count == 0 {
					return xlsx.ToCents("%s-%s", theirs.OnRow(ourRow), theirs)
				}
				return xlsx.ToCents("%s-%s+%s", theirs.OnRow(ourRow), theirs, plus(at))
			}
		}
		return xlsx.Row{
			nonzeroAlarms(xlsx.Count(total.Count).From(oursLessStated(xlsx.Fixed(strconv.Itoa(funding.Count))))),
			nonzeroAlarms(xlsx.Money(total.Amount).From(oursLessStated(func(at xlsx.Address) string { return xlsx.At(column, at.Row).String() }))),
		}
	}
	sent, received := rail.LessRecord()
	out, in := rail.FundingInTotals()
	funding, drawdown := line.Funding.Amount, line.Drawdown.Amount
	if rail.Record != nil {
		funding, drawdown = cmp.Or(rail.Record.FundingIn.Amount, funding), cmp.Or(rail.Record.FundingOut.Amount, drawdown)
	}
	return slices.Concat(stated, difference(sent, out, drawdownColumn), difference(received, in, fundingColumn),
		xlsx.Row{moneyIfAny(funding), moneyIfAny(drawdown), moneyIfAny(line.Fees)})
}

func nonzeroAlarms(c xlsx.Cell) xlsx.Cell {
	if c.Number != 0 {
		return c.As(xlsx.Alarm)
	}
	return c
}

// moneyIfAny is empty, and not 0.00, for what the network may not have stated.
func moneyIfAny(amount recon.Cents) xlsx.Cell {
	if amount == 0 {
		return xlsx.Cell{}
	}
	return xlsx.Money(amount)
}

// tiesByRule says which rule tied how many of each rail's items.
func tiesByRule(days []report.Day) xlsx.Block {
	const nameColumns = 4
	headers := xlsx.Wide(xlsx.Text("Rule"), nameColumns)
	var rails []*recon.RecordTies
	kinds := map[recon.PaymentIDKind]int{}
	for _, rail := range recon.Rails() {
		if ties := report.TiesOn(days, rail); ties != nil {
			rails, headers = append(rails, ties), append(headers, xlsx.OverNumbers(string(rail)))
			maps.Copy(kinds, ties.ByID)
		}
	}
	if len(rails) == 0 {
		return nil
	}
	var rows xlsx.Block
	add := func(name string, look xlsx.Look, count func(recon.RecordTies) xlsx.Cell) {
		row := xlsx.Wide(xlsx.Text(name), nameColumns)
		for _, ties := range rails {
			row = append(row, count(*ties))
		}
		rows = append(rows, row.As(look))
	}
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		add("Tied by "+string(kind), xlsx.Body, func(t recon.RecordTies) xlsx.Cell { return xlsx.Count(t.ByID[kind]) })
	}
	add("Tied by amount", xlsx.Body, func(t recon.RecordTies) xlsx.Cell { return xlsx.Count(t.ByAmount) })
	add("Not tied", xlsx.Body, func(t recon.RecordTies) xlsx.Cell { return nonzeroAlarms(xlsx.Count(report.Untied(t))) })
	add("Payments on the record", xlsx.Total, func(t recon.RecordTies) xlsx.Cell { return xlsx.Count(t.Entries).From(xlsx.SumAbove(len(rows))) })
	return append(titled("The network's items: which rule tied how many", headers), rows...)
}
