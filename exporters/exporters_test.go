package exporters

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"strings"
	"testing"

	"payrecon/recon"
	"payrecon/recon/report"
)

var formats = []Format{XLSX, CSV, JSON}

func TestParseFormat(t *testing.T) {
	for name, want := range map[string]Format{"xlsx": XLSX, "CSV": CSV, "json": JSON} {
		if got, err := ParseFormat(name); got != want || err != nil {
			t.Errorf("ParseFormat(%q) = %q, %v", name, got, err)
		}
	}
	if _, err := ParseFormat("pdf"); err == nil || !strings.Contains(err.Error(), "use xlsx, csv or json") {
		t.Errorf("pdf gave %v, want the formats to choose from", err)
	}
	if err := Write(io.Discard, "pdf", report.Report{}, nil); err == nil {
		t.Error("Write took an unknown format")
	}
}

func TestSameReportGivesSameBytes(t *testing.T) {
	r := fullWeek("")
	for _, format := range formats {
		first := r.as(t, format)
		for range 3 {
			if !bytes.Equal(first, r.as(t, format)) {
				t.Fatalf("two %s files differ", format)
			}
		}
	}
}

func TestOneSectionIsOpenAtATime(t *testing.T) {
	r := fullWeek("")
	open := false
	lines := func(section report.Section) iter.Seq2[recon.Line, error] {
		return func(yield func(recon.Line, error) bool) {
			if open || section == report.SectionMatched {
				t.Errorf("%s was opened when it should not be", section)
			}
			open = true
			r.lines(section)(yield)
			open = false
		}
	}
	for _, format := range formats {
		if err := Write(io.Discard, format, r.report, lines); err != nil {
			t.Error(err)
		}
	}
}

var errBroken = errors.New("broken")

// failingAfter gives all of a section's lines, and then an error.
func failingAfter(lines Lines) Lines {
	return func(section report.Section) iter.Seq2[recon.Line, error] {
		return func(yield func(recon.Line, error) bool) {
			for line, err := range lines(section) {
				if !yield(line, err) {
					return
				}
			}
			yield(recon.Line{}, errBroken)
		}
	}
}

type brokenWriter struct{}

func (brokenWriter) Write([]byte) (int, error) { return 0, errBroken }

func TestFailuresAreReturned(t *testing.T) {
	r := troubledWeek().issue()
	for _, format := range formats {
		if err := Write(io.Discard, format, r.report, failingAfter(r.lines)); !errors.Is(err, errBroken) {
			t.Errorf("%s with failing lines gave %v", format, err)
		}
		if err := Write(brokenWriter{}, format, r.report, r.lines); !errors.Is(err, errBroken) {
			t.Errorf("%s with a failing writer gave %v", format, err)
		}
	}
}

func TestLinesMustBeAsManyAsCounted(t *testing.T) {
	r := troubledWeek().issue()
	for _, counted := range []int{0, 8, 10} {
		r.report.Lines[report.SectionExceptions] = counted
		for _, format := range formats {
			if err := Write(io.Discard, format, r.report, r.lines); err == nil || !strings.Contains(err.Error(), "but 9 were read") {
				t.Errorf("%s with %d counted gave %v", format, counted, err)
			}
		}
	}
}
