package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"payrecon/exporters"
	"payrecon/jobs/cli/internal/app"
	"payrecon/jobs/internal/publish"
	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/reports"
)

func (p *program) report() *cobra.Command {
	var flags rangeFlags
	var request publish.Request
	var output outputFlags
	var strict, preview bool
	cmd := &cobra.Command{
		Use:   "report --from DAY --to DAY",
		Short: "Match a range of days from stored facts, and write the report",
		Long:  "Match a range of days from stored facts, and issue a new version of its report.\nIt contacts no service, and can never move money.",
		Args:  noArgument,
		RunE: func(cmd *cobra.Command, _ []string) error {
			settings, days, err := p.settingsAndDays(flags)
			if err != nil {
				return err
			}
			if request.Days = days; days == (recon.Range{}) {
				return app.Usagef("name the days with --from and --to, as in: payrecon report --from yesterday --to yesterday")
			}
			if request.Format, err = p.chooseFormat(output, exporters.XLSX); err != nil {
				return err
			}
			verdictTo := p.Stdout
			if request.To = p.destination(output.path); output.path == "-" {
				verdictTo = p.Stderr
			}
			return p.open(cmd.Context(), settings, nil, func(a *app.App) error {
				write := a.Publish().Report
				if preview {
					write = a.Publish().Preview
				}
				issued, err := write(cmd.Context(), request)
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
	output.addTo(cmd, "xlsx", "report.dir", reportFormats...)
	cmd.Flags().BoolVar(&request.ListMatched, "matched", false, "list the matched items too")
	cmd.Flags().BoolVar(&preview, "preview", false, "mark it as a preview, and issue no version: nothing is stored, superseded or sent")
	addStrict(cmd, &strict)
	return cmd
}

// outputFlags are --format and --out.
type outputFlags struct {
	format exporters.Format
	path   string
}

var reportFormats = []exporters.Format{exporters.XLSX, exporters.CSV, exporters.JSON}

func (f *outputFlags) addTo(cmd *cobra.Command, usualFormat, usualFolder string, formats ...exporters.Format) {
	addChoice(cmd, &f.format, "format", "kind of file (default: by the ending of --out, else "+usualFormat+"): ", formats...)
	cmd.Flags().StringVar(&f.path, "out", "", "`file` or folder to write to, or - for standard output (default: "+usualFolder+")")
}

// otherDocuments are endings under which none of our files would open.
var otherDocuments = []string{"pdf", "xls", "ods", "txt", "tsv", "html", "xml"}

func (p *program) chooseFormat(f outputFlags, otherwise exporters.Format) (exporters.Format, error) {
	ending := strings.ToLower(strings.TrimPrefix(filepath.Ext(f.path), "."))
	if f.format == "" && slices.Contains(otherDocuments, ending) {
		return "", app.Usagef("--out ends in .%s: end it in .xlsx, .csv or .json, or say which with --format", ending)
	}
	byEnding, _ := exporters.ParseFormat(ending) // any other ending says nothing
	format := cmp.Or(f.format, byEnding, otherwise)
	if (format == exporters.XLSX || format == "") && f.path == "-" && isTerminal(p.Stdout) {
		return "", app.Usagef("a workbook cannot be shown on a terminal: add --format json or --format csv, or name a file")
	}
	return format, nil
}

func (p *program) destination(path string) publish.Destination {
	if path == "-" {
		return publish.Destination{Out: p.Stdout}
	}
	return publish.Destination{Path: path}
}

// errNotClean ends a command under --strict. The verdict has already said why.
var errNotClean = errors.New("the report is not clean, and --strict is set")

func addStrict(cmd *cobra.Command, strict *bool) {
	cmd.Flags().BoolVar(strict, "strict", false, "exit 3 unless the report is clean: complete, with nothing for a person to look at")
}

func printVerdict(w io.Writer, issued *publish.Issued) {
	s := issued.Summary
	fmt.Fprintf(w, "Report for %s, %s: %s.\n", issued.Range, issued.Edition(), verdict(issued.Report))
	if cause := issued.LikelyCause; cause != nil {
		fmt.Fprintf(w, "  %s Check %s.\n", cause.Text, cause.Setting)
	}
	for _, reason := range issued.IncompleteBecause {
		fmt.Fprintf(w, "  %s\n", reason)
	}
	for _, problem := range append(issued.UnmappedCodes.Sentences(), issued.Inputs.Problems...) {
		fmt.Fprintf(w, "  %s\n", problem)
	}
	fmt.Fprintf(w, "  Of %s dated in it: %d matched, %d waiting, %s.\n", plural(s.Items, "item"), s.Matched, s.Waiting, plural(s.Exceptions, "exception"))
	if s.Late.Count > 0 {
		fmt.Fprintf(w, "  The ledger should by now hold %s, for %s.\n", plural(s.Late.Count, "late payment"), s.Late.Amount.Dollars())
	}
	for _, check := range issued.Checks() {
		fmt.Fprintf(w, "  %s\n", check)
	}
	if r := issued.Revises; r != nil {
		fmt.Fprintf(w, "  Exceptions since version %d: %s.\n", r.Version, r.Counts())
	}
	for _, rule := range issued.StandingRules {
		fmt.Fprintf(w, "  The standing rule %q explains %s, for %s.\n", rule.Name, plural(rule.Count, "exception"), rule.Amount.Dollars())
	}
	for _, removed := range issued.Removed {
		fmt.Fprintf(w, "  A change of %s removed %s, for %s.\n", removed.Setting, plural(removed.Count, "exception"), removed.Amount.Dollars())
	}
	if late := issued.Lines[report.SectionPriorPeriod]; late > 0 {
		fmt.Fprintf(w, "  Late facts have made %s.\n", plural(late, "prior-period change"))
	}
	if issued.Path != "" {
		fmt.Fprintf(w, "  %s\n", issued.Path)
	}
}

// verdict is that on a report as it was issued, and standing that on a version as things are now.
func verdict(issued report.Report) report.Standing   { return issued.Standing(report.SignOff{}) }
func standing(record reports.Record) report.Standing { return record.Standing(record.SignOff) }
