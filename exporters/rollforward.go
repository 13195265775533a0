package exporters

import (
	"slices"
	"time"

	"payrecon/exporters/internal/xlsx"
	"payrecon/recon"
	"payrecon/recon/report"
)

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
		late[1] = late[1].From(priorPeriodList.sum(changeInOpening, lines, sheetRows))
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
