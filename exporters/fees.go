package exporters

import (
	"slices"

	"payrecon/exporters/internal/xlsx"
	"payrecon/recon/report"
)

// monthlyFees is empty if the range has no fee.
func monthlyFees(months []report.MonthFees) xlsx.Block {
	if len(months) == 0 {
		return nil
	}
	rows := titled("Fees by month: stated by events, and collected in the ledger", slices.Concat(
		xlsx.Row{xlsx.Text("From"), xlsx.Text("To")}, pairHeaders("Stated", "Collected"), xlsx.Row{xlsx.OverNumbers("Stated less\ncollected")}))
	for _, month := range months {
		difference := xlsx.Money(month.Stated.Amount - month.Collected.Amount).From(func(at xlsx.Address) string {
			return xlsx.ToCents("%s-%s", at.Left(3), at.Left(1))
		})
		rows = append(rows, slices.Concat(
			xlsx.Row{xlsx.Date(month.From), xlsx.Date(month.To)}, pair(month.Stated, nil), pair(month.Collected, nil), xlsx.Row{difference}).As(xlsx.Body))
	}
	return rows
}
