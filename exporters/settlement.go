package exporters

import (
	"slices"
	"time"

	"payrecon/recon"
)

// cause is one reason why the network and the ledger may differ.
type cause struct {
	name, meaning string
	of            func(recon.Bridge) recon.Cents
}

var causes = []cause{
	{"Fees", "A fee is posted to the customer, but does not cross the network.",
		func(b recon.Bridge) recon.Cents { return b.Fees }},
	{"Timing", "The network and the ledger have the payment on different days.",
		func(b recon.Bridge) recon.Cents { return b.Timing }},
	{"Exceptions", "The differences of items that are exceptions.",
		func(b recon.Bridge) recon.Cents { return b.Exceptions }},
	{"Explained", "The differences of exceptions that two people have closed.",
		func(b recon.Bridge) recon.Cents { return b.Explained }},
}

// A row of the proof has labels, then the two nets and their difference, the causes, and the rest.
const proofLabels, proofNets = 3, 3

var settlementColumns = proofLabels + proofNets + len(causes) + 1

// settlementPage shows the proof for each day and for the range. The bridge's lines are on items.
func settlementPage(r recon.Report, sheetRows int) page {
	top := heading(r, "Settlement proof", settlementColumns)
	return page{
		layout: layout{
			name: "Settlement", widths: slices.Repeat([]float64{14}, settlementColumns),
		},
		content: stack(top, dailyProof(r), tieOut(r, sheetRows), legend()),
	}
}

func dailyProof(r recon.Report) block {
	headers := row{
		text("Date"), text("Day"), text("Ledger"),
		overNumbers("Network net"), overNumbers("Ledger net"), overNumbers("Difference"),
	}
	for _, cause := range causes {
		headers = append(headers, overNumbers(cause.name))
	}
	rows := block{append(headers, overNumbers("Unexplained")).as(filterHeader)}
	for _, day := range r.Days {
		labels := row{date(day.Date), text(day.Date.Start(time.UTC).Weekday().String()), coverage(day)}
		rows = append(rows, append(labels, proofCells(day.Proof, nil)...).as(body))
	}
	// The gap keeps the total out of the filter, where a sort would mix it with the days.
	sumOfDays := func(at address) string { return toCents("SUM(%s)", at.up(len(r.Days)+1).to(at.up(2))) }
	return append(rows, nil, append(wide(text("Whole range"), proofLabels), proofCells(r.Proof, sumOfDays)...).as(total))
}

// proofCells lays a proof out across a row. Its given figures come from the formula, if there is one.
func proofCells(p recon.Proof, given func(address) string) row {
	difference := func(at address) string { return toCents("%s-%s", at.left(2), at.left(1)) }
	cells := row{money(p.NetworkNet).from(given), money(p.LedgerNet).from(given), money(p.NetworkNet - p.LedgerNet).from(difference)}
	for _, cause := range causes {
		cells = append(cells, money(cause.of(p.Bridge)).from(given))
	}
	return append(cells, unexplained(p).from(func(at address) string {
		return toCents("%s-SUM(%s)", at.left(len(causes)+1), at.left(len(causes)).to(at.left(1)))
	}))
}

func unexplained(p recon.Proof) cell {
	if p.Unexplained != 0 {
		return money(p.Unexplained).as(alarm)
	}
	return money(0)
}

func coverage(day recon.Day) cell {
	switch {
	case day.LedgerCovered:
		return text("Loaded")
	case day.BusinessDay:
		return text("Missing").as(alarm)
	default:
		return text("Bank closed").as(faint)
	}
}

// tieOut adds the listed items up again, so that the range's figures can be traced to them.
func tieOut(r recon.Report, sheetRows int) block {
	cells := wide(textf("Sum of the lines on the %s sheet", bridgeList.name), proofLabels+proofNets)
	for _, cause := range causes {
		cells = append(cells, money(cause.of(r.Proof.Bridge)).from(bridgeList.sum(cause.name, r.Lines[bridgeList.section], sheetRows)))
	}
	return block{append(cells, cell{}).as(faint)}
}

func legend() block {
	var rows block
	add := func(term, meaning string) {
		rows = append(rows, append(row{text(term)}, wide(text(meaning), settlementColumns-1)...).as(note))
	}
	add("Network net", "Inbound less outbound accepted payments, by the day on which the rail settled them.")
	add("Ledger net", "Credits less debits by post date, summed straight from the postings.")
	for _, cause := range causes {
		add(cause.name, cause.meaning)
	}
	add("Unexplained", "What is left of the difference. It must be 0.00.")
	return rows
}
