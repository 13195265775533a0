package cli

import (
	"github.com/spf13/cobra"

	"payrecon/jobs/cli/internal/app"
)

func (p *program) serve() *cobra.Command {
	return &cobra.Command{
		Use:   "serve",
		Short: "Run the schedule, finance's pages and the EES listener until stopped",
		Long: "Run the stages on their schedule, take pushed events on ees.listen, and serve finance's pages,\n" +
			"/healthz, /readyz and /metrics on serve.listen. SIGTERM lets work in flight finish.",
		Args: noArgument,
		RunE: func(cmd *cobra.Command, _ []string) error {
			settings, err := p.settings()
			if err != nil {
				return err
			}
			return p.open(cmd.Context(), settings, settings.ScheduledStages(), func(a *app.App) error {
				// Pushed events and the pages do not wait for the first stage.
				if err := a.Store.CatchUp(cmd.Context()); err != nil {
					return err
				}
				return a.Serve(cmd.Context())
			})
		},
	}
}
