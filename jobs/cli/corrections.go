package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"payrecon/exporters"
	"payrecon/jobs/cli/internal/app"
)

func (p *program) correctionsExport() *cobra.Command {
	var output outputFlags
	var by string
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Write the entries that put the open exceptions right, for the core's team",
		Long: "Write the entries that put the open exceptions right, judged from the facts as they are now.\n" +
			"The file has whole account numbers, so the export is logged. A later one lists these entries apart.",
		Args: noArgument,
		RunE: func(cmd *cobra.Command, _ []string) error {
			actor, err := p.who(by)
			if err != nil {
				return err
			}
			format, err := p.chooseFormat(output, exporters.CSV)
			if err != nil {
				return err
			}
			if format == exporters.JSON {
				return app.Usagef("corrections come as xlsx or csv")
			}
			countsTo := p.Stdout
			if output.path == "-" {
				countsTo = p.Stderr
			}
			return p.withApp(cmd.Context(), func(a *app.App) error {
				done, err := a.Publish().ExportCorrections(cmd.Context(), actor, "", format, p.destination(output.path))
				if err != nil {
					return err
				}
				if fmt.Fprintln(countsTo, done); done.Path != "" {
					fmt.Fprintf(countsTo, "  %s\n", done.Path)
				}
				return nil
			})
		},
	}
	output.addTo(cmd, "csv", "report.dir", exporters.XLSX, exporters.CSV)
	addBy(cmd, &by)
	return cmd
}
