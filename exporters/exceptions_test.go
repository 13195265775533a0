package exporters

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"payrecon/recon/report"
)

func (r issued) exceptionsAs(t *testing.T, format Format, title string) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := WriteExceptions(&out, format, title, r.lines(report.SectionExceptions)); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestPlainListHasTheReportsColumns(t *testing.T) {
	r := troubledWeek().issue()
	content := r.exceptionsAs(t, XLSX, "Mine")
	book := openWorkbook(t, content)
	want := slices.Concat(csvRows(t, r), byHeader(r.workbook(t).shown("Exceptions")))
	for _, values := range want {
		for _, header := range []string{"new", "carried_forward", "New or older", "Carried forward"} {
			delete(values, header)
		}
		if _, isCSV := values["id"]; isCSV {
			values["status"] = "open"
		} else {
			values["Status"] = "Open"
		}
	}
	records := must(csv.NewReader(bytes.NewReader(r.exceptionsAs(t, CSV, "Mine"))).ReadAll())
	if diff := cmp.Diff(want, slices.Concat(byHeader(records), byHeader(book.shown("Exceptions")))); diff != "" || book.SheetCount != 1 {
		t.Errorf("%d sheets (-report +list):\n%s", book.SheetCount, diff)
	}
	if filter := book.definedName("Exceptions", "_xlnm._FilterDatabase"); !strings.HasSuffix(filter, "$10") {
		t.Errorf("the filter is %s", filter)
	}
	if !bytes.Equal(content, r.exceptionsAs(t, XLSX, "Mine")) {
		t.Error("two files differ")
	}
}

func TestPlainListTakesAnyTitle(t *testing.T) {
	for title, printed := range map[string]string{"R&D": "R&&D&R", strings.Repeat("&𝄞", 300): "&&𝄞…&R"} {
		book := openWorkbook(t, issued{}.exceptionsAs(t, XLSX, title))
		book.wantRun("Exceptions", "There are no exceptions in this list.")
		if footer := must(book.GetHeaderFooter("Exceptions")).OddFooter; !strings.Contains(footer, printed) || must(book.GetDocProps()).Title != title {
			t.Errorf("%q has the footer %q", title, footer)
		}
	}
}

func TestPlainListSpills(t *testing.T) {
	for lines, sheets := range map[int][]string{3: {"Exceptions"}, 4: {"Exceptions", "Exceptions 2"}} {
		var out bytes.Buffer
		if err := writeExceptionSheets(&out, "", visitLines(manyBreaks(lines).lines(report.SectionExceptions)), 4); err != nil {
			t.Fatal(err)
		}
		book, listed := openWorkbook(t, out.Bytes()), 0
		for _, sheet := range book.GetSheetList() {
			listed += len(book.shown(sheet)) - 1
		}
		if got := book.GetSheetList(); !slices.Equal(got, sheets) || listed != lines {
			t.Errorf("%d lines gave %d on %q", lines, listed, got)
		}
	}
}

func TestPlainListReturnsFailures(t *testing.T) {
	r := troubledWeek().issue()
	for _, format := range []Format{XLSX, CSV} {
		if err := WriteExceptions(io.Discard, format, "", failingAfter(r.lines)(report.SectionExceptions)); !errors.Is(err, errBroken) {
			t.Errorf("%s with failing lines gave %v", format, err)
		}
		if err := WriteExceptions(brokenWriter{}, format, "", r.lines(report.SectionExceptions)); !errors.Is(err, errBroken) {
			t.Errorf("%s with a failing writer gave %v", format, err)
		}
	}
	if err := WriteExceptions(io.Discard, JSON, "", nil); err == nil || !strings.Contains(err.Error(), "use xlsx or csv") {
		t.Errorf("JSON gave %v", err)
	}
}
