package exporters

import (
	"cmp"
	"slices"

	"payrecon/exporters/internal/xlsx"
	"payrecon/recon"
	"payrecon/recon/report"
)

// Each of the Settlement sheet's tables has two columns of labels, and then its figures.
const (
	labelColumns = 2
	// The rails' table has a count and an amount for each of its flows, then these two.
	netColumn         = labelColumns + 2*len(flows) + 1
	settlementColumns = netColumn + 1
	// firstRailRow is under the heading, a gap, the table's title and its header.
	firstRailRow = xlsx.HeadingRows + 4
)

// flows are what is counted and summed for each day and rail. A statement gives the first two.
var flows = [...]string{"Sent", "Received", "Rejected", "Refunded", "Fees"}

type flowTotals [len(flows)]recon.Total

func flowsOf(r report.RailDay) flowTotals {
	return flowTotals{r.Sent, r.Received, r.Rejected, r.Refunded, r.Fees}
}

func (f *flowTotals) add(other flowTotals) {
	for i := range f {
		f[i].Merge(other[i])
	}
}

// cells ends in the net position. The other figures come from the formula, if there is one.
func (f *flowTotals) cells(given func(xlsx.Address) string) xlsx.Row {
	var cells xlsx.Row
	for _, flow := range f {
		cells = append(cells, pair(flow, given)...)
	}
	const sent, received = labelColumns + 2, labelColumns + 4
	return append(cells, xlsx.Money(f[1].Amount-f[0].Amount).From(func(at xlsx.Address) string {
		return xlsx.ToCents("%s-%s", xlsx.At(received, at.Row), xlsx.At(sent, at.Row))
	}))
}

// settlementPage proves each day's money. restated is what late facts add to the opening.
func settlementPage(r report.Report, restated recon.Cents, sheetRows int) xlsx.Page {
	return xlsx.Page{
		Layout: xlsx.Layout{Name: "Settlement", Widths: append([]float64{12, 13}, slices.Repeat([]float64{9}, settlementColumns-labelColumns)...)},
		Content: xlsx.Stack(
			heading(r, "Settlement", settlementColumns), byRail(r.Days), againstStatement(r.Days),
			rollForward(r, restated, sheetRows), dailyProof(r, sheetRows), legend()),
	}
}

func byRail(days []report.Day) xlsx.Block {
	rows := titled("Payments by day and rail", slices.Concat(
		xlsx.Row{xlsx.Text("Date"), xlsx.Text("Rail")}, pairHeaders(flows[:]...), xlsx.Row{xlsx.OverNumbers("Net position"), xlsx.Text("Statement")}))
	var rails []recon.Rail
	var all flowTotals
	totals, last := map[recon.Rail]*flowTotals{}, firstRailRow-1
	for _, day := range days {
		for _, rail := range day.Rails {
			if totals[rail.Rail] == nil {
				rails, totals[rail.Rail] = append(rails, rail.Rail), new(flowTotals)
			}
			figures := flowsOf(rail)
			totals[rail.Rail].add(figures)
			all.add(figures)
			labels := xlsx.Row{xlsx.Date(day.Date), xlsx.Text(railName(rail.Rail))}
			rows, last = append(rows, slices.Concat(labels, figures.cells(nil), xlsx.Row{agreement(rail)}).As(xlsx.Body)), last+1
		}
	}
	daily := func(at xlsx.Address) string { return at.OnRow(firstRailRow).To(at.OnRow(last)) }
	ofRail := func(at xlsx.Address) string {
		name := xlsx.At(labelColumns, at.Row)
		return xlsx.ToCents("SUMIF(%s,%s,%s)", daily(name), name, daily(at))
	}
	for _, rail := range rails {
		rows = append(rows, slices.Concat(xlsx.Row{xlsx.Text("Total"), xlsx.Text(railName(rail))}, totals[rail].cells(ofRail), xlsx.Row{{}}).As(xlsx.Strong))
	}
	return append(rows, slices.Concat(xlsx.Row{xlsx.Text("Total"), xlsx.Text("All rails")}, all.cells(xlsx.SumAbove(len(rails))), xlsx.Row{{}}).As(xlsx.Total))
}

