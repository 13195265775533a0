package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"payrecon/jobs/cli/internal/app"
	"payrecon/recon"
	"payrecon/sql/reports"
)

// bothDirections is the --direction that also takes what was sent through another channel.
const bothDirections recon.Direction = "both"

func (p *program) transfersList() *cobra.Command {
	var flags filterFlags
	var limit limit
	var amounts string
	var asJSON bool
	f := recon.PaymentFilter{Direction: recon.Outbound}
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the payments that were requested here, the inbound ones, or all, oldest first",
		Args:  noArgument,
		RunE: func(cmd *cobra.Command, _ []string) error {
			settings, err := p.settingsAndFilter(&flags)
			if err != nil {
				return err
			}
			f.Days, f.BatchID, f.Submission = flags.Days, flags.BatchID, flags.Submission
			if f.Direction == recon.Inbound && (f.BatchID != "" || f.Submission != "" || f.Funds != "") {
				return app.Usagef("--batch, --submission and --funds pick only outbound payments: pick inbound ones by --outcome, --from and --to")
			}
			if f.Amounts, err = recon.ParseAmountRange(amounts); err != nil {
				return app.Usagef("--amount: %w", err)
			}
			if err := f.Check(); err != nil {
				return app.Usagef("%w", err)
			}
			if f.Requested = f.Direction == recon.Outbound; f.Direction != recon.Inbound {
				f.Direction = ""
			}
			return p.open(cmd.Context(), settings, nil, func(a *app.App) error {
				return p.listPayments(cmd.Context(), a, reports.Search{PaymentFilter: f, Limit: limit.rows()}, asJSON)
			})
		},
	}
	flags.addTo(cmd)
	cmd.Flags().StringVar(&amounts, "amount", "", "only those of these `dollars`: 1250.00, or a range such as 100..250, 100.. or ..250")
	cmd.Flags().StringVar(&f.Name, "name", "", "only those with these `words` in their parties' names")
	cmd.Flags().StringVar((*string)(&f.Account), "account", "", "only those from or to this account: its whole `number`, or just its last four digits")
	addChoice(cmd, &f.Direction, "direction", "which payments to list: ", recon.Outbound, recon.Inbound, bothDirections)
	rails := recon.Rails()
	addChoice(cmd, &f.Rail, "rail", "only those on: ", rails[:]...)
	addChoice(cmd, &f.State, "state", "only those that the last report left: ", recon.SoughtStates()...)
	addChoice(cmd, &f.Outcome, "outcome", "only those whose outcome is: ", recon.Outcomes()...)
	addChoice(cmd, &f.Funds, "funds", "only those whose funds are: ", recon.Untouched, recon.Debited, recon.AwaitingReturn, recon.Returned)
	limit.addTo(cmd, 0, "latest")
	addJSON(cmd, &asJSON)
	return cmd
}

func (p *program) listPayments(ctx context.Context, a *app.App, search reports.Search, asJSON bool) error {
	// A transfer's row has its amount and status even before it is read again.
	if !search.Requested || search.Terms() != nil || search.Rail != "" {
		if err := p.noteIfBehind(ctx, a); err != nil {
			return err
		}
	}
	places, err := a.Reports.Search(ctx, search)
	if err != nil {
		return err
	}
	if len(places) == 0 && search.Account != "" {
		fmt.Fprintf(p.Stderr, "No payment fits. Note that %s.\n", recon.AccountRule)
	}
	slices.Reverse(places)
	headings := []any{"ID", "DATE", "AMOUNT", "DIRECTION", "OUTCOME", "FUNDS", "CUSTOMER", "COUNTERPARTY", "REASON"}
	if search.Requested {
		headings = []any{"BUSINESS ID", "DATE", "AMOUNT", "SUBMISSION", "OUTCOME", "FUNDS", "BATCH", "COUNTERPARTY", "REASON"}
	} else if search.Direction == recon.Inbound {
		headings[0] = "TRACK ID"
	}
	out := p.listing(asJSON, headings...)
	return out.end(a.Reports.EachPayment(ctx, search.PaymentFilter, places, p.Now(), func(_ *recon.Judge, verdict *recon.Verdict) {
		v := viewOf(verdict.Item)
		if v.State = verdict.State; search.Requested {
			out.add(v, v.BusinessID, v.Date, v.Amount.Dollars(), v.Submission, v.Outcome, v.Funds, v.BatchID, v.Counterparty, v.Reason)
			return
		}
		out.add(v, verdict.PaymentName(), v.Date, v.Amount.Dollars(), v.Direction, v.Outcome, v.Funds, v.Customer, v.Counterparty, v.Reason)
	}))
}

// noteIfBehind keeps a command that only reads from passing off an old count, or none, as today's.
func (p *program) noteIfBehind(ctx context.Context, a *app.App) error {
	behind, err := a.Reports.ReadUnderOtherRules(ctx)
	if behind {
		fmt.Fprintln(p.Stderr, "Payments were last counted under other settings. The next stage, import or report counts them again.")
	}
	return err
}
