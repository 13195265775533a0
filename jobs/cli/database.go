package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"payrecon/jobs/cli/internal/app"
	"payrecon/recon"
	"payrecon/sql/custody"
	"payrecon/sql/users"
)

func (p *program) database() *cobra.Command {
	return group("database", "Manage who shares the database", p.databaseGrant(),
		p.environmentSwitch("retire", "Take out of use an environment that reads this one's events, or shares its name", (*custody.Store).Retire,
			"is retired: it keeps its history, and sends nothing."),
		p.environmentSwitch("reinstate", "Put a retired environment back in use", (*custody.Store).Reinstate, "is in use again."))
}

func (p *program) databaseGrant() *cobra.Command {
	var apply bool
	var by string
	cmd := &cobra.Command{
		Use: "grant ROLE", Short: "Print or apply the grants of an upstream system's role", Args: oneArgument,
		Long: "Print the SQL that lets a PostgreSQL role stage payments and read their results, for this institution and\n" +
			"environment only. ROLE is taken exactly as it is written.",
		RunE: func(cmd *cobra.Command, args []string) error {
			role, err := users.ParseDatabaseRole(args[0])
			if err != nil {
				return app.Usagef("%w", err)
			}
			actor, err := p.who(by)
			if err != nil {
				return err
			}
			return p.withApp(cmd.Context(), func(a *app.App) error {
				if !apply {
					grants, err := a.Users.UpstreamGrants(cmd.Context(), role)
					if err == nil {
						p.printf("BEGIN;\n%s\nCOMMIT;\n", grants)
					}
					return err
				}
				err := a.Users.GrantUpstream(cmd.Context(), role, actor, p.Now())
				if who := a.DB.Rules.Institution; err == nil {
					p.printf("The role %q can stage and follow the payments of %s in %s, and no others.\n", role, who.RoutingNumber, who.Environment)
				}
				return err
			})
		},
	}
	cmd.Flags().BoolVar(&apply, "apply", false, "run the grants instead of printing them")
	addBy(cmd, &by)
	return cmd
}

type environmentChange func(*custody.Store, context.Context, recon.Institution, recon.Actor, string, time.Time) error

func (p *program) environmentSwitch(name, short string, change environmentChange, done string) *cobra.Command {
	var flags reasonFlags
	cmd := &cobra.Command{
		Use: name + " ROUTING_NUMBER ENVIRONMENT --reason TEXT", Short: short,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 2 {
				return app.Usagef("%s takes a routing number and an environment, as in: payrecon database %[1]s 123456780 sandbox --reason TEXT", name)
			}
			by, reason, err := p.whoAndWhy(flags)
			if err != nil {
				return err
			}
			who := recon.Institution{RoutingNumber: recon.RoutingNumber(args[0]), Environment: args[1]}
			return p.withApp(cmd.Context(), func(a *app.App) error {
				err := change(a.Custody, cmd.Context(), who, by, reason, p.Now())
				if err == nil {
					p.printf("The environment %s of %s %s\n", who.Environment, who.RoutingNumber, done)
				}
				return err
			})
		},
	}
	flags.addTo(cmd)
	return cmd
}
