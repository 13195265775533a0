// Package exporters writes a report as a workbook, as CSV or as JSON. It decides nothing: every
// figure and finding comes from the report. Lines are streamed, so memory does not grow with their
// number, and the same report always gives the same bytes.
package exporters

import (
	"fmt"
	"io"
	"iter"
	"strings"

	"payrecon/exporters/internal/xlsx"
	"payrecon/recon"
	"payrecon/recon/report"
)

// Format is a kind of report file. It is also the file's extension.
type Format string

// The formats.
const (
	XLSX Format = "xlsx"
	CSV  Format = "csv"
	JSON Format = "json"
)

// ParseFormat reads a format's name, in any case.
func ParseFormat(name string) (Format, error) {
	switch format := Format(strings.ToLower(name)); format {
	case XLSX, CSV, JSON:
		return format, nil
	default:
		return "", unknownFormat(name)
	}
}

func unknownFormat(name string) error {
	return fmt.Errorf("%q is not a report format: use xlsx, csv or json", name)
}

// Lines streams one section of a report, in the order in which it is to be shown. [Write] has
// only one section open at a time, and may ask for the same one again.
type Lines func(report.Section) iter.Seq2[recon.Line, error]

// Write writes the report to w. After an error, whatever w received is to be thrown away.
func Write(w io.Writer, format Format, issued report.Report, lines Lines) error {
	var err error
	switch src := (source{issued, lines}); format {
	case XLSX:
		err = writeWorkbook(w, src, xlsx.MaxSheetRows)
	case CSV:
		err = writeCSV(w, reportColumns(issued.Preview), src.section(report.SectionExceptions))
	case JSON:
		err = writeJSON(w, src)
	default:
		return unknownFormat(string(format))
	}
	if err != nil {
		return fmt.Errorf("write the report as %s: %w", format, err)
	}
	return nil
}

// source is a report with the way to its lines.
type source struct {
	report.Report
	stream Lines
}

func (s source) has(section report.Section) bool {
	_, asked := s.Lines[section]
	return asked || section != report.SectionMatched && section != report.SectionChanges && section != report.SectionRemoved && section != report.SectionReturns
}

// section visits a section's lines. It fails unless they are as many as the report counts, because
// a list that was cut short would read as good news.
func (s source) section(section report.Section) xlsx.Visitor[recon.Line] {
	return func(visit func(*recon.Line) error) error {
		read := 0
		err := visitLines(s.stream(section))(func(line *recon.Line) error {
			read++
			return visit(line)
		})
		if err != nil {
			return fmt.Errorf("the %s lines: %w", section, err)
		}
		if want := s.Lines[section]; read != want {
			return fmt.Errorf("the report counts %d %s lines, but %d were read", want, section, read)
		}
		return nil
	}
}

func visitLines(lines iter.Seq2[recon.Line, error]) xlsx.Visitor[recon.Line] {
	return func(visit func(*recon.Line) error) error {
		for line, err := range lines {
			if err != nil {
				return err
			}
			if err := visit(&line); err != nil {
				return err
			}
		}
		return nil
	}
}
