package exporters

import (
	"payrecon/exporters/internal/xlsx"
	"payrecon/recon"
	"payrecon/recon/report"
)

// cause is one reason why the network and the ledger may differ.
type cause struct {
	name, meaning string
	of            func(recon.Bridge) recon.Cents
}

var causes = []cause{
	{"Fees", "A fee is posted, but not settled by the network.",
		func(b recon.Bridge) recon.Cents { return b.Fees }},
	{"Timing", "Network and ledger have it on different days.",
		func(b recon.Bridge) recon.Cents { return b.Timing }},
	{"Exceptions", "The differences of items that are exceptions.",
		func(b recon.Bridge) recon.Cents { return b.Exceptions }},
	{"Explained", "The differences of exceptions that two people have closed.",
		func(b recon.Bridge) recon.Cents { return b.Explained }},
}

// dailyProof bridges the network's net to the ledger's.
func dailyProof(r report.Report, sheetRows int) xlsx.Block {
	headers := xlsx.Row{xlsx.Text("Date"), xlsx.Text("Ledger")}
	for _, name := range proofNames() {
		headers = append(headers, xlsx.OverNumbers(name))
	}
	rows := titled("Arithmetic check: from the events' net to the ledger's. It shows that no item was lost, not that the books are right.", headers)
	next := firstRailRow
	for _, day := range r.Days {
		cells := proofCells(day.Proof, nil, xlsx.Address.Left)
		if len(day.Rails) > 0 {
			nets := xlsx.At(netColumn, next).To(xlsx.At(netColumn, next+len(day.Rails)-1))
			cells[0], next = cells[0].From(xlsx.Fixed(xlsx.ToCents("SUM(%s)", nets))), next+len(day.Rails)
		}
		rows = append(rows, append(xlsx.Row{xlsx.Date(day.Date), coverage(day)}, cells...).As(xlsx.Body))
	}
	whole := append(xlsx.Wide(xlsx.Text("Whole range"), labelColumns), proofCells(r.Proof, xlsx.SumAbove(len(r.Days)), xlsx.Address.Left)...)
	return append(rows, whole.As(xlsx.Total), tieOut(r, sheetRows))
}

// proofNets counts the figures before the causes: the network's net, the ledger's, and their difference.
const proofNets = 3

func proofNames() []string {
	names := []string{"Network net", "Ledger net", "Difference"}
	for _, cause := range causes {
		names = append(names, cause.name)
	}
	return append(names, "Unexplained")
}

// proofCells are the figures under proofNames, where back steps to an earlier one. Those that are
// given come from the formula, if there is one.
func proofCells(p report.Proof, given func(xlsx.Address) string, back func(xlsx.Address, int) xlsx.Address) xlsx.Row {
	difference := func(at xlsx.Address) string { return xlsx.ToCents("%s-%s", back(at, 2), back(at, 1)) }
	cells := xlsx.Row{xlsx.Money(p.NetworkNet).From(given), xlsx.Money(p.LedgerNet).From(given), xlsx.Money(p.NetworkNet - p.LedgerNet).From(difference)}
	for _, cause := range causes {
		cells = append(cells, xlsx.Money(cause.of(p.Bridge)).From(given))
	}
	unexplained := xlsx.Money(p.Unexplained).From(func(at xlsx.Address) string {
		return xlsx.ToCents("%s-SUM(%s)", back(at, len(causes)+1), back(at, len(causes)).To(back(at, 1)))
	})
	if p.Unexplained != 0 {
		unexplained = unexplained.As(xlsx.Alarm)
	}
	return append(cells, unexplained)
}

func coverage(day report.Day) xlsx.Cell {
	switch {
	case day.LedgerCovered:
		return xlsx.Text("Loaded")
	case day.BusinessDay:
		return xlsx.Text("Missing").As(xlsx.Alarm)
	default:
		return xlsx.Text("Bank closed").As(xlsx.Faint)
	}
}

// tieOut adds the listed items up again, so that the range's figures can be traced to them.
func tieOut(r report.Report, sheetRows int) xlsx.Row {
	cells := xlsx.Wide(xlsx.Textf("Sum of the lines on the %s sheet", bridgeList.Name), labelColumns+proofNets)
	for _, cause := range causes {
		cells = append(cells, xlsx.Money(cause.of(r.Proof.Bridge)).From(bridgeList.Sum(cause.name, 0, r.Lines[bridgeList.section], sheetRows)))
	}
	return append(cells, xlsx.Cell{}).As(xlsx.Faint)
}
