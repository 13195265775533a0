package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/user"
	"strings"

	"github.com/spf13/cobra"

	"payrecon/jobs/cli/internal/app"
	"payrecon/recon"
)

// reasonFlags are --reason and --by, which every change by a person takes.
type reasonFlags struct{ reason, by string }

// addTo takes a reason that is set already as the default.
func (f *reasonFlags) addTo(cmd *cobra.Command) {
	usage := "`text` that says why, for the record"
	if f.reason == "" {
		usage += " (required)"
	}
	cmd.Flags().StringVar(&f.reason, "reason", f.reason, usage)
	addBy(cmd, &f.by)
}

func addBy(cmd *cobra.Command, by *string) {
	cmd.Flags().StringVar(by, "by", "", "your `name`, where the account is shared (default: the account's)")
}

func (p *program) whoAndWhy(f reasonFlags) (recon.Actor, string, error) {
	if err := recon.CheckNote("--reason", f.reason); err != nil {
		return "", "", app.Usagef("%w: say why, for the record", err)
	}
	actor, err := p.who(f.by)
	return actor, recon.OneLine(f.reason), err
}

// decision is a person's order: what it is about, who gave it, and why.
type decision[Subject any] struct {
	subject Subject
	by      recon.Actor
	reason  string
}

// decisionCommand completes a command that takes --reason and --by. parse reads its arguments before
// the database is touched, and carryOut says what it did.
func decisionCommand[Subject any](p *program, cmd *cobra.Command, parse func(args []string) (Subject, error),
	carryOut func(context.Context, *app.App, decision[Subject]) (string, error),
) *cobra.Command {
	var flags reasonFlags
	flags.addTo(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var d decision[Subject]
		if d.by, d.reason, err = p.whoAndWhy(flags); err != nil {
			return err
		}
		if d.subject, err = parse(args); err != nil {
			return err
		}
		return p.withApp(cmd.Context(), func(a *app.App) error { return p.say(carryOut(cmd.Context(), a, d)) })
	}
	return cmd
}

// who checks the name from --by.
func (p *program) who(by string) (recon.Actor, error) {
	name := recon.OneLine(by)
	if strings.ContainsAny(name, "()") {
		return "", app.Usagef("--by has a bracket: give the name alone, since the account is added in brackets")
	}
	if err := recon.CheckNote("--by", name); err != nil && name != "" {
		return "", app.Usagef("%w", err)
	}
	return p.actor(name), nil
}

// actor always records the account and the host, beside any name that was given.
func (p *program) actor(name string) recon.Actor {
	account := fmt.Sprint("uid ", os.Getuid()) // a container's account may have no name
	if current, err := user.Current(); err == nil {
		account = current.Username
	}
	account = cmp.Or(p.Getenv("SUDO_USER"), account)
	host, _ := os.Hostname() // no command fails for want of it
	return recon.Actor(fmt.Sprintf("%s (%s on %s)", cmp.Or(name, account), account, cmp.Or(host, "an unnamed host")))
}
