package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"payrecon/jobs/cli/internal/app"
	"payrecon/recon"
	"payrecon/sql/users"
)

const passwordHelp = "\nThe password is asked for at a terminal, and is otherwise the first line of standard input."

func (p *program) users() *cobra.Command {
	return group("users", "Manage who can sign in to finance's pages", p.usersAdd(), p.usersPasswd(), p.usersChange(),
		p.usersSwitch("disable", "Shut a user out, however they sign in, and end their sessions", true),
		p.usersSwitch("enable", "Let a disabled user sign in again", false), p.usersList())
}

// userCommand completes a command that changes the user in its first argument. change says what it did.
func (p *program) userCommand(cmd *cobra.Command, change func(context.Context, *users.Store, users.UserChange) (string, error)) *cobra.Command {
	var by string
	addBy(cmd, &by)
	cmd.Args = oneArgument
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		actor, err := p.who(by)
		if err != nil {
			return err
		}
		return p.withApp(cmd.Context(), func(a *app.App) error {
			done, err := change(cmd.Context(), a.Users, users.UserChange{Name: args[0], By: actor, At: p.Now()})
			return p.say(args[0]+" "+done+".", err)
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
	return p.userCommand(addRole(cmd, &role), func(ctx context.Context, s *users.Store, c users.UserChange) (string, error) {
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
	return p.userCommand(cmd, func(ctx context.Context, s *users.Store, c users.UserChange) (string, error) {
		password, err := p.readPassword(ctx)
		if err != nil {
			return "", err
		}
		return "has a new password, and is signed out", s.SetPassword(ctx, c, password)
	})
}

func (p *program) usersChange() *cobra.Command {
	var role recon.Role
	cmd := &cobra.Command{Use: "change NAME --role ROLE", Short: "Change a user's role, and end their sessions"}
	return p.userCommand(addRole(cmd, &role), func(ctx context.Context, s *users.Store, c users.UserChange) (string, error) {
		return fmt.Sprintf("is now %s, and is signed out", role), s.SetRole(ctx, c, role)
	})
}

func (p *program) usersSwitch(verb, short string, disabled bool) *cobra.Command {
	cmd := &cobra.Command{Use: verb + " NAME", Short: short}
	return p.userCommand(cmd, func(ctx context.Context, s *users.Store, c users.UserChange) (string, error) {
		return "is " + verb + "d", s.SetDisabled(ctx, c, disabled)
	})
}

func (p *program) usersList() *cobra.Command {
	return p.listCommand("list", "List the users, with those who have come by single sign-on",
		[]any{"NAME", "ROLE", "SINGLE SIGN-ON", "DISABLED"},
		func(ctx context.Context, a *app.App, out *listing) error {
			users, err := a.Users.Users(ctx)
			yes := map[bool]string{true: "yes", false: "no"}
			for _, u := range users {
				out.add(u, u.Name, u.Role, yes[u.SingleSignOn], yes[u.Disabled])
			}
			return err
		})
}
