package exporters

import "payrecon/recon"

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
func dailyProof(r recon.Report, sheetRows int) block {
	headers := row{text("Date"), text("Ledger")}
	for _, name := range proofNames() {
		headers = append(headers, overNumbers(name))
	}
	rows := titled("Bridge from the network's net to the ledger's", headers)
	next := firstRailRow
	for _, day := range r.Days {
		cells := proofCells(day.Proof, nil, address.left)
		if len(day.Rails) > 0 {
			nets := address{netColumn, next}.to(address{netColumn, next + len(day.Rails) - 1})
			cells[0], next = cells[0].from(fixed(toCents("SUM(%s)", nets))), next+len(day.Rails)
		}
		rows = append(rows, append(row{date(day.Date), coverage(day)}, cells...).as(body))
	}
	whole := append(wide(text("Whole range"), labelColumns), proofCells(r.Proof, sumAbove(len(r.Days)), address.left)...)
	return append(rows, whole.as(total), tieOut(r, sheetRows))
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
func proofCells(p recon.Proof, given func(address) string, back func(address, int) address) row {
	difference := func(at address) string { return toCents("%s-%s", back(at, 2), back(at, 1)) }
	cells := row{money(p.NetworkNet).from(given), money(p.LedgerNet).from(given), money(p.NetworkNet - p.LedgerNet).from(difference)}
	for _, cause := range causes {
		cells = append(cells, money(cause.of(p.Bridge)).from(given))
	}
	unexplained := money(p.Unexplained).from(func(at address) string {
		return toCents("%s-SUM(%s)", back(at, len(causes)+1), back(at, len(causes)).to(back(at, 1)))
	})
	if p.Unexplained != 0 {
		unexplained = unexplained.as(alarm)
	}
	return append(cells, unexplained)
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
func tieOut(r recon.Report, sheetRows int) row {
	cells := wide(textf("Sum of the lines on the %s sheet", bridgeList.name), labelColumns+proofNets)
	for _, cause := range causes {
		cells = append(cells, money(cause.of(r.Proof.Bridge)).from(bridgeList.sum(cause.name, r.Lines[bridgeList.section], sheetRows)))
	}
	return append(cells, cell{}).as(faint)
}