func railName(rail recon.Rail) string { return cmp.Or(string(rail), "Rail not known") }

func agreement(rail report.RailDay) xlsx.Cell {
	switch {
	case rail.Statement == nil:
		return xlsx.Text("No statement").As(xlsx.Faint)
	case rail.DiffersFromStatement():
		return xlsx.Text("Differs").As(xlsx.Alarm)
	default:
		return xlsx.Text("Agrees")
	}
}

// againstStatement has the statement's figures in the same columns as ours above. It is empty if there are none.
func againstStatement(days []report.Day) xlsx.Block {
	var rows xlsx.Block
	next := firstRailRow
	for _, day := range days {
		for _, rail := range day.Rails {
			if rail.Statement != nil {
				rows = append(rows, append(xlsx.Row{xlsx.Date(day.Date), xlsx.Text(railName(rail.Rail))}, statementCells(rail, next)...).As(xlsx.Body))
			}
			next++
		}
	}
	if len(rows) == 0 {
		return nil
	}
	headers := append(xlsx.Row{xlsx.Text("Date"), xlsx.Text("Rail")}, pairHeaders("Statement\nsent", "Statement\nreceived", "Difference\nsent", "Difference\nreceived")...)
	return append(titled("The network's statement, and the difference: ours less the statement's", headers), rows...)
}

func statementCells(rail report.RailDay, ourRow int) xlsx.Row {
	stated := slices.Concat(pair(rail.Statement.Sent, nil), pair(rail.Statement.Received, nil))
	oursLessStated := func(at xlsx.Address) string {
		theirs := at.Left(len(stated))
		return xlsx.ToCents("%s-%s", theirs.OnRow(ourRow), theirs)
	}
	differences := slices.Concat(
		pair(rail.Sent.Minus(rail.Statement.Sent), oursLessStated), pair(rail.Received.Minus(rail.Statement.Received), oursLessStated))
	for i := range differences {
		if differences[i].Number != 0 {
			differences[i] = differences[i].As(xlsx.Alarm)
		}
	}
	return slices.Concat(stated, differences)
}

func titled(name string, headers xlsx.Row) xlsx.Block {
	return xlsx.Block{xlsx.Wide(xlsx.Text(name).As(xlsx.Subtitle), settlementColumns), headers.As(xlsx.Header)}
}

func pairHeaders(names ...string) (headers xlsx.Row) {
	for _, name := range names {
		headers = append(headers, xlsx.OverNumbers(name+"\ncount"), xlsx.OverNumbers(name+"\namount"))
	}
	return headers
}

// pair is a total's count and amount, from the formula if there is one.
func pair(t recon.Total, formula func(xlsx.Address) string) xlsx.Row {
	return xlsx.Row{xlsx.Count(t.Count).From(formula), xlsx.Money(t.Amount).From(formula)}
}

func legend() xlsx.Block {
	rows := xlsx.Block{xlsx.Wide(xlsx.Text("Terms").As(xlsx.Subtitle), settlementColumns)}
	add := func(term, meaning string) {
		rows = append(rows, append(xlsx.Wide(xlsx.Text(term), labelColumns), xlsx.Wide(xlsx.Text(meaning), settlementColumns-labelColumns)...).As(xlsx.Note))
	}
	add("Sent, received", "Accepted payments, unsigned, by the day on which the rail settled them.")
	add("Rejected, refunded", "Rejected or failed payments by their date, and their credits by post date. Neither is in the net position.")
	add("Net position, network net", "Received less sent.")
	add("Ledger net", "Credits less debits by post date, summed straight from the postings.")
	add("Outstanding", "An item's network net less its ledger net, fees aside. One whose difference changes is cleared at the old figure, and is new at the other.")
	add("Closed without money", "Differences that ended because two people explained them, or because they are from before the start date.")
	for _, cause := range causes {
		add(cause.name, cause.meaning)
	}
	add("Unexplained", "What is left of the difference. It must be 0.00.")
	return rows
}
