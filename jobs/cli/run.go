package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"payrecon/jobs"
	"payrecon/jobs/cli/internal/app"
	"payrecon/sql/store"
)

func stageNames() (names []string) {
	for _, stage := range jobs.Stages() {
		names = append(names, string(stage))
	}
	return names
}

func (p *program) run() *cobra.Command {
	var flags rangeFlags
	var strict, dryRun bool
	order := strings.Join(stageNames(), ", ")
	cmd := &cobra.Command{
		Use:   "run [STAGE...]",
		Short: "Run the named stages, or all: " + order,
		Long: "Run the named stages, or all, in this order: " + order + ".\n" +
			"With a range it refreshes the facts and reruns that report: it never dispatches. The nightly position stays,\n" +
			"unless that completes an incomplete nightly report of the same days.",
		ValidArgs: stageNames(),
		RunE: func(cmd *cobra.Command, args []string) error {
			request := jobs.RunRequest{Finished: p.printStage}
			for _, name := range args {
				if !slices.Contains(stageNames(), name) {
					return app.Usagef("%q is not a stage: use %s", name, order)
				}
				request.Stages = append(request.Stages, jobs.Stage(name))
			}
			settings, days, err := p.settingsAndDays(cmd, &flags)
			if request.Days = days; err != nil {
				return err
			}
			if dryRun {
				if !slices.Equal(request.Stages, []jobs.Stage{jobs.Dispatch}) || !request.Includes(jobs.Dispatch) {
					return app.Usagef("--dry-run goes with the dispatch stage alone, and no range: payrecon run dispatch --dry-run")
				}
				return p.open(cmd.Context(), settings, nil, func(a *app.App) error { return p.previewDispatch(cmd.Context(), a) })
			}
			working := slices.DeleteFunc(jobs.Stages(), func(stage jobs.Stage) bool { return !request.Includes(stage) })
			return p.open(cmd.Context(), settings, working, func(a *app.App) error {
				result, err := a.Run(cmd.Context(), request)
				if result.Report != nil {
					printVerdict(p.Stdout, result.Report)
				}
				switch failed := result.Failed(); {
				case err != nil:
					return err
				case len(failed) > 0:
					return fmt.Errorf("the run failed in %s", strings.Join(failed, " and "))
				case strict && result.Report != nil && !result.Report.Clean():
					return errNotClean
				}
				return nil
			})
		},
	}
	flags.addTo(cmd, "of a rerun")
	addStrict(cmd, &strict)
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "with dispatch alone: show what would be sent or held, and change nothing")
	return cmd
}

// printStage gives the result on standard output, and the cause of a failure on standard error.
func (p *program) printStage(run store.Run) {
	line := fmt.Sprintf("%-9s %-10s %s", run.Stage, run.Result, run.Counts)
	if run.Result == store.Skipped {
		line = strings.TrimRight(line, " ") + " (" + run.Message + ")"
	}
	p.printf("%s\n", strings.TrimRight(line, " "))
	if run.Result == store.Failed {
		p.log.Error(run.Message, "run", run.RunID, "stage", run.Stage)
	}
}

func (p *program) runs() *cobra.Command {
	var limit int
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "runs",
		Short: "Show the run log: each stage's start, end, counts and error",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if limit < 1 {
				return app.Usagef("--limit is %d: use 1 or more", limit)
			}
			return p.withApp(cmd.Context(), func(a *app.App) error {
				runs, err := a.Store.Runs(cmd.Context(), limit)
				if err != nil {
					return err
				}
				if asJSON {
					return p.printJSON(runs)
				}
				out := newTable(p.Stdout)
				out.row("RUN", "STAGE", "STARTED", "TOOK", "RESULT", "COUNTS", "MESSAGE")
				for _, run := range runs {
					took := ""
					if !run.EndedAt.IsZero() {
						took = run.EndedAt.Sub(run.StartedAt).Round(time.Millisecond).String()
					}
					out.row(run.RunID, run.Stage, clock(run.StartedAt, a.Store.Rules().Zone), took, run.Result, run.Counts, run.Message)
				}
				return out.Flush()
			})
		},
	}
	cmd.Flags().IntVar(&limit, "limit", 30, "how many stages to show, newest first")
	addJSON(cmd, &asJSON)
	return cmd
}

func addJSON(cmd *cobra.Command, asJSON *bool) {
	cmd.Flags().BoolVar(asJSON, "json", false, "print JSON")
}
