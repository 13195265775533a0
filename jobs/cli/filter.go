package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"payrecon/jobs/cli/internal/app"
	"payrecon/recon"
	"payrecon/sql/store"
)

// choice is a flag that takes one of a few words.
type choice[T ~string] struct {
	value   *T
	allowed []T
}

func addChoice[T ~string](cmd *cobra.Command, value *T, name, usage string, allowed ...T) {
	c := choice[T]{value, allowed}
	cmd.Flags().Var(c, name, usage+c.list())
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(strings.Split(c.list(), ", "), cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

func (c choice[T]) String() string { return string(*c.value) }
func (c choice[T]) Type() string   { return "word" }

func (c choice[T]) list() string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(c.allowed), "[]"), " ", ", ")
}

func (c choice[T]) Set(text string) error {
	if *c.value = T(strings.ToLower(text)); !slices.Contains(c.allowed, *c.value) {
		return fmt.Errorf("use one of %s", c.list())
	}
	return nil
}

// filterFlags pick transfers.
type filterFlags struct {
	store.TransferFilter
	days rangeFlags
}

func (f *filterFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.BatchID, "batch", "", "only those with this batch `id`")
	addChoice(cmd, &f.Submission, "submission", "only those that are: ",
		recon.Queued, recon.Held, recon.Refused, recon.Cancelled, recon.Sending, recon.Unknown, recon.Submitted)
	f.days.addTo(cmd, "on which they were sent, or else staged")
}

// settingsAndFilter completes the filter. An empty --batch, as from an unset shell variable, must
// not widen it to every batch.
func (p *program) settingsAndFilter(cmd *cobra.Command, f *filterFlags) (settings app.Settings, err error) {
	if f.BatchID = (recon.Request{BatchID: f.BatchID}).Canonical().BatchID; f.BatchID == "" && cmd.Flags().Changed("batch") {
		return settings, app.Usagef("--batch is empty: name a batch, or leave the flag out")
	}
	settings, f.Days, err = p.settingsAndDays(cmd, &f.days)
	return settings, err
}

// findTransfers finds each of the named transfers once.
func findTransfers(ctx context.Context, a *app.App, names []string) (ids []recon.FactID, err error) {
	for _, name := range names {
		it, err := findPayment(ctx, a, name)
		if err != nil {
			return nil, err
		}
		if it.Transfer == nil {
			return nil, fmt.Errorf("%q is known only from events, and has no request to act on", name)
		}
		if !slices.Contains(ids, it.Transfer.ID) {
			ids = append(ids, it.Transfer.ID)
		}
	}
	return ids, nil
}

func (p *program) transfersList() *cobra.Command {
	var filter filterFlags
	var limit uint
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List payments, oldest first",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			settings, err := p.settingsAndFilter(cmd, &filter)
			if err != nil {
				return err
			}
			return p.open(ctx, settings, nil, func(a *app.App) error {
				ids, err := a.Store.Select(ctx, filter.TransferFilter)
				if err != nil {
					return err
				}
				if limit > 0 && uint(len(ids)) > limit {
					ids = ids[len(ids)-int(limit):]
				}
				out := p.listing(asJSON, "BUSINESS ID", "DATE", "AMOUNT", "SUBMISSION", "OUTCOME", "FUNDS", "BATCH", "REASON")
				return out.end(a.Store.EachTransfer(ctx, ids, func(it *recon.Item) {
					v := viewOf(it)
					out.add(v, v.BusinessID, v.Date, v.Amount.Dollars(), v.Submission, v.Outcome, v.Funds, v.BatchID, v.Reason)
				}))
			})
		},
	}
	filter.addTo(cmd)
	addChoice(cmd, &filter.Outcome, "outcome", "only those whose outcome is: ",
		recon.NoOutcome, recon.Pending, recon.Accepted, recon.Rejected, recon.Failed, recon.Conflict)
	addChoice(cmd, &filter.Funds, "funds", "only those whose funds are: ", recon.Untouched, recon.Debited, recon.AwaitingReturn, recon.Returned)
	cmd.Flags().UintVar(&limit, "limit", 0, "show only this many of the latest (default: all)")
	addJSON(cmd, &asJSON)
	return cmd
}
