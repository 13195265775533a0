package cli

import (
	"errors"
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
			if err := errors.Join(makeFolder(&folders.Inbox), makeFolder(&folders.Statements)); err != nil {
				return err
			}
			if folders.Inbox != "" && folders.Inbox == folders.Statements {
				return app.Usagef("--inbox and --statement-inbox are one folder: give each its own")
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
				"# The books' balances, for `payrecon balances import`, are at %[1]s/balances.\n\n%s", bank.URLs().Core, bank.SettingsFor(folders))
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
	return cmd
}

// makeFolder makes the one that a flag names, if it names one, and its path absolute.
func makeFolder(path *string) (err error) {
	if *path == "" {
		return nil
	}
	if *path, err = filepath.Abs(*path); err != nil {
		return err
	}
	return os.MkdirAll(*path, 0o750)
}
