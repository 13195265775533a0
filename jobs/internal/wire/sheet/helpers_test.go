package sheet

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"payrecon/recon"
)

func fileOf(content string) *io.SectionReader {
	return io.NewSectionReader(strings.NewReader(content), 0, int64(len(content)))
}

func ledgerOf(content string, o Options) *Table[recon.Posting] { return Postings(fileOf(content), o) }

func queueOf(content string, o Options) *Table[recon.Request] {
	return Transfers(fileOf(content), o, false, recon.PIPA)
}

func historyOf(content string, o Options) *Table[recon.Request] {
	return Transfers(fileOf(content), o, true, recon.PIPA)
}

// readAll gives the values, and the faults and the error as a person would see them.
func readAll[T any](table *Table[T]) (values []T, problems []string) {
	for row, err := range table.Rows() {
		if err != nil {
			return values, append(problems, err.Error())
		}
		values = append(values, row.Value)
		for _, fault := range row.Faults {
			problems = append(problems, fmt.Sprintf("%s: %s", row.Place, fault))
		}
	}
	return values, problems
}

func wantRows[T any](t *testing.T, table *Table[T], want ...T) {
	t.Helper()
	got, problems := readAll(table)
	if diff := cmp.Diff(want, got); diff != "" || len(problems) > 0 {
		t.Errorf("problems %q, rows (-want +got):\n%s", problems, diff)
	}
}

// wantProblem asks for exactly one problem, which starts as given.
func wantProblem[T any](t *testing.T, table *Table[T], start string) {
	t.Helper()
	if _, problems := readAll(table); len(problems) != 1 || !strings.HasPrefix(problems[0], start) {
		t.Errorf("problems are %q, want one that starts %q", problems, start)
	}
}

func day(text string) recon.Date {
	date, err := recon.ParseDate(text)
	if err != nil {
		panic(err)
	}
	return date
}

// zipOf takes names and contents in turn.
func zipOf(t testing.TB, members ...string) string {
	t.Helper()
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for member := range slices.Chunk(members, 2) {
		w, err := archive.Create(member[0])
		must(t, err)
		_, err = io.WriteString(w, member[1])
		must(t, err)
	}
	must(t, archive.Close())
	return file.String()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

const (
	ledgerHeader = "post_date,account,amount,type,description\n"
	ledgerRows   = "2026-05-22,00123,1234.56,D,Café\n2026-05-26,00456,30.00,C,Return\n"
	cleanLedger  = ledgerHeader + ledgerRows
)

var cleanPostings = []recon.Posting{
	{Date: day("2026-05-22"), Account: "00123", Amount: -1234_56, Description: "Café"},
	{Date: day("2026-05-26"), Account: "00456", Amount: 30_00, Description: "Return"},
}
