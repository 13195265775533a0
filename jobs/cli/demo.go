package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"payrecon/jobs/cli/internal/app"
	"payrecon/jobs/cli/internal/demo"
	"payrecon/jobs/internal/publish"
	"payrecon/recon"
	"payrecon/recon/report"
)

const maxDemoTransfers = 1_000_000

func (p *program) demo() *cobra.Command {
	var options demo.Options
	var serve bool
	var listen string
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Play a week of nightly runs against the simulator",
		Long:  "Play a week of nightly runs against the simulator, through the real stages, on a throw-away database.\nIt ignores any settings and any configured database.",
		Args:  noArgument,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if options.Transfers < 1 || options.Transfers > maxDemoTransfers {
				return app.Usagef("--transfers is %d: use 1 to %d", options.Transfers, maxDemoTransfers)
			}
			if p.Getenv(app.ExternalOnly) != "" {
				return app.Usagef("demo needs a throw-away PostgreSQL server of its own, and none can be started here (%s is set): "+
					"run it outside the container, with `go run . demo`", app.ExternalOnly)
			}
			fmt.Fprintf(p.Stderr, "Playing a week of %s sent and %d received against the simulator. No real money moves.\n",
				plural(options.Transfers, "payment"), options.Inbound())
			night := 0
			options.NightDone = func(report report.Report) {
				night++
				fmt.Fprintf(p.Stderr, "  night %d of %d  %-24s  %s\n", night, demo.Nights, report.Range, verdict(report))
			}
			if options.WeekDone, options.Serving = p.printWeek, p.printSignIns; serve || cmd.Flags().Changed("listen") {
				options.Listen = listen
			}
			return demo.Play(cmd.Context(), options, p.log)
		},
	}
	cmd.Flags().IntVar(&options.Transfers, "transfers", 1000, "send `N` payments in the week, and receive twice as many, up to 100,000")
	cmd.Flags().Uint64Var(&options.Seed, "seed", 1, "`number` that picks the payments and the breaks")
	cmd.Flags().StringVar(&options.OutDir, "out", "payrecon-demo", "`folder` for the workbook")
	cmd.Flags().BoolVar(&serve, "serve", false, "then open finance's pages on the week, until interrupted")
	cmd.Flags().StringVar(&listen, "listen", demo.DefaultListen, "loopback `address` of finance's pages, which implies --serve")
	return cmd
}

func (p *program) printSignIns(url string, signIns []demo.SignIn) {
	p.printf("\nFinance's pages are at %s until you interrupt this. Sign in as:\n", url)
	for _, account := range signIns {
		p.printf("  %s  %s\n", account.Name, account.Password)
	}
}

func (p *program) printWeek(week *publish.Issued) error {
	p.printf("\n%s: %s.\n\n", week.Range, verdict(week.Report))
	count := func(name string, n int) { p.printf("  %-28s %7d\n", name, n) }
	count("Matched", week.Summary.Matched)
	count("  after a correction", week.Lines[report.SectionCorrected])
	count("Returns", week.Lines[report.SectionReturns])
	count("Waiting", week.Summary.Waiting)
	for _, total := range week.ByType {
		p.printf("  %-28s %7d %14s\n", total.Type.Title(), total.Count, total.Amount.Dollars())
	}
	if b := week.LastBalance(recon.RTP); b != nil {
		p.printf("\nRTP's balance on %s: network %s, books %s, reconciling items %s, difference %s.\n",
			b.Date, b.Network.Dollars(), b.Books.Dollars(), b.Reconciling.Dollars(), b.Difference.Dollars())
	}
	_, err := fmt.Fprintf(p.Stdout, "%s\nWorkbook: %s\n", week.Checks().Scope(), week.Path)
	return err
}
