package speed

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"payrecon/recon"
)

// BenchmarkFirstReport has these targets: 2 times reading the facts, 5 times the bare join, and 512 MB.
func BenchmarkFirstReport(b *testing.B) {
	begin(b)
	t := traffic{perDay: *scale}
	k := t.ready(b)
	join, read := k.bareJoin(t), k.readFacts()
	took := k.report(t)
	b.ReportMetric(took.time.Seconds(), "s")
	b.ReportMetric(took.peakMB, "peak-MB")
	against(b, "read-", took.time, read)
	against(b, "join-", took.time, join)
}

// BenchmarkGrowth sets a report against one on a tenth of the payments. The targets are 11 times
// the time and 2 times the memory.
func BenchmarkGrowth(b *testing.B) {
	begin(b)
	tenth, whole := traffic{perDay: *scale / 10}, traffic{perDay: *scale}
	small := tenth.ready(b).report(tenth)
	large := whole.ready(b).report(whole)
	compare(b, "", large.time, small.time)
	b.ReportMetric(large.peakMB, "peak-MB")
	b.ReportMetric(small.peakMB, "base-MB")
	b.ReportMetric(large.peakMB/small.peakMB, "memory-ratio")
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

// BenchmarkStorage measures what a night adds to the database: facts, files, indexes and one report.
func BenchmarkStorage(b *testing.B) {
	begin(b)
	t := traffic{perDay: *scale}
	k := t.ready(b)
	k.report(t)
	const size = "SELECT pg_database_size(current_database())"
	added := column[float64](b, k.db, size)[0] - column[float64](b, emptyBank(b).db, size)[0]
	b.ReportMetric(added/float64(t.perDay), "MB/million")
	b.Log(strings.Join(column[string](b, k.db, `
		SELECT format('%s %s + %s of indexes', relname, pg_size_pretty(pg_table_size(oid)), pg_size_pretty(pg_indexes_size(oid)))
		FROM pg_class WHERE relnamespace = 'payrecon'::regnamespace AND relkind = 'r'
		ORDER BY pg_total_relation_size(oid) DESC LIMIT 9`), "\n"))
}

// readFacts times reading every fact through lib/pq, without the columns that no report needs.
func (k *bank) readFacts() time.Duration {
	k.tb.Helper()
	var queries []string
	for _, table := range append(factTables[:], "payrecon.observation") {
		queries = append(queries, "SELECT "+k.columns(table, "raw", "scope_id", "batch_id", "withdrawn_by")+" FROM "+table)
	}
	read := func(query string) {
		rows, err := k.db.Query(query)
		check(k.tb, err)
		defer rows.Close()
		for rows.Next() { // doing nothing with them is the baseline
		}
		check(k.tb, rows.Err())
	}
	return fastest(func() {
		for _, query := range queries {
			read(query)
		}
	})
}

// bareJoin times a three-way FULL JOIN of the requests, events and postings, cut down to their keys and amounts.
func (k *bank) bareJoin(t traffic) time.Duration {
	k.tb.Helper()
	narrow := func(table, columns string, write func(io.Writer, payment)) {
		path := k.path(table)
		writeFile(k.tb, path, func(w io.Writer) {
			for p := range t.payments(firstDay) {
				write(w, p)
			}
		})
		k.psql("CREATE TABLE "+table+" ("+columns+")", `\copy `+table+" FROM '"+path+"'")
		execute(k.tb, k.db, "VACUUM ANALYZE "+table)
	}
	narrow("public.requests", "track_id text, amount bigint", func(w io.Writer, p payment) {
		if p.hasRequest() {
			fmt.Fprintf(w, "%s\t%d\n", p.trackID(), p.amount)
		}
	})
	narrow("public.events", "track_id text, receipt_id text, amount bigint", func(w io.Writer, p payment) {
		if p.hasEvent() {
			fmt.Fprintf(w, "%s\t%s\t%d\n", p.trackID(), p.receiptID(0), p.amount)
		}
	})
	narrow("public.postings", "receipt_id text, amount bigint", func(w io.Writer, p payment) {
		for _, row := range p.postings() {
			fmt.Fprintf(w, "%s\t%d\n", row.receiptID, row.amount.Abs())
		}
	})
	execute(k.tb, k.db, "CHECKPOINT")
	return fastest(func() {
		execute(k.tb, k.db, `SELECT count(*), count(*) FILTER (WHERE r.amount = e.amount AND e.amount = p.amount)
			FROM public.requests r FULL JOIN public.events e USING (track_id) FULL JOIN public.postings p USING (receipt_id)`)
	})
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
