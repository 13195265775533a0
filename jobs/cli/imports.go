package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"payrecon/jobs/cli/internal/app"
	"payrecon/jobs/internal/ingest"
	"payrecon/jobs/internal/wire/sheet"
	"payrecon/recon"
)

// withInput opens a file, or standard input for "-", and shows progress while work loads it.
func (p *program) withInput(path string, work func(in *ingest.Input, name string) error) error {
	name, read := "standard input", func() (*ingest.Input, error) { return ingest.ReadInput("standard input", p.Stdin) }
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		name, read = filepath.Base(path), func() (*ingest.Input, error) { return ingest.ReadFile(file) }
	}
	in, err := read()
	if err != nil {
		return err
	}
	defer in.Close()
	return work(in, name)
}

// eachInput gives every file its turn, whatever became of those before it.
func (p *program) eachInput(ctx context.Context, a *app.App, options ingest.ImportOptions, paths []string,
	work func(ctx context.Context, in *ingest.Input, name string) error,
) error {
	return a.Ingest().Importing(ctx, options, func(ctx context.Context) (err error) {
		for _, path := range paths {
			if ctx.Err() == nil {
				err = errors.Join(err, p.withInput(path, func(in *ingest.Input, name string) error { return work(ctx, in, name) }))
			}
		}
		return cmp.Or(err, ctx.Err())
	})
}

func (p *program) addImportFlags(cmd *cobra.Command, options *ingest.ImportOptions) {
	var by string
	addBy(cmd, &by)
	cmd.PreRunE = func(*cobra.Command, []string) (err error) {
		options.By, err = p.who(by)
		return err
	}
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "show how the file is read, and store nothing")
}

// showLayout starts a dry run's output, and finish ends it with the settings that the file needs.
func (p *program) showLayout(options ingest.ImportOptions, layout sheet.Layout) (finish func()) {
	if !options.DryRun || layout.Needs == nil {
		return func() {}
	}
	if text := layout.String(); text != "" {
		p.printf("%s\n", text)
	}
	return func() { p.printf("%s\n", app.SettingsToPaste(*layout.Needs)) }
}

func dryRunNote(options ingest.ImportOptions) string {
	if options.DryRun {
		return " Dry run: nothing was stored."
	}
	return ""
}

func (p *program) warnOfIgnored(layout sheet.Layout) {
	if headers := layout.Ignored(); len(headers) > 0 && len(layout.Needs.Doubted) == 0 {
		fmt.Fprintf(p.Stderr, "Ignored columns: %s\n", strings.Join(headers, ", "))
	}
}

func (p *program) transfersImport() *cobra.Command {
	var options ingest.TransfersOptions
	var yes bool
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Queue the payments in a file, or record ones that were already sent",
		Long:  "Queue the payments in a file, or record ones that were already sent.\nAt a terminal it shows their count and total, and asks before it queues them. A script is not asked.",
		Args:  oneArgument,
		RunE: p.inApp(func(ctx context.Context, a *app.App, args []string) error {
			a.WorkAs(options.By)
			return p.withInput(args[0], func(in *ingest.Input, name string) error {
				// The first reading warns, which on a terminal is before the question. A dry run shows the whole layout.
				warn := !options.Sent && !options.DryRun
				load := func(options ingest.TransfersOptions) (ingest.TransfersImported, error) {
					var finish func()
					options.Progress, finish = p.progress(name)
					result, err := a.Ingest().ImportTransfers(ctx, in, options)
					if finish(); warn {
						p.warnOfIgnored(result.Layout)
					}
					warn = false
					return result, err
				}
				if !options.Sent && !options.DryRun && !yes && isTerminal(p.Stdin) {
					if err := p.confirmQueueing(ctx, options, load); err != nil {
						return err
					}
				}
				result, err := load(options)
				defer p.showLayout(options.ImportOptions, result.Layout)()
				if err == nil {
					p.printTransfersImported(name, result, options)
				}
				return err
			})
		}),
	}
	cmd.Flags().BoolVar(&options.Sent, "sent", false, "the file is history: reconcile its payments, and never send them")
	cmd.Flags().BoolVar(&options.SkipInvalid, "skip-invalid", false, "load the sound rows of a file that has faulty ones")
	addYes(cmd, &yes)
	p.addImportFlags(cmd, &options.ImportOptions)
	return cmd
}

