package sheet

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

// repeated is a file of a head and then one row many times, which takes no memory.
func repeated(head, row string, times int64) *io.SectionReader {
	return io.NewSectionReader(repetition{head, row}, 0, int64(len(head))+times*int64(len(row)))
}

type repetition struct{ head, row string }

func (r repetition) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) {
		if at := offset + int64(n) - int64(len(r.head)); at < 0 {
			n += copy(p[n:], r.head[offset:])
		} else {
			n += copy(p[n:], r.row[at%int64(len(r.row)):])
		}
	}
	return n, nil
}

const (
	longHeader = "post_date,account,amount,type,receipt_id,reference,description\n"
	longRow    = "2026-05-20,00508066,7125.09,D,JS7Y9YQXGS,20260522TTN6Z482637352,Instant payment\n"
)

// largeWorkbook keeps its text in the shared table, as spreadsheets do.
func largeWorkbook(t testing.TB, rows int) *io.SectionReader {
	t.Helper()
	return fileOf(workbookOf(t, func(book *excelize.File) error {
		for i := range rows {
			row := []any{may22, "00508066", 7125.09, "D", fmt.Sprintf("J%09d", i), nil, "Instant payment"}
			must(t, book.SetSheetRow(firstSheet, fmt.Sprint("A", i+2), &row))
		}
		return nil
	}, anys(longHeader)))
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // The second empties the pools.
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// heldAtTheEnd reads a table, and gives the memory that the reader has at its last row.
func heldAtTheEnd[T any](t testing.TB, table *Table[T], rows int) (held int64) {
	t.Helper()
	before := liveHeap()
	for row, err := range table.Rows() {
		if err != nil || len(row.Faults) > 0 {
			t.Fatal(err, row)
		}
		if rows--; rows == 0 {
			held = liveHeap() - before
		}
	}
	if rows != 0 {
		t.Fatalf("%d rows are missing", rows)
	}
	return held
}

func TestRowsAreNotKept(t *testing.T) {
	const most = 512 << 10
	if held := heldAtTheEnd(t, Postings(repeated(longHeader, longRow, 50_000), Options{}), 50_000); held > most {
		t.Errorf("reading text holds %d bytes", held)
	}
	if held := heldAtTheEnd(t, Postings(largeWorkbook(t, 4000), Options{}), 4000); held > most {
		t.Errorf("reading a workbook holds %d bytes", held)
	}
}

func benchmarkTable[T any](b *testing.B, table *Table[T], rows int) {
	var held int64
	for b.Loop() {
		held = heldAtTheEnd(b, table, rows)
	}
	b.ReportMetric(float64(rows*b.N)/b.Elapsed().Seconds(), "rows/s")
	b.ReportMetric(float64(held)/1e6, "MB-held")
}

func BenchmarkLedgerCSV(b *testing.B) {
	const rows = 2_000_000
	benchmarkTable(b, Postings(repeated(longHeader, longRow, rows), Options{}), rows)
}

func BenchmarkTransfersCSV(b *testing.B) {
	const rows = 2_000_000
	row := "PAY-0000001,7125.09" + strings.Replace(parties, "Total Wine", `"Birch Supply, Inc."`, 1) + "\n"
	benchmarkTable(b, Transfers(repeated(queueHeader+"\n", row, rows), Options{}, false, ""), rows)
}

func BenchmarkLedgerXLSX(b *testing.B) {
	const rows = 200_000
	benchmarkTable(b, Postings(largeWorkbook(b, rows), Options{}), rows)
}

// A ledger in order of account has another date on each row.
func BenchmarkLedgerCSVByAccount(b *testing.B) {
	const rows = 200_000
	pair := "05/22/2026,00508066,7125.09,D,Instant payment\n05/26/2026,00508066,30.00,C,Return\n"
	benchmarkTable(b, Postings(repeated(ledgerHeader, pair, rows/2), Options{}), rows)
}
