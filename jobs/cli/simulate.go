package cli

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"payrecon/fixtures/simulator"
	"payrecon/jobs/cli/internal/app"
	"payrecon/jobs/internal/job"
)

// exportInterval is how often the simulator looks for a day that has ended.
const exportInterval = time.Second

func (p *program) simulate() *cobra.Command {
	config := simulator.Config{Now: p.Now}
	var folders simulator.Options
	var inbound int
	cmd := &cobra.Command{
		Use:   "simulate",
		Short: "Run a simulated PayCenter, EES and core on loopback, and print settings that point at them",
		Long: "Run a simulated PayCenter, EES and core on loopback until interrupted, and print settings that point at them.\n" +
			"They keep their books in memory, so use a database of their own.",
		Args: noArgument,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !(0 <= config.BreakRate && config.BreakRate <= 1) {
				return app.Usagef("--break-rate is %g: use 0 to 1", config.BreakRate)
			}
			if inbound < 0 || inbound > simulator.MaxInboundPerHour {
				return app.Usagef("--inbound is %d: use 0 to %d", inbound, simulator.MaxInboundPerHour)
			}
			if inbound > 0 {
				config.Mix = simulator.RealMonth()
				config.Mix.InboundPerHour, config.Mix.Misposted = inbound, config.BreakRate
			}
			if folders.Statements != "" {
				config.RecordBreakRate = config.BreakRate
			}
			if err := makeFolders(&folders.Inbox, &folders.Statements, &folders.Balances); err != nil {
				return err
			}
			bank, err := simulator.Start(config)
			if err != nil {
				return err
			}
			defer bank.Close()
			p.printf("# Save this as payrecon.toml, and set these in the environment:\n")
			secrets := bank.Secrets()
			for _, name := range slices.Sorted(maps.Keys(secrets)) {
				p.printf("#   export %s=%s\n", name, secrets[name])
			}
			p.printf("# The core's exports are at %s/exports/YYYY-MM-DD once a day has ended.\n"+
				"# The networks' records are at %[1]s/statements/NAME: rtp-totals-YYYY-MM-DD.csv, rtp-items-YYYY-MM-DD.csv and fednow-YYYY-MM-DD.xml.\n"+
				"# The books' balances are at %[1]s/balances.\n\n%s", bank.URLs().Core, bank.SettingsFor(folders))
			fmt.Fprintln(p.Stderr, "The simulator is running. Interrupt it to stop.")
			for job.Sleep(cmd.Context(), exportInterval) == nil {
				if err := bank.Deliver(folders); err != nil {
					return err
				}
			}
			return nil
		},
	}
	cmd.Flags().Uint64Var(&config.Seed, "seed", 1, "`number` that picks the outcomes and the breaks")
	cmd.Flags().Float64Var(&config.BreakRate, "break-rate", 0.02, "`share` of payments that get a planted break")
	cmd.Flags().IntVar(&inbound, "inbound", 0, "receive `N` payments an hour, and add rejects, returns, fees, funding and corrections")
	cmd.Flags().DurationVar(&config.Latency, "latency", 0, "how long each reply takes")
	cmd.Flags().StringVar(&folders.Inbox, "inbox", "", "`folder` into which the core writes each business day's export")
	cmd.Flags().StringVar(&folders.Statements, "statement-inbox", "", "`folder` into which the networks write each day's record; it adds the breaks that only those show")
	cmd.Flags().StringVar(&folders.Balances, "balances-inbox", "", "`folder` into which the core writes each business day's closing balance")
	return cmd
}

// makeFolders makes those that the flags name, and their paths absolute.
func makeFolders(paths ...*string) (err error) {
	made := map[string]bool{}
	for _, path := range paths {
		if *path == "" {
			continue
		}
		if *path, err = filepath.Abs(*path); err != nil {
			return err
		}
		if made[*path] {
			return app.Usagef("%s is named as two inboxes: give each a folder of its own", *path)
		}
		made[*path] = true
		if err := os.MkdirAll(*path, 0o750); err != nil {
			return err
		}
	}
	return nil
}
