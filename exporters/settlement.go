package exporters

import (
	"cmp"
	"slices"
	"time"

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

// settlementPage follows each day's money. restated is what late facts add to the opening.
func settlementPage(r report.Report, restated recon.Cents, sheetRows int) xlsx.Page {
	return xlsx.Page{
		Layout: xlsx.Layout{Name: "Settlement", Widths: append([]float64{12, 13}, slices.Repeat([]float64{9}, settlementColumns-labelColumns)...)},
		Content: xlsx.Stack(
			heading(r, "Settlement", settlementColumns), byRail(r.Days), againstRecord(r.Days), tiesByRule(r.Days),
			rollForward(r, restated, sheetRows), dailyProof(r, sheetRows), monthlyFees(r.Fees), legend()),
	}
}

func byRail(days []report.Day) xlsx.Block {
	rows := titled("Payments by day and rail", slices.Concat(
		xlsx.Row{xlsx.Text("Date"), xlsx.Text("Rail")}, pairHeaders(flows[:]...), xlsx.Row{xlsx.OverNumbers("Net position"), xlsx.Text("Network's record")}))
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
	add("The network's record", "Its figures are as it states them. FedNow's hold the day's funding, which is taken out before they are set against ours.")
	add("Tied by amount", "No id tied the entry, so it was paired with a payment of the same day, rail, direction and amount.")
	add("Ledger net", "Credits less debits by post date, summed straight from the postings.")
	add("Outstanding", "An item's network net less its ledger net, fees aside. One whose difference changes is cleared at the old figure, and is new at the other.")
	add("Closed without money", "Differences that ended because two people explained them, or because they are from before the start date.")
	for _, cause := range causes {
		add(cause.name, cause.meaning)
	}
	add("Unexplained", "What is left of the difference. Anything but 0.00 is a defect in payrecon.")
	return rows
}

// restatedOpening adds up what the listed late facts do to the range's opening.
func restatedOpening(src source) (sum recon.Cents, err error) {
	if src.Lines[report.SectionPriorPeriod] == 0 {
		return 0, nil
	}
	opening := ofRestatement(func(r *recon.Restatement) recon.Cents { return r.Opening })
	err = src.section(report.SectionPriorPeriod)(func(line *recon.Line) error {
		sum += opening(line)
		return nil
	})
	return sum, err
}

func openingOf(r report.Report) recon.Total {
	if len(r.Days) == 0 {
		return recon.Total{}
	}
	return r.Days[0].Outstanding.Opening
}

// otherChange is what separates the prior report's closing from this one's opening, beyond late
// facts. A changed setting can do that.
func otherChange(r report.Report, restated recon.Cents) recon.Cents {
	return openingOf(r).Amount - r.Prior.Closing.Amount - restated
}

// rollForward follows the outstanding items from the prior report's closing to this one's.
func rollForward(r report.Report, restated recon.Cents, sheetRows int) xlsx.Block {
	rows := titled("Outstanding items: opening + new - cleared = closing", slices.Concat(
		xlsx.Row{xlsx.Text("Date"), xlsx.Text("Day")}, pairHeaders("Opening", "New", "Cleared", "Closing"), xlsx.Row{xlsx.OverNumbers("Closed without money")}))
	var opening func(xlsx.Address) string
	if r.Prior != nil {
		brought := broughtForward(r, restated, sheetRows)
		rows, opening = append(rows, brought...), xlsx.SumAbove(len(brought))
	}
	whole := report.RollForward{Opening: openingOf(r)}
	for _, day := range r.Days {
		roll := day.Outstanding
		labels := xlsx.Row{xlsx.Date(day.Date), xlsx.Text(day.Date.Start(time.UTC).Weekday().String())}
		rows = append(rows, append(labels, rollCells(roll, opening, nil)...).As(xlsx.Body))
		opening = func(at xlsx.Address) string { return at.Up(1).Left(-openingToClosing).String() }
		whole.New, whole.Cleared = whole.New.Plus(roll.New), whole.Cleared.Plus(roll.Cleared)
		whole.Closing, whole.Closed = roll.Closing, whole.Closed+roll.Closed
	}
	firstOpening := func(at xlsx.Address) string { return at.Up(len(r.Days)).String() }
	return append(rows, append(xlsx.Wide(xlsx.Text("Whole range"), labelColumns), rollCells(whole, firstOpening, xlsx.SumAbove(len(r.Days)))...).As(xlsx.Total))
}

// openingToClosing is how many columns apart they are.
const openingToClosing = 6

// rollCells takes the opening, and the other given figures, from these formulas if there are any.
func rollCells(roll report.RollForward, opening, given func(xlsx.Address) string) xlsx.Row {
	closing := func(at xlsx.Address) string {
		return xlsx.ToCents("%s+%s-%s", at.Left(openingToClosing), at.Left(4), at.Left(2))
	}
	return slices.Concat(
		pair(roll.Opening, opening), pair(roll.New, given), pair(roll.Cleared, given), pair(roll.Closing, closing),
		xlsx.Row{xlsx.Money(roll.Closed).From(given)})
}

// broughtForward are the rows that add up to the first day's opening.
func broughtForward(r report.Report, restated recon.Cents, sheetRows int) xlsx.Block {
	late := pair(recon.Total{Count: openingOf(r).Count - r.Prior.Closing.Count, Amount: restated}, nil)
	if lines := r.Lines[report.SectionPriorPeriod]; lines > 0 {
		late[1] = late[1].From(priorPeriodList.Sum(changeInOpening, 0, lines, sheetRows))
	}
	rows := xlsx.Block{
		append(xlsx.Wide(xlsx.Textf("Closing of version %d", r.Prior.Version), labelColumns), pair(r.Prior.Closing, nil)...).As(xlsx.Body),
		append(xlsx.Wide(xlsx.Text("Prior-period changes"), labelColumns), late...).As(xlsx.Body),
	}
	if other := otherChange(r, restated); other != 0 {
		rows = append(rows, append(xlsx.Wide(xlsx.Text("Not from late facts"), labelColumns), xlsx.Cell{}, xlsx.Money(other)).As(xlsx.Caution))
	}
	return rows
}
