package exporters

import (
	"cmp"
	"fmt"
	"slices"

	"payrecon/exporters/internal/xlsx"
	"payrecon/recon"
	"payrecon/recon/report"
)

// figuresOfADay are the columns that each rail has in the day-by-day table.
const figuresOfADay = 4

// longestMonth is the most days that the Balance sheet is held to one page for.
const longestMonth = 31

// reconciliation lays the Balance sheet out, with the rails side by side.
type reconciliation struct {
	report.Report
	// closing has the last balance of each rail that has any.
	closing   []report.Balance
	columns   int
	sheetRows int
}

func reconciliationOf(r report.Report, sheetRows int) reconciliation {
	closing := r.ClosingBalances()
	return reconciliation{Report: r, closing: closing, columns: 1 + figuresOfADay*len(closing), sheetRows: sheetRows}
}

func (r reconciliation) layout(days int) xlsx.Layout {
	width := 22.0 - 4*float64(len(r.closing))
	return xlsx.Layout{Name: "Balance", Widths: slices.Repeat([]float64{width}, r.columns), Portrait: true, OnePage: days <= longestMonth}
}

// addBalance shows the balances as a bank reconciliation, if there are any.
func addBalance(b *xlsx.Workbook, src source) error {
	r := reconciliationOf(src.Report, b.SheetRows)
	if len(r.closing) == 0 {
		return nil
	}
	return xlsx.Page{
		Layout:  r.layout(len(r.Days)),
		Content: xlsx.Stack(heading(r.Report, "Balance reconciliation", r.columns), r.verdicts(), r.form(), r.breaks(), r.dayByDay(), r.linesToSign()),
	}.Write(b)
}

func (r reconciliation) wide(text string, look xlsx.Look) xlsx.Row {
	return xlsx.Wide(xlsx.Text(text).As(look), r.columns)
}

// verdicts say how each rail's balance stands, also that of a rail which has none.
func (r reconciliation) verdicts() (rows xlsx.Block) {
	for _, c := range r.Checks() {
		if c.Kind != report.OfBalance {
			continue
		}
		look := xlsx.CautionDetail
		if c.Differs() {
			look = xlsx.BadDetail
		} else if c.Passed() {
			look = xlsx.GoodDetail
		}
		c.Figures = "" // which follow
		rows = append(rows, r.wide(c.String(), look))
	}
	return rows
}

// form goes from the network's closing balance to the books'.
func (r reconciliation) form() xlsx.Block {
	var rows xlsx.Block
	add := func(label string, look xlsx.Look, figures func(report.Balance) xlsx.Row) {
		row := xlsx.Wide(xlsx.Text(label), r.columns-2*len(r.closing))
		for _, b := range r.closing {
			row = append(row, figures(b)...)
		}
		rows = append(rows, row.As(look))
	}
	firstLessSecond := func(first, second int) func(xlsx.Address) string {
		return func(at xlsx.Address) string { return xlsx.ToCents("%s-%s", at.Up(first), at.Up(second)) }
	}
	add("Settlement account, at close of day", xlsx.Header, func(b report.Balance) xlsx.Row {
		return xlsx.Row{xlsx.OverNumbers(string(b.Rail) + "\nitems"), xlsx.OverNumbers(string(b.Rail) + "\n" + b.Date.String())}
	})
	add("Balance per network", xlsx.Strong, func(b report.Balance) xlsx.Row { return xlsx.Row{{}, xlsx.Money(b.Network)} })
	kinds := slices.DeleteFunc(recon.ReconcilingKinds(), func(kind recon.ReconcilingKind) bool {
		return !slices.ContainsFunc(r.closing, func(b report.Balance) bool { return b.Group(kind).Count > 0 })
	})
	add("Less reconciling items:", xlsx.Body, func(report.Balance) xlsx.Row { return make(xlsx.Row, 2) })
	for _, kind := range kinds {
		add("      "+kind.Label(), xlsx.Body, func(b report.Balance) xlsx.Row {
			return xlsx.Row{xlsx.Count(b.Group(kind).Count), xlsx.Money(b.Group(kind).Amount).From(r.sumOfItems(b.Rail, kind))}
		})
	}
	add("Total reconciling items", xlsx.Strong, func(b report.Balance) xlsx.Row {
		all := recon.Total{Amount: b.Reconciling}
		for _, group := range b.Groups {
			all.Count += group.Count
		}
		if len(kinds) == 0 {
			return pair(all, nil)
		}
		return pair(all, xlsx.SumAbove(len(kinds)))
	})
	add("Adjusted network balance", xlsx.Total, func(b report.Balance) xlsx.Row {
		return xlsx.Row{{}, xlsx.Money(b.Adjusted()).From(firstLessSecond(len(kinds)+3, 1))}
	})
	add("Balance per books", xlsx.Strong, func(b report.Balance) xlsx.Row { return xlsx.Row{{}, xlsx.Money(b.Books)} })
	add("Difference", xlsx.Total, func(b report.Balance) xlsx.Row {
		return xlsx.Row{{}, nonzeroAlarms(xlsx.Money(b.Difference).From(firstLessSecond(2, 1)))}
	})
	if len(kinds) > 0 {
		rows = append(rows, r.wide("An item is positive where it leaves the network's balance above the books'. The sheet "+balanceItemList.Name+" lists each.", xlsx.Note))
	}
	if apart := len(itemsWithNoRail(r.closing)); apart > 0 {
		rows = append(rows, r.wide("Not counted above: "+recon.Quantity(apart, "item")+" that may be either rail's. See the sheet "+noRailList.Name+".", xlsx.Caution))
	}
	return rows
}

