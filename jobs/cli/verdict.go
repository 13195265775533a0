package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"payrecon/jobs/internal/publish"
	"payrecon/recon/report"
	"payrecon/sql/reports"
)

// errNotClean ends a command under --strict. The verdict has already said why.
var errNotClean = errors.New("the report is not clean, and --strict is set")

func addStrict(cmd *cobra.Command, strict *bool) {
	cmd.Flags().BoolVar(strict, "strict", false, "exit 3 unless the report is clean: complete, with nothing for a person to look at")
}

func printVerdict(w io.Writer, issued *publish.Issued) {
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
		fmt.Fprintf(w, "  Exceptions since version %d: %s.\n", r.Version, r.Counts())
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
func verdict(issued report.Report) report.Standing      { return issued.Standing(report.SignOff{}) }
func standing(record reports.Record) report.Standing { return record.Standing(record.SignOff) }
