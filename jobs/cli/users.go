package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"payrecon/jobs/cli/internal/app"
	"payrecon/recon"
	"payrecon/sql/store"
)

const passwordHelp = "\nThe password is asked for at a terminal, and is otherwise the first line of standard input."

func (p *program) users() *cobra.Command {
	return group("users", "Manage who can sign in to finance's pages", p.usersAdd(), p.usersPasswd(), p.usersRole(),
		p.usersSwitch("disable", "Shut a user out, however they sign in, and end their sessions", true),
		p.usersSwitch("enable", "Let a disabled user sign in again", false), p.usersList())
}

// userCommand completes a command that changes the user in its first argument. change says what it did.
func (p *program) userCommand(cmd *cobra.Command, change func(context.Context, *store.Store, store.UserChange) (string, error)) *cobra.Command {
	var by string
	cmd.Flags().StringVar(&by, "by", "", "your `name`, where the account is shared (default: the account's)")
	cmd.Args = cobra.ExactArgs(1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		actor, _, err := p.whoAndWhy(reasonFlags{reason: cmd.Name(), by: by})
		if err != nil {
			return err
		}
		return p.withApp(cmd.Context(), func(a *app.App) error {
			done, err := change(cmd.Context(), a.Store, store.UserChange{Name: args[0], By: actor, At: p.Now()})
			if err == nil {
				p.printf("%s %s.\n", args[0], done)
			}
			return err
		})
	}
	return cmd
}

func addRole(cmd *cobra.Command, role *recon.Role) *cobra.Command {
	addChoice(cmd, role, "role", "what they may do (required): ", recon.Roles()...)
	cobra.CheckErr(cmd.MarkFlagRequired("role"))
	return cmd
}

func (p *program) usersAdd() *cobra.Command {
	var role recon.Role
	cmd := &cobra.Command{Use: "add NAME --role ROLE", Short: "Add a user who signs in with a password"}
	cmd.Long = cmd.Short + "." + passwordHelp
	return p.userCommand(addRole(cmd, &role), func(ctx context.Context, s *store.Store, c store.UserChange) (string, error) {
		password, err := p.readPassword(ctx)
		if err != nil {
			return "", err
		}
		return "can now sign in as " + string(role), s.AddUser(ctx, c, role, password)
	})
}

func (p *program) usersPasswd() *cobra.Command {
	cmd := &cobra.Command{Use: "passwd NAME", Short: "Replace a user's password, and end their sessions"}
	cmd.Long = cmd.Short + "." + passwordHelp
	return p.userCommand(cmd, func(ctx context.Context, s *store.Store, c store.UserChange) (string, error) {
		password, err := p.readPassword(ctx)
		if err != nil {
			return "", err
		}
		return "has a new password, and is signed out", s.SetPassword(ctx, c, password)
	})
}

func (p *program) usersRole() *cobra.Command {
	var role recon.Role
	cmd := &cobra.Command{Use: "change NAME --role ROLE", Short: "Change a user's role, and end their sessions"}
	return p.userCommand(addRole(cmd, &role), func(ctx context.Context, s *store.Store, c store.UserChange) (string, error) {
		return fmt.Sprintf("is now %s, and is signed out", role), s.SetRole(ctx, c, role)
	})
}

func (p *program) usersSwitch(verb, short string, disabled bool) *cobra.Command {
	cmd := &cobra.Command{Use: verb + " NAME", Short: short}
	return p.userCommand(cmd, func(ctx context.Context, s *store.Store, c store.UserChange) (string, error) {
		return "is " + verb + "d", s.SetDisabled(ctx, c, disabled)
	})
}

func (p *program) usersList() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the users, with those who have come by single sign-on",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return p.withApp(cmd.Context(), func(a *app.App) error {
				users, err := a.Store.Users(cmd.Context())
				out := p.listing(asJSON, "NAME", "ROLE", "SINGLE SIGN-ON", "DISABLED")
				yes := map[bool]string{true: "yes", false: "no"}
				for _, u := range users {
					out.add(u, u.Name, u.Role, yes[u.SingleSignOn], yes[u.Disabled])
				}
				return out.end(err)
			})
		},
	}
	addJSON(cmd, &asJSON)
	return cmd
}

// readPassword never takes one from a flag, which others could read in the list of processes.
func (p *program) readPassword(ctx context.Context) (string, error) {
	if !isTerminal(p.Stdin) {
		return unlessStopped(ctx, func() (string, error) {
			line, err := bufio.NewReader(io.LimitReader(p.Stdin, 8*store.MaxPasswordLength)).ReadString('\n')
			if errors.Is(err, io.EOF) {
				err = nil
			}
			return strings.TrimRight(strings.TrimPrefix(line, "\uFEFF"), "\r\n"), err
		})
	}
	terminal := int(p.Stdin.(*os.File).Fd())
	echoing, err := term.GetState(terminal)
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(terminal, echoing) }() // an interrupt would leave the echo off
	var typed [2]string
	for i, prompt := range [...]string{"Password: ", "Again: "} {
		fmt.Fprint(p.Stderr, prompt)
		typed[i], err = unlessStopped(ctx, func() (string, error) {
			password, err := term.ReadPassword(terminal)
			return string(password), err
		})
		if fmt.Fprintln(p.Stderr); err != nil {
			return "", err
		}
	}
	if typed[0] != typed[1] {
		return "", errors.New("the two passwords differ: nothing was changed")
	}
	return typed[0], nil
}

// unlessStopped gives up on a read when ctx ends.
func unlessStopped(ctx context.Context, read func() (string, error)) (string, error) {
	var text string
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return text, err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
