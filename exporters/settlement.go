package exporters

import (
	"cmp"
	"slices"

	"payrecon/recon"
)

// Each of the Settlement sheet's tables has two columns of labels, and then its figures.
const (
	labelColumns = 2
	// The rails' table has a count and an amount for each of its flows, then these two.
	netColumn         = labelColumns + 2*len(flows) + 1
	settlementColumns = netColumn + 1
	// firstRailRow is under the heading, a gap, the table's title and its header.
	firstRailRow = headingRows + 4
)

// flows are what is counted and summed for each day and rail. A statement gives the first two.
var flows = [...]string{"Sent", "Received", "Rejected", "Refunded", "Fees"}

type flowTotals [len(flows)]recon.Total

func flowsOf(r recon.RailDay) flowTotals {
	return flowTotals{r.Sent, r.Received, r.Rejected, r.Refunded, r.Fees}
}

func (f *flowTotals) add(other flowTotals) {
	for i := range f {
		f[i].Merge(other[i])
	}
}

// cells ends in the net position. The other figures come from the formula, if there is one.
func (f *flowTotals) cells(given func(address) string) row {
	var cells row
	for _, flow := range f {
		cells = append(cells, pair(flow, given)...)
	}
	const sent, received = labelColumns + 2, labelColumns + 4
	return append(cells, money(f[1].Amount-f[0].Amount).from(func(at address) string {
		return toCents("%s-%s", address{received, at.row}, address{sent, at.row})
	}))
}

// settlementPage proves each day's money. restated is what late facts add to the opening.
func settlementPage(r recon.Report, restated recon.Cents, sheetRows int) page {
	return page{
		layout: layout{name: "Settlement", widths: append([]float64{12, 13}, slices.Repeat([]float64{9}, settlementColumns-labelColumns)...)},
		content: stack(
			heading(r, "Settlement", settlementColumns), byRail(r.Days), againstStatement(r.Days),
			rollForward(r, restated, sheetRows), dailyProof(r, sheetRows), legend()),
	}
}

func byRail(days []recon.Day) block {
	rows := titled("Payments by day and rail", slices.Concat(
		row{text("Date"), text("Rail")}, pairHeaders(flows[:]...), row{overNumbers("Net position"), text("Statement")}))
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
			labels := row{date(day.Date), text(railName(rail.Rail))}
			rows, last = append(rows, slices.Concat(labels, figures.cells(nil), row{agreement(rail)}).as(body)), last+1
		}
	}
	daily := func(at address) string { return at.onRow(firstRailRow).to(at.onRow(last)) }
	ofRail := func(at address) string {
		name := address{labelColumns, at.row}
		return toCents("SUMIF(%s,%s,%s)", daily(name), name, daily(at))
	}
	for _, rail := range rails {
		rows = append(rows, slices.Concat(row{text("Total"), text(railName(rail))}, totals[rail].cells(ofRail), row{{}}).as(strong))
	}
	return append(rows, slices.Concat(row{text("Total"), text("All rails")}, all.cells(sumAbove(len(rails))), row{{}}).as(total))
}

func railName(rail recon.Rail) string { return cmp.Or(string(rail), "Rail not known") }

func agreement(rail recon.RailDay) cell {
	switch {
	case rail.Statement == nil:
		return text("No statement").as(faint)
	case rail.DiffersFromStatement():
		return text("Differs").as(alarm)
	default:
		return text("Agrees")
	}
}

// againstStatement has the statement's figures in the same columns as ours above. It is empty if there are none.
func againstStatement(days []recon.Day) block {
	var rows block
	next := firstRailRow
	for _, day := range days {
		for _, rail := range day.Rails {
			if rail.Statement != nil {
				rows = append(rows, append(row{date(day.Date), text(railName(rail.Rail))}, statementCells(rail, next)...).as(body))
			}
			next++
		}
	}
	if len(rows) == 0 {
		return nil
	}
	headers := append(row{text("Date"), text("Rail")}, pairHeaders("Statement\nsent", "Statement\nreceived", "Difference\nsent", "Difference\nreceived")...)
	return append(titled("The network's statement, and the difference: ours less the statement's", headers), rows...)
}

func statementCells(rail recon.RailDay, ourRow int) row {
	stated := slices.Concat(pair(rail.Statement.Sent, nil), pair(rail.Statement.Received, nil))
	oursLessStated := func(at address) string {
		theirs := at.left(len(stated))
		return toCents("%s-%s", theirs.onRow(ourRow), theirs)
	}
	differences := slices.Concat(
		pair(rail.Sent.Minus(rail.Statement.Sent), oursLessStated), pair(rail.Received.Minus(rail.Statement.Received), oursLessStated))
	for i := range differences {
		if differences[i].number != 0 {
			differences[i] = differences[i].as(alarm)
		}
	}
	return slices.Concat(stated, differences)
}

func titled(name string, headers row) block {
	return block{wide(text(name).as(subtitle), settlementColumns), headers.as(header)}
}

func pairHeaders(names ...string) (headers row) {
	for _, name := range names {
		headers = append(headers, overNumbers(name+"\ncount"), overNumbers(name+"\namount"))
	}
	return headers
}

// pair is a total's count and amount, from the formula if there is one.
func pair(t recon.Total, formula func(address) string) row {
	return row{count(t.Count).from(formula), money(t.Amount).from(formula)}
}

func legend() block {
	rows := block{wide(text("Terms").as(subtitle), settlementColumns)}
	add := func(term, meaning string) {
		rows = append(rows, append(wide(text(term), labelColumns), wide(text(meaning), settlementColumns-labelColumns)...).as(note))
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