// confirmQueueing asks after a dry run, so that no lock is held while a person thinks.
func (p *program) confirmQueueing(ctx context.Context, options ingest.TransfersOptions, load func(ingest.TransfersOptions) (ingest.TransfersImported, error)) error {
	options.DryRun = true
	preview, err := load(options)
	if err != nil || preview.Admitted.Count == 0 {
		return err
	}
	return p.confirm(ctx, fmt.Sprintf("Queue %s? Once sent, they cannot be recalled.", payments(preview.Admitted)))
}

func (p *program) printTransfersImported(name string, result ingest.TransfersImported, options ingest.TransfersOptions) {
	verb := "queued"
	if options.Sent {
		verb = "recorded as sent"
	}
	p.printf("%s: %s %s, totalling %s; %d already known.%s%s\n", name, plural(result.Admitted.Count, "payment"), verb,
		result.Admitted.Amount.Dollars(), result.Duplicates, ingest.LeftOutNote(result.Layout), dryRunNote(options.ImportOptions))
	if result.Skipped.Rows > 0 {
		fmt.Fprintf(p.Stderr, "Skipped %s:%s\n", plural(result.Skipped.Rows, "faulty row"), result.Skipped)
	}
	if result.Barred.Rows > 0 {
		fmt.Fprintf(p.Stderr, "%s will be held, and never sent:%s\n", plural(result.Barred.Rows, "row"), result.Barred)
	}
	if result.Reused.Rows > 0 {
		fmt.Fprintf(p.Stderr, "%s will not be paid, and will be reported as not_sent:%s\n", plural(result.Reused.Rows, "row"), result.Reused)
	}
}

func (p *program) eventsImport() *cobra.Command {
	var options ingest.ImportOptions
	cmd := &cobra.Command{
		Use:   "import FILE...",
		Short: "Load saved EES XML: pushes, search replies or bare arrays",
		Args:  someArguments,
		RunE: p.inApp(func(ctx context.Context, a *app.App, args []string) error {
			a.WorkAs(options.By)
			return p.eachInput(ctx, a, options, args, func(ctx context.Context, in *ingest.Input, name string) error {
				var finish func()
				options.Progress, finish = p.progress(name)
				result, err := a.Ingest().ImportEvents(ctx, in, options)
				if finish(); err == nil {
					p.printf("%s: %s, %d new, of which %d held and %d not ours.%s\n", name, plural(result.Events, "event"),
						result.New, result.Held, result.NotOurs, dryRunNote(options))
					if result.NotOurs > 0 && result.NotOurs == result.New {
						fmt.Fprintf(p.Stderr, "If they should be ours, set ees.inst_id and ees.prod_env to their InstId and ProdEnv, or to %q where they have none. "+
							"`payrecon doctor --events FILE` shows both. They need no second import.\n", recon.Unstated)
					}
				}
				return err
			})
		}),
	}
	p.addImportFlags(cmd, &options)
	return cmd
}

func (p *program) ledgerImport() *cobra.Command {
	var options ingest.LedgerOptions
	var flags rangeFlags
	cmd := &cobra.Command{
		Use:   "import FILE...",
		Short: "Load the core's postings",
		Long: "Load the core's postings. A file covers each day on which it has a posting, or all of --from to --to,\n" +
			"once the core has closed that day (ledger.closed_at), and unless the file was written before the day ended.",
		Args: someArguments,
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			settings, days, err := p.settingsAndCovers(flags)
			if err != nil {
				return err
			}
			options.Covers = days
			return p.open(ctx, settings, nil, as(options.By, func(a *app.App) error {
				return p.eachInput(ctx, a, options.ImportOptions, args, func(ctx context.Context, in *ingest.Input, name string) error {
					var finish func()
					options.Progress, finish = p.progress(name)
					result, err := a.Ingest().ImportLedger(ctx, in, options)
					if finish(); !options.DryRun {
						p.warnOfIgnored(result.Layout)
					}
					defer p.showLayout(options.ImportOptions, result.Layout)()
					return p.say(fmt.Sprintf("%s: %s%s", name, result, dryRunNote(options.ImportOptions)), err)
				})
			}))
		},
	}
	flags.addTo(cmd, "that the file covers")
	p.addImportFlags(cmd, &options.ImportOptions)
	return cmd
}

// settingsAndCovers reads the days that a person says a file covers.
func (p *program) settingsAndCovers(flags rangeFlags) (app.Settings, recon.Range, error) {
	settings, days, err := p.settingsAndDays(flags)
	if err == nil && days.To > settings.Rules().DateOf(p.Now()) {
		err = app.Usagef("--to %s is in the future: a file cannot cover a day that has not begun", days.To)
	}
	return settings, days, err
}
