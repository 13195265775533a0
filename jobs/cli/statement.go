package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"payrecon/jobs/cli/internal/app"
	"payrecon/jobs/internal/ingest"
	"payrecon/recon"
	"payrecon/sql/store"
)

func (p *program) statement() *cobra.Command {
	log := p.recordLog(store.StatementFile, "the statements'", recordsInWords)
	return group("statement", "Load and inspect the networks' own records", p.statementImport(), p.statementShow(), p.importsList(log), p.importsRetract(log))
}

func (p *program) balances() *cobra.Command {
	log := p.recordLog(store.BalancesFile, "the balances'", balancesInWords)
	return group("balances", "Load and inspect the books' closing balances", p.balancesImport(), p.importsList(log), p.importsRetract(log))
}

func (p *program) recordLog(kind store.BatchKind, whose string, standing func(context.Context, *app.App) (string, error)) importLog {
	return importLog{
		kind: kind, whose: whose, afterwards: "Whatever it replaced stands again.", standing: standing,
		retract: func(ctx context.Context, a *app.App, number recon.ImportNumber, by recon.Actor, reason string) (string, error) {
			changed, err := a.Store.RetractRecord(ctx, kind, number, by, reason, p.Now())
			return fmt.Sprintf("Retracted import %d, which changes %s.", number, cmp.Or(changed.String(), "no day")), err
		},
	}
}

func recordsInWords(ctx context.Context, a *app.App) (string, error) {
	records, err := a.Store.Records(ctx, recon.Range{})
	totals, items := recon.RailDays{}, recon.RailDays{}
	for _, day := range records.Days() {
		if day.Totals != nil {
			totals.Add(day.RailDate())
		}
		if day.HasItems() {
			items.Add(day.RailDate())
		}
	}
	lines := []string{"Totals: " + cmp.Or(totals.String(), "none") + ".", "Items: " + cmp.Or(items.String(), "none") + "."}
	return strings.Join(append(lines, records.Waiting().Sentences()...), "\n"), err
}

func balancesInWords(ctx context.Context, a *app.App) (string, error) {
	balances, err := a.Store.BookBalances(ctx, recon.Range{})
	days := recon.RailDays{}
	for _, b := range balances {
		days.Add(recon.RailDate{Date: b.Date, Rail: b.Rail})
	}
	return "Balances: " + cmp.Or(days.String(), "none") + ".", err
}

// railFlag is --rail.
type railFlag struct{ word string }

func (f *railFlag) addTo(cmd *cobra.Command, usage string) {
	addChoice(cmd, &f.word, "rail", usage+": ", "rtp", "fednow")
}

func (f railFlag) or(setting recon.Rail) recon.Rail {
	for _, rail := range recon.Rails() {
		if strings.EqualFold(f.word, string(rail)) {
			return rail
		}
	}
	return setting
}

func (p *program) statementImport() *cobra.Command {
	var options ingest.ImportOptions
	var flags rangeFlags
	var rail railFlag
	cmd := &cobra.Command{
		Use:   "import FILE...",
		Short: "Load a network's own record: daily totals, items, camt or BAI2",
		Long: "Load a network's own record: daily totals or items as CSV or xlsx, camt.052, camt.053, camt.054 or BAI2.\n" +
			"A later file replaces the totals, or the items, of each day and rail that it has. A table of items covers\n" +
			"each day that has ended on which it has a row for a rail, or all of --from to --to.",
		Args: someArguments,
		RunE: func(cmd *cobra.Command, args []string) error {
			settings, days, err := p.settingsAndCovers(flags)
			if err != nil {
				return err
			}
			return p.open(cmd.Context(), settings, nil, as(options.By, func(a *app.App) error {
				a.StatementFiles.Rail = rail.or(a.StatementFiles.Rail)
				return p.importRecords(cmd.Context(), a, options, args, func(ctx context.Context, in *ingest.Input, options ingest.ImportOptions) (ingest.StatementImported, error) {
					return a.Ingest().ImportStatementOf(ctx, in, options, days)
				})
			}))
		},
	}
	flags.addTo(cmd, "that a table of items covers")
	rail.addTo(cmd, "the rail of a table that has no such column, or no rows")
	p.addImportFlags(cmd, &options)
	return cmd
}

func (p *program) balancesImport() *cobra.Command {
	var options ingest.ImportOptions
	var rail railFlag
	cmd := &cobra.Command{
		Use:   "import FILE...",
		Short: "Load the books' closing balance of each rail's settlement account",
		Long: "Load the books' closing balance of each rail's settlement account, positive when the bank has funds there.\n" +
			"A later row for a day and rail replaces the earlier.",
		Args: someArguments,
		RunE: p.inApp(func(ctx context.Context, a *app.App, args []string) error {
			a.WorkAs(options.By)
			a.BalanceFiles.Rail = rail.or(a.BalanceFiles.Rail)
			return p.importRecords(ctx, a, options, args, a.Ingest().ImportBalances)
		}),
	}
	rail.addTo(cmd, "the rail of a table that has no such column")
	p.addImportFlags(cmd, &options)
	return cmd
}

func (p *program) importRecords(ctx context.Context, a *app.App, options ingest.ImportOptions, paths []string, load ingest.RecordLoader) error {
	return p.eachInput(ctx, a, options, paths, func(ctx context.Context, in *ingest.Input, name string) error {
		var finish func()
		options.Progress, finish = p.progress(name)
		result, err := load(ctx, in, options)
		if finish(); !options.DryRun {
			p.warnOfIgnored(result.Layout)
		}
		defer p.showLayout(options, result.Layout)()
		return p.say(fmt.Sprintf("%s: %s%s", name, result, dryRunNote(options)), err)
	})
}