// sumOfItems is nil if there are none.
func (r reconciliation) sumOfItems(rail recon.Rail, kind recon.ReconcilingKind) func(xlsx.Address) string {
	items := closingItems(r.closing)
	of := func(it balanceItem) bool { return it.rail == rail && it.Kind == kind }
	first := slices.IndexFunc(items, of)
	if first < 0 {
		return nil
	}
	return balanceItemList.Sum(itemAmount, first, len(slices.DeleteFunc(items, func(it balanceItem) bool { return !of(it) })), r.sheetRows)
}

// breaks names the largest of the items that are no matter of timing, since a signer answers for them.
func (r reconciliation) breaks() xlsx.Block {
	const few = 4
	items := slices.DeleteFunc(closingItems(r.closing), func(it balanceItem) bool { return it.Type == "" })
	if len(items) == 0 {
		return nil
	}
	slices.SortStableFunc(items, func(a, b balanceItem) int { return cmp.Compare(b.Amount.Abs(), a.Amount.Abs()) })
	title := "Exceptions among the reconciling items"
	if len(items) > few {
		title, items = fmt.Sprintf("%s: the %d largest of %s", title, few, recon.Number(len(items))), items[:few]
	}
	row := func(since, what, amount xlsx.Cell) xlsx.Row {
		return slices.Concat(xlsx.Row{since}, xlsx.Wide(what, r.columns-2), xlsx.Row{amount})
	}
	rows := xlsx.Block{row(xlsx.Text("Since"), xlsx.Text(title), xlsx.OverNumbers("Amount")).As(xlsx.Header)}
	for _, it := range items {
		rows = append(rows, row(xlsx.Date(it.Date), xlsx.Textf("%s, %s: %s", it.rail, it.ID, it.What), xlsx.Money(it.Amount)).As(xlsx.Body))
	}
	return rows
}

// dayByDay has each day that has a balance, or should have.
func (r reconciliation) dayByDay() xlsx.Block {
	type railDay struct {
		recon.Rail
		recon.Date
	}
	cells := map[railDay]xlsx.Row{}
	for _, gap := range r.BalanceGaps {
		for _, day := range gap.Days {
			cells[railDay{gap.Rail, day}] = xlsx.Wide(xlsx.Text("Not checked: "+gap.Why()).As(xlsx.Caution), figuresOfADay)
		}
	}
	difference := func(at xlsx.Address) string { return xlsx.ToCents("%s-%s-%s", at.Left(3), at.Left(2), at.Left(1)) }
	for _, b := range r.Balances {
		cells[railDay{b.Rail, b.Date}] = xlsx.Row{xlsx.Money(b.Network), xlsx.Money(b.Reconciling), xlsx.Money(b.Books), nonzeroAlarms(xlsx.Money(b.Difference).From(difference))}
	}
	header := xlsx.Row{xlsx.Text("Day by day")}
	for _, b := range r.closing {
		header = append(header, xlsx.OverNumbers(string(b.Rail)+" per network"), xlsx.OverNumbers("Less items"), xlsx.OverNumbers("Per books"), xlsx.OverNumbers("Difference"))
	}
	rows := xlsx.Block{header.As(xlsx.Header)}
	for day := range r.Range.Days() {
		row, due := xlsx.Row{xlsx.Date(day)}, false
		for _, b := range r.closing {
			figures, found := cells[railDay{b.Rail, day}]
			if due = due || found; !found {
				figures = make(xlsx.Row, figuresOfADay)
			}
			row = append(row, figures...)
		}
		if due {
			rows = append(rows, row.As(xlsx.Body))
		}
	}
	return rows
}

// linesToSign are left off a report that nobody may sign.
func (r reconciliation) linesToSign() xlsx.Block {
	switch standing := r.Standing(report.SignOff{}); {
	case r.Preview:
		return xlsx.Block{r.wide(previewAdvice, xlsx.CautionDetail)}
	case standing.Unsound():
		return xlsx.Block{r.wide(standing.Advice()+" See the Summary.", xlsx.BadDetail)}
	}
	half := r.columns / 2
	halves := func(left, right string, look xlsx.Look) xlsx.Row {
		return slices.Concat(xlsx.Wide(xlsx.Text(left).As(look), half), xlsx.Row{{}}, xlsx.Wide(xlsx.Text(right).As(look), half))
	}
	return xlsx.Block{halves(" ", " ", xlsx.SignHere), halves("Prepared by, and date", "Reviewed by, and date", xlsx.Note)}
}
