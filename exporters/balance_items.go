package exporters

import (
	"payrecon/exporters/internal/xlsx"
	"payrecon/recon"
	"payrecon/recon/report"
)

// balanceItem is a reconciling item of one closing balance.
type balanceItem struct {
	recon.ReconcilingItem
	rail recon.Rail
	at   recon.Date
}

const itemAmount = "Network less books"

var itemFields = []xlsx.Field[balanceItem]{
	xlsx.NewField(xlsx.Text("At close of"), 12, 12, func(it *balanceItem) xlsx.Cell { return xlsx.Date(it.at) }),
	xlsx.NewField(xlsx.Text("Kind"), 20, 42, func(it *balanceItem) xlsx.Cell { return xlsx.Text(it.Kind.Label()) }),
	xlsx.NewField(xlsx.Text("Since"), 12, 12, func(it *balanceItem) xlsx.Cell { return xlsx.Date(it.Date) }),
	xlsx.NewField(xlsx.OverNumbers("Count"), 8, 12, func(it *balanceItem) xlsx.Cell { return xlsx.Count(it.Count) }),
	xlsx.NewField(xlsx.OverNumbers(itemAmount), 14, 30, func(it *balanceItem) xlsx.Cell { return xlsx.Money(it.Amount) }),
	xlsx.NewField(xlsx.Text("What it is"), 30, 60, func(it *balanceItem) xlsx.Cell { return xlsx.Text(it.What) }),
	xlsx.NewField(xlsx.Text("ID"), 11, 42, func(it *balanceItem) xlsx.Cell { return xlsx.Text(it.ID) }),
}

var (
	balanceItemList = xlsx.List[balanceItem]{Name: "Balance items", Printed: append([]xlsx.Field[balanceItem]{
		xlsx.NewField(xlsx.Text("Rail"), 9, 9, func(it *balanceItem) xlsx.Cell { return xlsx.Text(it.rail).As(xlsx.Strong) }),
	}, itemFields...)}
	noRailList = xlsx.List[balanceItem]{Name: "Items with no rail", Printed: itemFields}
)

// closingItems are in order of rail, and then of kind.
func closingItems(closing []report.Balance) (items []balanceItem) {
	for _, b := range closing {
		for _, it := range b.Items {
			items = append(items, balanceItem{it, b.Rail, b.Date})
		}
	}
	return items
}

// itemsWithNoRail has each once, though the rails of one day share them.
func itemsWithNoRail(closing []report.Balance) (items []balanceItem) {
	for i, b := range closing {
		if i > 0 && closing[i-1].Date == b.Date {
			continue
		}
		for _, it := range b.NoRail {
			items = append(items, balanceItem{ReconcilingItem: it, at: b.Date})
		}
	}
	return items
}

// addBalanceItems lists what stands behind the Balance sheet's totals.
func addBalanceItems(b *xlsx.Workbook, src source) error {
	add := func(list xlsx.List[balanceItem], items []balanceItem) error {
		if len(items) == 0 {
			return nil
		}
		return list.Write(b, len(items), visitAll(items))
	}
	closing := src.ClosingBalances()
	if err := add(balanceItemList, closingItems(closing)); err != nil {
		return err
	}
	return add(noRailList, itemsWithNoRail(closing))
}
