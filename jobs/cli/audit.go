package cli

import (
	"github.com/spf13/cobra"

	"payrecon/exporters"
	"payrecon/jobs/cli/internal/app"
	"payrecon/recon"
)

func (p *program) auditExport() *cobra.Command {
	var flags rangeFlags
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Print, as CSV, everything that people did",
		Args:  noArgument,
		RunE: func(cmd *cobra.Command, _ []string) error {
			settings, days, err := p.settingsAndDays(flags)
			if err != nil {
				return err
			}
			return p.open(cmd.Context(), settings, nil, func(a *app.App) error {
				return exporters.WriteAudit(p.Stdout, func(write func(recon.ManualAction)) error { return a.DB.Audit(cmd.Context(), days, write) })
			})
		},
	}
	flags.addTo(cmd, "of the log")
	return cmd
}
