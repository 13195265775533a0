package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"payrecon/jobs/cli/internal/app"
	"payrecon/recon"
)

// paymentView is a payment as the commands print it.
type paymentView struct {
	BusinessID recon.BusinessID `json:"business_id"`
	RequestID  recon.RequestID  `json:"request_id"`
	TrackID    recon.TrackID    `json:"track_id"`
	ReceiptID  recon.ReceiptID  `json:"receipt_id"`
	BatchID    string           `json:"batch_id"`
	Date       recon.Date       `json:"date"`
	Amount     recon.Cents      `json:"amount"`
	Submission recon.Submission `json:"submission"`
	Outcome    recon.Outcome    `json:"outcome"`
	Funds      recon.Funds      `json:"funds"`
	Reason     string           `json:"reason"`
	Attempts   int              `json:"attempts"`
	Absent     bool             `json:"absent"`
	Timeline   []recon.Moment   `json:"timeline,omitempty"`
}

func viewOf(it *recon.Item) paymentView {
	s := it.Status
	view := paymentView{
		BusinessID: it.BusinessID(), RequestID: it.RequestID(), TrackID: it.TrackID(), ReceiptID: it.ReceiptID(),
		Date: it.Date, Amount: it.Amount(), Submission: s.Submission, Outcome: s.Outcome, Funds: s.Funds,
		Reason: s.Reason, Attempts: s.Attempts, Absent: s.Absent,
	}
	if it.Transfer != nil {
		view.BatchID = it.Transfer.BatchID
	}
	return view
}

func (p *program) transfersList() *cobra.Command {
	var filter filterFlags
	var limit limit
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List payments, oldest first",
		Args:  noArgument,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			settings, err := p.settingsAndFilter(&filter)
			if err != nil {
				return err
			}
			return p.open(ctx, settings, nil, func(a *app.App) error {
				ids, err := a.Store.Select(ctx, filter.TransferFilter)
				if err != nil {
					return err
				}
				ids = ids[max(len(ids)-limit.rows(), 0):]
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
	limit.addTo(cmd, 0, "latest")
	addJSON(cmd, &asJSON)
	return cmd
}

func (p *program) transfersShow() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "show ID",
		Short: "Show one payment's status and timeline, by its business, request, track or receipt id",
		Args:  oneArgument,
		RunE: func(cmd *cobra.Command, args []string) error {
			return p.withApp(cmd.Context(), func(a *app.App) error {
				it, err := findPayment(cmd.Context(), a, args[0])
				if err != nil {
					return err
				}
				rejection, err := turnedAway(cmd.Context(), a, args[0])
				if err != nil {
					return err
				}
				if rejection != "" {
					fmt.Fprintf(p.Stderr, "Besides this payment, %s\n", rejection)
				}
				view := viewOf(it)
				if view.Timeline = a.DB.Rules.Timeline(it); asJSON {
					return p.printJSON(view)
				}
				return p.printPayment(view)
			})
		},
	}
	addJSON(cmd, &asJSON)
	return cmd
}

func (p *program) printPayment(view paymentView) error {
	out := newTable(p.Stdout)
	out.fields([][2]string{
		{"Business id", cmp.Or(string(view.BusinessID), "(no request)")}, {"Batch", view.BatchID},
		{"Request id", string(view.RequestID)}, {"Track id", string(view.TrackID)}, {"Receipt id", string(view.ReceiptID)},
		{"Date", view.Date.String()}, {"Amount", view.Amount.Dollars()},
		{"Submission", string(view.Submission)}, {"Outcome", string(view.Outcome)}, {"Funds", string(view.Funds)}, {"Reason", view.Reason},
	})
	if view.Absent {
		out.row("Absent", "repeated lookups do not find it")
	}
	out.moments(view.Timeline)
	return out.Flush()
}
