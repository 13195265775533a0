package exporters

import (
	"slices"
	"time"

	"payrecon/recon"
)

// restatedOpening adds up what the listed late facts do to the range's opening.
func restatedOpening(src source) (sum recon.Cents, err error) {
	if src.Lines[recon.SectionPriorPeriod] == 0 {
		return 0, nil
	}
	opening := ofRestatement(func(r *recon.Restatement) recon.Cents { return r.Opening })
	err = src.section(recon.SectionPriorPeriod)(func(line *recon.Line) error {
		sum += opening(line)
		return nil
	})
	return sum, err
}

func openingOf(r recon.Report) recon.Total {
	if len(r.Days) == 0 {
		return recon.Total{}
	}
	return r.Days[0].Outstanding.Opening
}

// otherChange is what separates the prior report's closing from this one's opening, beyond late
// facts. A changed setting can do that.
func otherChange(r recon.Report, restated recon.Cents) recon.Cents {
	return openingOf(r).Amount - r.Prior.Closing.Amount - restated
}

// rollForward follows the outstanding items from the prior report's closing to this one's.
func rollForward(r recon.Report, restated recon.Cents, sheetRows int) block {
	rows := titled("Outstanding items: opening + new - cleared = closing", slices.Concat(
		row{text("Date"), text("Day")}, pairHeaders("Opening", "New", "Cleared", "Closing"), row{overNumbers("Closed without money")}))
	var opening func(address) string
	if r.Prior != nil {
		brought := broughtForward(r, restated, sheetRows)
		rows, opening = append(rows, brought...), sumAbove(len(brought))
	}
	whole := recon.RollForward{Opening: openingOf(r)}
	for _, day := range r.Days {
		roll := day.Outstanding
		labels := row{date(day.Date), text(day.Date.Start(time.UTC).Weekday().String())}
		rows = append(rows, append(labels, rollCells(roll, opening, nil)...).as(body))
		opening = func(at address) string { return at.up(1).left(-openingToClosing).String() }
		whole.New, whole.Cleared = whole.New.Plus(roll.New), whole.Cleared.Plus(roll.Cleared)
		whole.Closing, whole.Closed = roll.Closing, whole.Closed+roll.Closed
	}
	firstOpening := func(at address) string { return at.up(len(r.Days)).String() }
	return append(rows, append(wide(text("Whole range"), labelColumns), rollCells(whole, firstOpening, sumAbove(len(r.Days)))...).as(total))
}

// openingToClosing is how many columns apart they are.
const openingToClosing = 6

// rollCells takes the opening, and the other given figures, from these formulas if there are any.
func rollCells(roll recon.RollForward, opening, given func(address) string) row {
	closing := func(at address) string { return toCents("%s+%s-%s", at.left(openingToClosing), at.left(4), at.left(2)) }
	return slices.Concat(
		pair(roll.Opening, opening), pair(roll.New, given), pair(roll.Cleared, given), pair(roll.Closing, closing),
		row{money(roll.Closed).from(given)})
}

// broughtForward are the rows that add up to the first day's opening.
func broughtForward(r recon.Report, restated recon.Cents, sheetRows int) block {
	late := pair(recon.Total{Count: openingOf(r).Count - r.Prior.Closing.Count, Amount: restated}, nil)
	if lines := r.Lines[recon.SectionPriorPeriod]; lines > 0 {
		late[1] = late[1].from(priorPeriodList.sum(changeInOpening, lines, sheetRows))
	}
	rows := block{
		append(wide(textf("Closing of version %d", r.Prior.Version), labelColumns), pair(r.Prior.Closing, nil)...).as(body),
		append(wide(text("Prior-period changes"), labelColumns), late...).as(body),
	}
	if other := otherChange(r, restated); other != 0 {
		rows = append(rows, append(wide(text("Not from late facts"), labelColumns), cell{}, money(other)).as(caution))
	}
	return rows
}
