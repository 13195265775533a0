package exporters

import (
	"fmt"

	"payrecon/recon"
)

const reportTitle = "Instant payments reconciliation"

// The Summary is three tables wide, with a gutter between them.
const (
	middleColumn   = 5
	rightColumn    = 9
	summaryColumns = 10
)

const chartRows = 8

// summaryPage answers "can I sign this?" on one screen.
func summaryPage(r recon.Report, restated recon.Cents) page {
	top := stack(heading(r, reportTitle, summaryColumns), likelyCause(r.LikelyCause), verdict(r), inputProblems(r.Inputs.Problems), checks(r, restated))
	p := page{layout: layout{name: "Summary", widths: []float64{27, 8, 15, 2, 24, 8, 15, 2, 26, 15}, onePage: true}}
	middle := stack(movement(r.Summary), ageing(r))
	if r.Summary.OpenExceptions > 0 && len(r.Ages) > 0 {
		last := len(top) + 1 + len(middle)
		bands := func(column int) [2]address { return [2]address{{column, last - len(r.Ages)}, {column, last - 1}} }
		p.chart = &chart{
			title: "Dollars at risk, by age in business days", labels: bands(middleColumn), values: bands(middleColumn + 2),
			corner: address{middleColumn, last + 1}, columns: 3, rows: chartRows,
		}
		middle = append(middle, make(block, p.chart.rows)...)
	}
	right := stack(itemCounts(r.Summary.Counts), proofSummary(r.Proof))
	p.content = stack(top, beside(beside(exceptionsByType(r), middle, middleColumn-1), right, rightColumn-1))
	return p
}

func heading(r recon.Report, name string, columns int) block {
	return block{
		wide(textf("%s, %s", name, r.Range).as(title), columns),
		wide(textf("Routing number %s (%s)  ·  Version %d  ·  Issued %s  ·  US dollars, with money out negative",
			r.Institution.RoutingNumber, r.Institution.Environment, r.Version,
			r.IssuedAt.Format("2006-01-02 15:04 UTC-07:00")).as(note), columns),
	}
}

func exceptionsByType(r recon.Report) block {
	rows := block{row{text("Open exceptions"), overNumbers("Count"), overNumbers("Amount")}.as(header)}
	if len(r.ByType) == 0 {
		return append(rows, row{text("None"), count(0), money(0)}.as(faint))
	}
	for _, open := range r.ByType {
		rows = append(rows, row{text(open.Type.Title()), count(open.Count), money(open.Amount)}.as(body))
	}
	sum := sumAbove(len(r.ByType))
	rows = append(rows, row{text("Total open"), count(r.Summary.OpenExceptions).from(sum), money(r.Summary.OpenAmount).from(sum)}.as(total))
	if carried := r.Summary.OpenExceptions - r.Summary.Exceptions; carried > 0 {
		rows = append(rows, row{text("Of these, carried forward"), count(carried)}.as(note))
	}
	return rows
}

func movement(s recon.Summary) block {
	since := fmt.Sprint("Since version ", s.Since)
	if s.Since == 0 {
		since = "No earlier report"
	}
	counted := func(label string, n int) row { return row{text(label), count(n), {}}.as(body) }
	return block{
		row{text(since), overNumbers("Count"), {}}.as(header),
		counted("New exceptions", s.NewExceptions), counted("Older, still open", s.OlderExceptions), counted("Cleared", s.Cleared),
	}
}

func ageing(r recon.Report) block {
	rows := block{row{text("Age in business days"), overNumbers("Count"), overNumbers("At risk")}.as(header)}
	for _, band := range r.Ages {
		rows = append(rows, row{capitalized(band.Label), count(band.Count), money(band.AtRisk)}.as(body))
	}
	sum := sumAbove(len(r.Ages))
	return append(rows, row{text("Money at risk"), count(r.Summary.OpenExceptions).from(sum), money(r.Summary.AtRisk).from(sum)}.as(total))
}

func itemCounts(c recon.Counts) block {
	return block{
		row{text("Items dated in this range"), overNumbers("Count")}.as(header),
		row{text("Matched"), count(c.Matched)}.as(body),
		row{text("Waiting"), count(c.Waiting)}.as(body),
		row{text("Exceptions"), count(c.Exceptions)}.as(body),
		row{text("Explained"), count(c.Explained)}.as(body),
		row{text("Total items"), count(c.Items).from(sumAbove(4))}.as(total),
	}
}

func proofSummary(p recon.Proof) block {
	rows, amounts := block{row{text("Proof"), overNumbers("Amount")}.as(header)}, proofCells(p, nil, address.up)
	for i, name := range proofNames() {
		look := body
		if i == proofNets-1 || i == len(amounts)-1 {
			look = total
		}
		rows = append(rows, row{text(name), amounts[i]}.as(look))
	}
	return rows
}
