package speed

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"payrecon/recon"
)

// BenchmarkFirstReport has these targets: 1.5 times the bare join, 11 times a report on a tenth of the payments, and 512 MB.
func BenchmarkFirstReport(b *testing.B) {
	begin(b)
	t, tenth := traffic{perDay: *scale}, traffic{perDay: *scale / 10}
	small, k := tenth.ready(b).report(tenth), t.ready(b)
	join := t.bareJoin(b)
	took := k.report(t)
	compare(b, "", took.time, join)
	against(b, "tenth-", took.time, small.time)
	b.ReportMetric(took.peakMB, "peak-MB")
}

// BenchmarkAllExceptions reports on more exceptions than one sheet holds, at the default scale.
func BenchmarkAllExceptions(b *testing.B) {
	begin(b)
	t := traffic{perDay: *scale * 11 / 10, allBroken: true}
	k := t.ready(b)
	took := k.report(t)
	b.ReportMetric(took.time.Seconds(), "s")
	b.ReportMetric(took.peakMB, "peak-MB")
	b.ReportMetric(float64(k.expectExceptionSheets(t)), "sheets")
}

// BenchmarkOneAmount sets payments of one amount on one account against varied ones, with and
// without identifiers on their postings. The target is a ratio of 1.
func BenchmarkOneAmount(b *testing.B) {
	for _, name := range []string{"Identified", "Anonymous"} {
		b.Run(name, func(b *testing.B) {
			begin(b)
			night := func(oneAmount bool) (ingestion, report cost) {
				t, k := traffic{perDay: *scale / 10, oneAmount: oneAmount, anonymous: name == "Anonymous"}, emptyBank(b)
				ingestion = k.load(t.firstFiles()...)
				k.settle()
				report = k.report(t)
				k.settle()
				return ingestion, report
			}
			variedIngestion, variedReport := night(false)
			ingestion, report := night(true)
			compare(b, "ingest-", ingestion.time, variedIngestion.time)
			compare(b, "report-", report.time, variedReport.time)
		})
	}
}

// BenchmarkSuggestions reports on payments and postings that pair off but do not tie. The statistics
// know the first report when the second is made. The target is 2 times the first.
func BenchmarkSuggestions(b *testing.B) {
	begin(b)
	t, k := traffic{perDay: *scale / 100, anonymous: true}, emptyBank(b)
	k.load(t.firstFiles()...)
	k.settle()
	first := k.report(t)
	k.settle()
	k.nightAfter(bothDays.To + 1)
	second := k.run("report", "--from", bothDays.To.String(), "--to", bothDays.To.String())
	k.expectRows("payrecon.report_line WHERE section = 'exceptions' AND candidates > 0", 2*2*t.perDay)
	compare(b, "", second.time, first.time)
}

// expectExceptionSheets reads the workbook back. Its sheets of exceptions, which it counts, must
// hold as many rows and cents as were planted.
func (k *bank) expectExceptionSheets(t traffic) (sheets int) {
	k.tb.Helper()
	book, err := excelize.OpenFile(k.path(workbookName))
	check(k.tb, err)
	defer book.Close()
	raw := excelize.Options{RawCellValue: true}
	var got, want recon.Total
	for _, sheet := range book.GetSheetList() {
		if !strings.HasPrefix(sheet, "Exceptions") {
			continue
		}
		sheets++
		rows, err := book.Rows(sheet)
		check(k.tb, err)
		rows.Next()
		header := must(rows.Columns(raw))
		amount := slices.Index(header, "Amount")
		if amount < 0 {
			k.tb.Fatalf("%s has no Amount among %q", sheet, header)
		}
		for rows.Next() {
			dollars, err := strconv.ParseFloat(must(rows.Columns(raw))[amount], 64)
			check(k.tb, err)
			got.Add(recon.Cents(math.Round(dollars * 100)))
		}
		check(k.tb, rows.Close())
	}
	for _, total := range t.planted(bothDays, firstDay).Open {
		want.Count, want.Amount = want.Count+total.Count, want.Amount+total.Amount
	}
	if got != want {
		k.tb.Fatalf("%d sheets of exceptions hold %+v, want %+v", sheets, got, want)
	}
	return sheets
}
