package cli

import (
	"context"
	"fmt"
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
					return p.say("BEGIN;\n"+grants+"\nCOMMIT;", err)
				}
				who := a.DB.Rules.Institution
				err := a.Users.GrantUpstream(cmd.Context(), role, actor, p.Now())
				return p.say(fmt.Sprintf("The role %q can stage and follow the payments of %s in %s, and no others.", role, who.RoutingNumber, who.Environment), err)
			})
		},
	}
	cmd.Flags().BoolVar(&apply, "apply", false, "run the grants instead of printing them")
	addBy(cmd, &by)
	return cmd
}

type environmentChange func(*custody.Store, context.Context, recon.Institution, recon.Actor, string, time.Time) error

func (p *program) environmentSwitch(name, short string, change environmentChange, done string) *cobra.Command {
	cmd := &cobra.Command{Use: name + " ROUTING_NUMBER ENVIRONMENT --reason TEXT", Short: short, PreRunE: func(_ *cobra.Command, args []string) error {
		if len(args) != 2 {
			return app.Usagef("%s takes a routing number and an environment, as in: payrecon database %[1]s 123456780 sandbox --reason TEXT", name)
		}
		return nil
	}}
	named := func(args []string) (recon.Institution, error) {
		return recon.Institution{RoutingNumber: recon.RoutingNumber(args[0]), Environment: args[1]}, nil
	}
	return decisionCommand(p, cmd, named, func(ctx context.Context, a *app.App, d decision[recon.Institution]) (string, error) {
		err := change(a.Custody, ctx, d.subject, d.by, d.reason, p.Now())
		return fmt.Sprintf("The environment %s of %s %s", d.subject.Environment, d.subject.RoutingNumber, done), err
	})
}
