// Package cli is payrecon's command line.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"payrecon/jobs/cli/internal/app"
	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/publish"
	"payrecon/recon"
)

// Exit statuses.
const (
	exitFailed   = 1
	exitUsage    = 2
	exitNotClean = 3
)

// Process is what a command sees of the world.
type Process struct {
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(string) string
	// Now dates all work, and SystemClock is compared with the database's clock. It is time.Now if nil.
	Now, SystemClock func() time.Time
}

// program holds what the commands share.
type program struct {
	Process
	log                          *slog.Logger
	config, databaseURL, dataDir string
	logFormat                    string
	// stopsPayments is set for the one command that a wrong clock must not refuse.
	stopsPayments bool
}

// Main runs one command and returns its exit status. When ctx ends, work in flight is finished.
func Main(ctx context.Context, process Process) int {
	// A closed pipe, as after `| head`, must fail the write, and not kill the process in mid-stage.
	closedPipe := make(chan os.Signal, 1)
	signal.Notify(closedPipe, syscall.SIGPIPE)
	defer signal.Stop(closedPipe)
	p := &program{Process: process, log: slog.New(slog.NewTextHandler(process.Stderr, nil))}
	root := p.root()
	// cobra reports mistakes on the command line before this is called.
	parsed := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		if err := errors.Join(cmd.ValidateRequiredFlags(), refuseEmptyFlags(cmd)); err != nil {
			return err
		}
		parsed, p.stopsPayments = true, cmd.CommandPath() == "payrecon dispatch pause"
		return p.chooseLog()
	}
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if !parsed {
		err = app.Usagef("%w\nSee `%s --help`", err, cmd.CommandPath())
	}
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		err = errors.New("stopped before it was done")
	}
	if p.logFormat == "json" && parsed {
		p.log.Error(err.Error())
	} else {
		fmt.Fprintln(process.Stderr, "payrecon:", err)
	}
	switch _, usage := errors.AsType[app.UsageError](err); {
	case usage:
		return exitUsage
	case errors.Is(err, errNotClean):
		return exitNotClean
	default:
		return exitFailed
	}
}

func (p *program) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "payrecon",
		Short: "Send instant payments through PayCenter, and reconcile them every night",
		Long: "payrecon sends a bank's queued RTP and FedNow payments through Jack Henry PayCenter, follows each\n" +
			"to its end, and proves that requests, network events and the core ledger agree.\n\nStart with `payrecon demo`.",
		Version: publish.Version(), SilenceErrors: true, SilenceUsage: true,
	}
	root.SetArgs(append([]string{}, p.Args...))
	root.SetIn(p.Stdin)
	root.SetOut(p.Stdout)
	root.SetErr(p.Stderr)
	flags := root.PersistentFlags()
	flags.StringVar(&p.config, "config", "", "settings `file` (PAYRECON_CONFIG, default payrecon.toml)")
	flags.StringVar(&p.databaseURL, "database-url", "", "PostgreSQL `URL`, or private for payrecon's own server (PAYRECON_DATABASE_URL)")
	flags.StringVar(&p.dataDir, "data-dir", "", "`folder` of the private database (PAYRECON_DATA_DIR)")
	flags.StringVar(&p.logFormat, "log-format", "", "`format` of the log on standard error: text or json (PAYRECON_LOG_FORMAT, default text)")
	root.AddCommand(
		p.demo(), p.init(), p.run(), p.runs(), p.report(), p.serve(), p.simulate(), p.status(),
		p.doctor(),
		group("transfers", "Queue, inspect and act on payments", append(p.transferActions(), p.transfersImport(), p.transfersList(), p.transfersShow())...),
		group("dispatch", "Pause and resume sending", p.dispatchSwitches()...),
		group("events", "Load and inspect EES events", p.eventsImport(), p.eventsList(), p.eventsRetry(),
			p.eventsUnreadable(), p.eventsExport(), p.eventsDismiss()),
		p.statement(), p.balances(),
		p.reports(),
		group("exceptions", "Inspect exceptions and their history", p.exceptionsList(), p.exceptionsShow()),
		group("corrections", "Hand correcting entries to the core's team", p.correctionsExport()),
		p.outbox(), p.users(), p.database(),
		group("rules", "Inspect the standing rules", p.rulesList()),
		group("audit", "Read the log of what people did", p.auditExport()),
		p.ledger(),
	)
	return root
}

// group makes a command that only holds others. Naming none of them is a mistake, not a success.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		return app.Usagef("%s needs a command: see `%s --help`", name, cmd.CommandPath())
	}}
	cmd.AddCommand(commands...)
	return cmd
}

func (p *program) chooseLog() error {
	switch p.logFormat = cmp.Or(p.logFormat, p.Getenv("PAYRECON_LOG_FORMAT"), "text"); p.logFormat {
	case "text":
	case "json":
		p.log = slog.New(slog.NewJSONHandler(p.Stderr, nil))
	default:
		return app.Usagef("--log-format (PAYRECON_LOG_FORMAT) is %q: use text or json", p.logFormat)
	}
	return nil
}

func (p *program) configPath() string {
	return cmp.Or(p.config, p.Getenv("PAYRECON_CONFIG"), "payrecon.toml")
}

func (p *program) settings() (app.Settings, error) { return app.Load(p.configPath()) }

func (p *program) host() app.Host {
	return app.Host{
		DatabaseURL: p.databaseURL, DataDir: cmp.Or(p.dataDir, p.Getenv("PAYRECON_DATA_DIR")),
		Getenv: p.Getenv, Now: p.Now, SystemClock: p.SystemClock, AnyClock: p.stopsPayments, Log: p.log,
	}
}

// withApp loads the settings, opens the database and does work. Opening changes no fact and no
// status, unless it upgrades them: whatever stores or judges catches up by itself.
func (p *program) withApp(ctx context.Context, work func(*app.App) error) error {
	settings, err := p.settings()
	if err != nil {
		return err
	}
	return p.open(ctx, settings, nil, work)
}

// inApp is withApp as the whole of a command.
func (p *program) inApp(work func(ctx context.Context, a *app.App, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		return p.withApp(cmd.Context(), func(a *app.App) error { return work(cmd.Context(), a, args) })
	}
}

// open is withApp for a command that has read the settings itself, or that runs stages.
func (p *program) open(ctx context.Context, settings app.Settings, stages []job.Stage, work func(*app.App) error) (err error) {
	a, err := app.Open(ctx, settings, p.host(), stages...)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, a.Close()) }()
	a.WorkAs(p.actor(""))
	return work(a)
}

// as has work done under a person's name.
func as(by recon.Actor, work func(*app.App) error) func(*app.App) error {
	return func(a *app.App) error {
		a.WorkAs(by)
		return work(a)
	}
}
