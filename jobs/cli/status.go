package cli

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"payrecon/jobs/cli/internal/app"
	"payrecon/recon"
	"payrecon/sql/ops"
	"payrecon/sql/store"
)

// statusView is the status as the command prints it.
type statusView struct {
	ops.Status
	States       []ops.StateTotal     `json:"states"`
	Inbound      []store.InboundTotal `json:"inbound"`
	LedgerCovers recon.Days           `json:"ledger_covers"`
	LedgerLacks  recon.Days           `json:"ledger_lacks"`
	Liquidity    []recon.Position     `json:"liquidity"`
}

func (p *program) status() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show the queue, counts by state, held events, each stage's last success and the ledger's coverage",
		Args:  noArgument,
		RunE: p.inApp(func(ctx context.Context, a *app.App, _ []string) (err error) {
			var view statusView
			if view.Status, err = a.Ops.Status(ctx, app.StageNames(), p.Now()); err != nil {
				return err
			}
			zone := a.DB.Rules.Zone
			view.OldestDue = view.OldestDue.In(zone)
			for i, stage := range view.Stages {
				view.Stages[i].Last = runIn(zone, stage.Last)
			}
			if view.States, err = a.Ops.StateTotals(ctx); err != nil {
				return err
			}
			if view.Inbound, err = a.Store.InboundTotals(ctx); err != nil {
				return err
			}
			if err := p.noteIfBehind(ctx, a); err != nil {
				return err
			}
			if view.Liquidity, err = a.Reports.Positions(ctx); err != nil {
				return err
			}
			if view.LedgerCovers, err = a.Store.Coverage(ctx); err != nil {
				return err
			}
			if view.LedgerLacks = ledgerLacks(a, view.LedgerCovers); asJSON {
				return p.printJSON(view)
			}
			return p.printStatus(a, view)
		}),
	}
	addJSON(cmd, &asJSON)
	return cmd
}

func (p *program) printStatus(a *app.App, view statusView) error {
	zone, queue := a.DB.Rules.Zone, payments(view.Queued)
	if !view.OldestDue.IsZero() {
		queue += fmt.Sprintf("; the oldest has been due for %s", p.Now().Sub(view.OldestDue).Round(time.Second))
	}
	sending := "on"
	if !a.PayCenter.Send {
		sending = "off: paycenter.send is false"
	}
	out := newTable(p.Stdout)
	out.row("Sending", cmp.Or(view.Paused, view.Stopped, sending))
	out.row("Staged", plural(view.Staged, "new row"))
	out.row("Queue", queue)
	out.row("Held", payments(view.Held))
	if a.DB.Rules.ApprovalAbove > 0 || view.AwaitingApproval.Count+view.Approved.Count > 0 {
		out.row("Awaiting approval", payments(view.AwaitingApproval))
		out.row("Approved, to release", payments(view.Approved))
	}
	out.row("In doubt", payments(view.InDoubt))
	out.row("Held events", view.HeldEvents)
	out.row("Unreadable batches", view.UnreadableBatches)
	out.row("Open exceptions", view.OpenExceptions)
	out.row("Ledger", coverageInWords(a, view.LedgerCovers))
	for _, position := range view.Liquidity {
		name, basis := string(position.Rail)+" position", position.Basis(a.Today())
		if position.Available.Given {
			out.row(name, position.Headline())
			out.row("", basis)
		} else {
			out.row(name, position.Headline()+". "+basis)
		}
	}
	if len(view.States) > 0 {
		out.row()
		out.row("SUBMISSION", "OUTCOME", "COUNT", "AMOUNT")
	}
	for _, state := range view.States {
		out.row(state.Submission, state.Outcome, state.Count, state.Amount.Dollars())
	}
	if len(view.Inbound) > 0 {
		out.row()
		out.row("DIRECTION", "OUTCOME", "COUNT", "AMOUNT")
	}
	for _, total := range view.Inbound {
		out.row(recon.Inbound, total.Outcome, total.Count, total.Amount.Dollars())
	}
	if len(view.Stages) > 0 {
		out.row()
		out.row("STAGE", "LAST SUCCESS", "LAST RUN", "RESULT", "MESSAGE")
	}
	for _, stage := range view.Stages {
		last := stage.Last
		out.row(last.Stage, cmp.Or(clock(stage.LastSuccess, zone), "never"), clock(last.StartedAt, zone), last.Result, last.Message)
	}
	return out.Flush()
}

func ledgerLacks(a *app.App, covers recon.Days) recon.Days {
	return a.DB.Rules.Match.Calendar.Gaps(covers, a.Today()-1)
}

func coverageInWords(a *app.App, covers recon.Days) string {
	days := covers.Sorted()
	if len(days) == 0 {
		return "covers no day"
	}
	words := "covers " + recon.Range{From: days[0], To: days[len(days)-1]}.String()
	if lacks := ledgerLacks(a, covers); len(lacks) > 0 {
		words += ", and lacks " + a.DB.Rules.Match.Calendar.BusinessDaysInWords(lacks)
	}
	return words
}
