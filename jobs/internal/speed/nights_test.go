package speed

import (
	"testing"

	"payrecon/recon"
)

// BenchmarkNights sets night 31 against night 3, which is the same day of the week and has as many
// open items. At the default scale each carries 20,000 exceptions. The targets are 1.3 for the report
// and 2 for ingestion. It then times the pages, and measures what the carried lines add: under 2 MB a night.
func BenchmarkNights(b *testing.B) {
	begin(b)
	const early, late = 3, 31
	t, k := traffic{perDay: *scale / 10, backlog: true}, emptyBank(b)
	var ingestion, report [1 + late]cost
	var stored [1 + late]reportBytes
	for night := 1; night <= late; night++ {
		day := firstDay + recon.Date(night-1)
		ingestion[night], report[night] = k.night(t, day)
		if night == early || night == late {
			b.ReportMetric(float64(k.expect(t.planted(recon.Range{From: day, To: day}, day)).Summary.OlderExceptions), "carried")
		}
		k.settle()
		stored[night] = k.reportBytes()
	}
	compare(b, "report-", report[late].time, report[early].time)
	compare(b, "ingest-", ingestion[late].time, ingestion[early].time)
	stored[late].reportGrowth(b, "all-", stored[early], late-early)
	comparePages(b, k, t)
	measureQuietNights(b, k, t, firstDay+late-1)
}

// measureQuietNights follows the last payments with a week that has none, so that only what is carried adds anything.
func measureQuietNights(b *testing.B, k *bank, t traffic, lastPaid recon.Date) {
	b.Helper()
	const nights = 7
	carried := k.count("payrecon.exception WHERE status = 'open'")
	var before reportBytes
	// The first night has the last postings.
	for day := lastPaid + 1; day <= lastPaid+1+nights; day++ {
		k.nightAfter(day)
		if day == lastPaid+1 {
			k.load(t.ledger(recon.Range{From: day, To: day}, lastPaid))
		}
		k.run("report", "--out", k.path(workbookName), "--from", day.String(), "--to", day.String())
		k.expectRows("payrecon.report_line WHERE section = 'exceptions' AND report_id = (SELECT max(id) FROM payrecon.report)", carried)
		if k.settle(); day == lastPaid+1 {
			before = k.reportBytes()
		}
	}
	k.reportBytes().reportGrowth(b, "carried-", before, nights)
}

// reportBytes are those of the tables that reports write, with their indexes, and of the issued files.
type reportBytes struct{ lines, files float64 }

func (k *bank) reportBytes() reportBytes {
	k.tb.Helper()
	return reportBytes{
		lines: column[float64](k.tb, k.db, `SELECT sum(pg_total_relation_size('payrecon.' || name))
			FROM unnest('{stored_line, report_list, exception, exception_change, finding}'::text[]) AS name`)[0],
		files: column[float64](k.tb, k.db, "SELECT sum(pg_column_size(p.*)) FROM payrecon.raw_part p JOIN payrecon.report r ON r.id = owner_id")[0],
	}
}

func (r reportBytes) reportGrowth(b *testing.B, prefix string, before reportBytes, nights float64) {
	b.ReportMetric((r.lines-before.lines)/1e6/nights, prefix+"lines-MB/night")
	b.ReportMetric((r.files-before.files)/1e6/nights, prefix+"file-MB/night")
}
