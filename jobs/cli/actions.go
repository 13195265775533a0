package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"payrecon/jobs/cli/internal/app"
	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/pay"
	"payrecon/recon"
	"payrecon/sql/store"
)

// transferAction is one of the commands by which a person changes transfers.
type transferAction struct {
	pay.Action
	short, long string
	// verb and done say what it does, and what it did.
	verb, done string
	// risk is explained, and must be accepted, even for a single payment.
	risk string

	filter filterFlags
	reason reasonFlags
	yes    bool
}

func (p *program) transferActions() []*cobra.Command {
	settle := &transferAction{
		Action: pay.Action{Kind: recon.Settle}, verb: "Settle", done: "Settled",
		short: "Record payments' outcome as it was confirmed outside payrecon",
		long:  "Each stays an exception until PayCenter bears it out, or one person confirms it in the pages and another approves.\nA later fact that disagrees is a conflict.",
	}
	settleCommand := p.transferAction(settle)
	addChoice(settleCommand, &settle.Outcome, "outcome", "the confirmed outcome (required): ", recon.Accepted, recon.Rejected, recon.Failed)
	settleCommand.Use += " --outcome OUTCOME"
	_ = settleCommand.MarkFlagRequired("outcome") // the flag exists
	return []*cobra.Command{
		p.transferAction(&transferAction{
			Action: pay.Action{Kind: recon.Cancel}, verb: "Cancel", done: "Cancelled",
			short: "Cancel payments that are surely not with PayCenter",
			long:  "Only a queued, held or refused payment can be cancelled.",
		}),
		p.transferAction(&transferAction{
			Action: pay.Action{Kind: recon.Release}, verb: "Release", done: "Released",
			short: "Put held or refused payments back in the queue",
			long:  "It waives the limit that held them. A filter takes cancelled ones only with --submission cancelled.",
		}),
		p.transferAction(&transferAction{
			Action: pay.Action{Kind: recon.Resend}, verb: "Resend", done: "Resent",
			short: "Send payments again whose first request was lost",
			long:  "Each must be unknown and absent. It goes with the same request id, and only if a fresh lookup finds nothing.",
			risk: "Lookups have not found the first request, but that does not prove that it was not paid. If PayCenter made it,\n" +
				"and has forgotten its request id, this pays twice, and cannot be recalled. Check the debtor's account first.",
		}),
		settleCommand,
	}
}

func (p *program) transferAction(t *transferAction) *cobra.Command {
	cmd := &cobra.Command{
		Use:   string(t.Kind) + " [ID...] --reason TEXT",
		Short: t.short,
		Long:  t.short + ". Name them by their ids, or by a filter.\n" + t.long,
		RunE: func(cmd *cobra.Command, names []string) (err error) {
			if t.By, t.Reason, err = p.whoAndWhy(t.reason); err != nil {
				return err
			}
			settings, err := p.settingsAndFilter(&t.filter)
			if err != nil {
				return err
			}
			if filtered := t.filter.TransferFilter != (store.TransferFilter{}); filtered == (len(names) > 0) {
				return app.Usagef("name the payments either by their ids, or by a filter such as --batch")
			}
			t.Uncancel = len(names) > 0 || t.filter.Submission == recon.Cancelled
			var stages []job.Stage
			if t.Kind == recon.Resend {
				stages = append(stages, job.Dispatch)
			}
			return p.open(cmd.Context(), settings, stages, as(t.By, func(a *app.App) error { return p.act(cmd.Context(), a, t, names) }))
		},
	}
	t.filter.addTo(cmd)
	t.reason.addTo(cmd)
	addYes(cmd, &t.yes)
	return cmd
}

func (p *program) act(ctx context.Context, a *app.App, t *transferAction, names []string) error {
	plan, err := t.plan(ctx, a, names)
	switch {
	case err != nil:
		return err
	case plan.Total.Count+plan.Refused.Rows == 0:
		return errors.New("no payment fits that filter")
	case plan.Total.Count == 0 || len(names) > 0 && plan.Refused.Rows > 0:
		return fmt.Errorf("nothing was changed:%s", plan.Refused)
	case plan.Refused.Rows > 0:
		fmt.Fprintf(p.Stderr, "Leaving out %s:%s\n", plural(plan.Refused.Rows, "payment"), plan.Refused)
	}
	if err := p.confirmAction(ctx, t, plan.Total, len(names) > 0); err != nil {
		return err
	}
	if _, err := a.Pay().AdmitStaged(ctx); err != nil {
		return err
	}
	ids, err := a.Store.TransfersNamed(ctx, plan.Transfers)
	if err != nil {
		return err
	}
	effect, err := a.Pay().Act(ctx, t.Action, ids)
	p.printf("%s %s.\n", t.done, payments(effect.Total))
	if effect.Refused.Rows > 0 {
		err = errors.Join(err, fmt.Errorf("left out %s:%s", plural(effect.Refused.Rows, "payment"), effect.Refused))
	}
	return err
}

// plan is a rehearsal, so that an action which is refused or declined has changed nothing.
func (t *transferAction) plan(ctx context.Context, a *app.App, names []string) (plan pay.Effect, err error) {
	err = a.DB.Rehearse(ctx, func(ctx context.Context) error {
		// A row that is only staged would escape a cancellation, and be paid.
		if _, err := a.Pay().AdmitStaged(ctx); err != nil {
			return err
		}
		ids, err := t.pick(ctx, a, names)
		if err == nil {
			plan, err = a.Pay().Foresee(ctx, t.Action, ids)
		}
		return err
	})
	return plan, err
}

func (t *transferAction) pick(ctx context.Context, a *app.App, names []string) ([]recon.FactID, error) {
	filter := t.filter.TransferFilter
	switch {
	case len(names) > 0:
		return findTransfers(ctx, a, names)
	case t.Kind != recon.Release || filter.Submission != "":
		return a.Store.Select(ctx, filter)
	}
	// What a person has cancelled must not come back with the rest of its batch.
	filter.Submission = recon.Held
	held, err := a.Store.Select(ctx, filter)
	if err != nil {
		return nil, err
	}
	filter.Submission = recon.Refused
	refused, err := a.Store.Select(ctx, filter)
	return append(held, refused...), err
}

// confirmAction lets a script act on the payments that it names. Anything wider or riskier needs
// a person's yes, or --yes.
func (p *program) confirmAction(ctx context.Context, t *transferAction, total recon.Total, named bool) error {
	if t.risk != "" {
		fmt.Fprintln(p.Stderr, t.risk)
	}
	if t.yes || named && t.risk == "" && !isTerminal(p.Stdin) {
		return nil
	}
	return p.confirm(ctx, fmt.Sprintf("%s %s?", t.verb, payments(total)))
}

func payments(total recon.Total) string {
	return plural(total.Count, "payment") + " totalling " + total.Amount.Dollars()
}
