package exporters

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"payrecon/recon"
	"payrecon/recon/report"
)

// jsonReport is a report with what it checked.
type jsonReport struct {
	report.Report
	Checks report.Checks `json:"checks"`
}

// jsonLine is a line with what to do about it.
type jsonLine struct {
	*recon.Line
	Action string `json:"action,omitempty"`
}

// writeJSON writes one object: the report's own keys, indented, then each section with one
// line of text for each of its rows, so that grep and diff work on the file.
func writeJSON(w io.Writer, src source) error {
	var head bytes.Buffer
	encoder := newJSONEncoder(&head)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(jsonReport{withoutNulls(src.Report), src.Checks()}); err != nil {
		return err
	}
	// The writer keeps its first error, and gives it again at each later write and at Flush.
	out := bufio.NewWriter(w)
	_, _ = out.Write(bytes.TrimSuffix(head.Bytes(), []byte("\n}\n")))
	for _, section := range []report.Section{
		report.SectionExceptions, report.SectionWaiting, report.SectionExplained, report.SectionBridge,
		report.SectionCorrected, report.SectionPriorPeriod, report.SectionChanges, report.SectionRemoved, report.SectionReturns, report.SectionMatched,
	} {
		if !src.has(section) {
			continue
		}
		if err := writeJSONSection(out, src, section); err != nil {
			return err
		}
	}
	_, _ = out.WriteString("\n}\n")
	return out.Flush()
}

func writeJSONSection(out *bufio.Writer, src source, section report.Section) error {
	_, _ = fmt.Fprintf(out, ",\n  %q: [", section)
	var row bytes.Buffer
	encoder := newJSONEncoder(&row)
	before, end := "\n    ", "]"
	err := src.section(section)(func(line *recon.Line) error {
		row.Reset()
		row.WriteString(before)
		before, end = ",\n    ", "\n  ]"
		if err := encoder.Encode(newJSONLine(line)); err != nil {
			return err
		}
		_, err := out.Write(bytes.TrimSuffix(row.Bytes(), []byte("\n")))
		return err
	})
	if err != nil {
		return err
	}
	_, err = out.WriteString(end)
	return err
}

func newJSONEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

func newJSONLine(line *recon.Line) jsonLine {
	line.Also = orEmpty(line.Also)
	if line.Ledger != nil && line.Ledger.TiedBy == nil {
		ledger := *line.Ledger // the caller's own stays as it is
		ledger.TiedBy = []recon.TieRule{}
		line.Ledger = &ledger
	}
	if line.Restated != nil && line.Restated.Days == nil {
		line.Restated = &recon.Restatement{Days: []recon.RestatedDay{}, Opening: line.Restated.Opening}
	}
	return jsonLine{line, line.NextStep()}
}

func withoutNulls(r report.Report) report.Report {
	r.IncompleteBecause, r.ByType, r.Days = orEmpty(r.IncompleteBecause), orEmpty(r.ByType), orEmpty(slices.Clone(r.Days))
	for i := range r.Days {
		r.Days[i].Rails = orEmpty(r.Days[i].Rails)
	}
	r.Actions, r.Ages = orEmpty(r.Actions), orEmpty(r.Ages)
	in := &r.Inputs
	in.Sources, in.Stages = orEmpty(in.Sources), orEmpty(in.Stages)
	in.Problems, in.Settings = orEmpty(in.Problems), orEmpty(in.Settings)
	if r.Lines == nil {
		r.Lines = map[report.Section]int{}
	}
	return r
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
