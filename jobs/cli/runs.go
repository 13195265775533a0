package cli

import (
	"time"

	"github.com/spf13/cobra"

	"payrecon/jobs/cli/internal/app"
	"payrecon/sql/ops"
)

func (p *program) runs() *cobra.Command {
	var limit limit
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "runs",
		Short: "List the run log, newest first: each stage's start, end, counts and error",
		Args:  noArgument,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return p.withApp(cmd.Context(), func(a *app.App) error {
				zone := a.DB.Rules.Zone
				runs, err := a.Ops.Runs(cmd.Context(), limit.rows())
				out := p.listing(asJSON, "RUN", "STAGE", "STARTED", "TOOK", "RESULT", "COUNTS", "MESSAGE")
				for _, run := range runs {
					took := ""
					if !run.EndedAt.IsZero() {
						took = run.EndedAt.Sub(run.StartedAt).Round(time.Millisecond).String()
					}
					out.add(runIn(zone, run), run.RunID, run.Stage, clock(run.StartedAt, zone), took, run.Result, run.Counts, run.Message)
				}
				return out.end(err)
			})
		},
	}
	limit.addTo(cmd, 30, "latest")
	addJSON(cmd, &asJSON)
	return cmd
}

func runIn(zone *time.Location, run ops.Run) ops.Run {
	run.StartedAt, run.EndedAt = run.StartedAt.In(zone), run.EndedAt.In(zone)
	return run
}
