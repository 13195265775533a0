package exporters

import (
	"testing"

	"payrecon/recon"
	"payrecon/recon/report"
)

func TestTheWorkbookListsWhatASettingRemovedUnderItsName(t *testing.T) {
	line := troubledWeek().issue().sections[report.SectionExceptions][0]
	line.RemovedBy = "match.start_date"
	r := cleanWeek().issue()
	r.sections[report.SectionRemoved], r.report.Lines[report.SectionRemoved] = []recon.Line{line}, 1
	r.report.Removed = []recon.Removal{{Setting: line.RemovedBy, Total: recon.Total{Count: 1, Amount: 5_00}}}

	book := r.workbook(t)
	book.wantRun("Summary", "Removed by a setting", "A change of match.start_date removed 1 exception, for $5.00: see the sheet Removed by settings.")
	book.wantRun("Removed by settings", "match.start_date", line.Type.Title())
}
