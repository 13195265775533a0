package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"payrecon/jobs"
	"payrecon/jobs/cli/internal/app"
	"payrecon/jobs/internal/job"
	"payrecon/sql/ops"
)

func (p *program) run() *cobra.Command {
	var flags rangeFlags
	var strict, dryRun bool
	order := strings.Join(app.StageNames(), ", ")
	cmd := &cobra.Command{
		Use:   "run [STAGE...]",
		Short: "Run the named stages, or all: " + order,
		Long: "Run the named stages, or all, in this order: " + order + ".\n" +
			"With a range it refreshes the facts and reruns that report: it never dispatches. The nightly position stays,\n" +
			"unless that completes an incomplete nightly report of the same days.\n" +
			"When no day is left to report, --strict judges the latest version of the last nightly report.",
		ValidArgs: app.StageNames(),
		RunE: func(cmd *cobra.Command, args []string) error {
			request := jobs.RunRequest{Finished: p.printStage}
			for _, name := range args {
				if !slices.Contains(app.StageNames(), name) {
					return app.Usagef("%q is not a stage: use %s", name, order)
				}
				request.Stages = append(request.Stages, job.Stage(name))
			}
			settings, days, err := p.settingsAndDays(flags)
			if request.Days = days; err != nil {
				return err
			}
			if strict && !request.Includes(job.Report) {
				return app.Usagef("--strict judges a report: add the report stage, or leave it out")
			}
			if dryRun {
				if !slices.Equal(request.Stages, []job.Stage{job.Dispatch}) || !request.Includes(job.Dispatch) {
					return app.Usagef("--dry-run goes with the dispatch stage alone, and no range: payrecon run dispatch --dry-run")
				}
				return p.open(cmd.Context(), settings, nil, func(a *app.App) error { return p.previewDispatch(cmd.Context(), a) })
			}
			working := slices.DeleteFunc(job.Stages(), func(stage job.Stage) bool { return !request.Includes(stage) })
			return p.open(cmd.Context(), settings, working, func(a *app.App) error {
				result, err := a.Run(cmd.Context(), request)
				if result.Report != nil {
					printVerdict(p.Stdout, result.Report)
				}
				switch failed := result.Failed(); {
				case err != nil:
					return err
				case len(failed) > 0:
					return fmt.Errorf("the run failed in %s", strings.Join(failed, ", "))
				case strict && result.Report == nil:
					return p.judgeLastNight(cmd.Context(), a)
				case strict && !result.Report.Clean():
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

// judgeLastNight is --strict for a run that had no day left to report. A scheduler that tries again
// after status 3 must not be told that all is well.
func (p *program) judgeLastNight(ctx context.Context, a *app.App) error {
	last, err := a.Reports.LastNight(ctx)
	if last == nil {
		return err
	}
	p.printf("The report for %s stands at version %d: %s.\n", last.Range, last.Version, standing(*last))
	if last.SignOff.OutOfDate() {
		p.printf("  %s\n  Rerun it: payrecon report --from %s --to %s\n", strings.Join(last.SignOff.OutOfDateBecause, "\n  "), last.From, last.To)
	}
	if !last.Clean() {
		return errNotClean
	}
	return nil
}

// printStage gives the result on standard output, and the cause of a failure on standard error.
func (p *program) printStage(run ops.Run) {
	line := fmt.Sprintf("%-9s %-10s %s", run.Stage, run.Result, run.Counts)
	if run.Result == ops.Skipped {
		line = strings.TrimRight(line, " ") + " (" + run.Message + ")"
	}
	p.printf("%s\n", strings.TrimRight(line, " "))
	if run.Result == ops.Failed {
		p.log.Error(run.Message, "run", run.RunID, "stage", run.Stage)
	}
}

func (p *program) runs() *cobra.Command {
	var limit limit
	cmd := p.listCommand("runs", "List the run log, newest first: each stage's start, end, counts and error",
		[]any{"RUN", "STAGE", "STARTED", "TOOK", "RESULT", "COUNTS", "MESSAGE"},
		func(ctx context.Context, a *app.App, out *listing) error {
			zone := a.DB.Rules.Zone
			runs, err := a.Ops.Runs(ctx, limit.rows())
			for _, run := range runs {
				took := ""
				if !run.EndedAt.IsZero() {
					took = run.EndedAt.Sub(run.StartedAt).Round(time.Millisecond).String()
				}
				out.add(runIn(zone, run), run.RunID, run.Stage, clock(run.StartedAt, zone), took, run.Result, run.Counts, run.Message)
			}
			return err
		})
	limit.addTo(cmd, 30, "latest")
	return cmd
}

func runIn(zone *time.Location, run ops.Run) ops.Run {
	run.StartedAt, run.EndedAt = run.StartedAt.In(zone), run.EndedAt.In(zone)
	return run
}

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
