package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"payrecon/exporters"
	"payrecon/jobs"
	"payrecon/jobs/cli/internal/app"
	"payrecon/recon"
)

func (p *program) report() *cobra.Command {
	var flags rangeFlags
	var request jobs.ReportRequest
	var format, out string
	var strict bool
	cmd := &cobra.Command{
		Use:   "report --from DAY --to DAY",
		Short: "Match a range of days from stored facts, and write the report",
		Long:  "Match a range of days from stored facts, and issue a new version of its report.\nIt contacts no service, and can never move money.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			settings, days, err := p.settingsAndDays(cmd, &flags)
			if err != nil {
				return err
			}
			if request.Days = days; days == (recon.Range{}) {
				return app.Usagef("name the days with --from and --to, as in: payrecon report --from yesterday --to yesterday")
			}
			if request.Format, err = p.chooseFormat(format, out, exporters.XLSX); err != nil {
				return err
			}
			verdictTo := p.Stdout
			if request.To = p.destination(out); out == "-" {
				verdictTo = p.Stderr
			}
			return p.open(cmd.Context(), settings, nil, func(a *app.App) error {
				issued, err := a.Report(cmd.Context(), request)
				if issued != nil {
					printVerdict(verdictTo, issued)
				}
				if err == nil && strict && !issued.Clean() {
					return errNotClean
				}
				return err
			})
		},
	}
	flags.addTo(cmd, "of the report")
	cmd.Flags().StringVar(&format, "format", "", "xlsx, csv or json (default: by the ending of --out, else xlsx)")
	cmd.Flags().StringVar(&out, "out", "", "`file` or folder to write to, or - for standard output (default: report.dir)")
	cmd.Flags().BoolVar(&request.ListMatched, "matched", false, "list the matched items too")
	addStrict(cmd, &strict)
	return cmd
}

func addStrict(cmd *cobra.Command, strict *bool) {
	cmd.Flags().BoolVar(strict, "strict", false, "exit 3 if the report is incomplete, has open exceptions or input problems, or differs from a statement")
}

func (p *program) chooseFormat(name, out string, otherwise exporters.Format) (exporters.Format, error) {
	format, err := exporters.ParseFormat(name)
	if name == "" {
		if format, err = exporters.ParseFormat(strings.ToLower(strings.TrimPrefix(filepath.Ext(out), "."))); err != nil {
			format, err = otherwise, nil
		}
	}
	switch {
	case err != nil:
		return "", app.Usagef("--format: %w", err)
	case (format == exporters.XLSX || format == "") && out == "-" && isTerminal(p.Stdout):
		return "", app.Usagef("a workbook cannot be shown on a terminal: add --format json or --format csv, or name a file")
	}
	return format, nil
}

func printVerdict(w io.Writer, issued *jobs.IssuedReport) {
	s := issued.Summary
	fmt.Fprintf(w, "Report for %s, version %d: %s.\n", issued.Range, issued.Version, verdict(issued.Report))
	if cause := issued.LikelyCause; cause != nil {
		fmt.Fprintf(w, "  %s Check %s.\n", cause.Text, cause.Setting)
	}
	for _, reason := range issued.IncompleteBecause {
		fmt.Fprintf(w, "  %s\n", reason)
	}
	for _, problem := range issued.Inputs.Problems {
		fmt.Fprintf(w, "  %s\n", problem)
	}
	fmt.Fprintf(w, "  Of %s dated in it: %d matched, %d waiting, %s.\n", plural(s.Items, "item"), s.Matched, s.Waiting, plural(s.Exceptions, "exception"))
	if r := issued.Revises; r != nil {
		fmt.Fprintf(w, "  Exceptions since version %d: %d new, %d cleared, %d changed.\n", r.Version, r.New, r.Cleared, r.Changed)
	}
	if late := issued.Lines[recon.SectionPriorPeriod]; late > 0 {
		fmt.Fprintf(w, "  Late facts have made %s.\n", plural(late, "prior-period change"))
	}
	if issued.Path != "" {
		fmt.Fprintf(w, "  %s\n", issued.Path)
	}
}

func verdict(report recon.Report) string {
	open := plural(report.Summary.OpenExceptions, "open exception")
	if differences := report.StatementDifferences(); differences > 0 {
		open += ", " + plural(differences, "difference") + " from the network's statement"
	}
	if problems := len(report.Inputs.Problems); problems > 0 {
		open += ", " + plural(problems, "input problem")
	}
	if report.LikelyCause != nil && report.Summary.OpenExceptions == 0 {
		open += ", but a setting may be wrong"
	}
	switch {
	case !report.Balanced():
		return "OUT OF BALANCE, " + open
	case !report.Complete:
		return "INCOMPLETE, " + open
	case report.Clean():
		return "complete, with no open exceptions"
	default:
		return "complete, " + open
	}
}
