package speed

import (
	"testing"

	"payrecon/recon"
)

// BenchmarkNights sets night 31 against night 3, which is the same day of the week and has as many
// open items. The targets are 1.3 for the report and 2 for ingestion. It then times the pages.
func BenchmarkNights(b *testing.B) {
	begin(b)
	t, k := traffic{perDay: *scale / 10}, emptyBank(b)
	var ingestion, report [1 + 31]cost
	for night := 1; night <= 31; night++ {
		day := firstDay + recon.Date(night-1)
		ingestion[night], report[night] = k.night(t, day)
		if night == 3 || night == 31 {
			k.expect(t.planted(recon.Range{From: day, To: day}, day))
		}
		k.settle()
	}
	compare(b, "report-", report[31].time, report[3].time)
	compare(b, "ingest-", ingestion[31].time, ingestion[3].time)
	comparePages(b, k, t)
}
