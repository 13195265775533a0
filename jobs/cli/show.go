package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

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

func (p *program) transfersShow() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "show ID",
		Short: "Show one payment's status and timeline, by its business, request, track or receipt id",
		Args:  cobra.ExactArgs(1),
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
				if view.Timeline = a.Store.Rules().Timeline(it); asJSON {
					return p.printJSON(view)
				}
				return p.printPayment(view)
			})
		},
	}
	addJSON(cmd, &asJSON)
	return cmd
}

func findPayment(ctx context.Context, a *app.App, id string) (*recon.Item, error) {
	items, err := a.Store.Find(ctx, id)
	switch {
	case err != nil:
		return nil, err
	case len(items) == 0:
		rejection, err := turnedAway(ctx, a, id)
		return nil, cmp.Or(err, fmt.Errorf("no payment has the id %q; %s", id, cmp.Or(rejection, "a staged row is known only once dispatch has admitted it")))
	case len(items) > 1:
		var labels []string
		for _, it := range items {
			labels = append(labels, it.Label())
		}
		return nil, fmt.Errorf("%q names more than one payment: %s", id, strings.Join(labels, ", "))
	}
	return items[0], nil
}

// turnedAway tells of the last row with this business id that will not be paid, if there is one.
func turnedAway(ctx context.Context, a *app.App, id string) (string, error) {
	r, err := a.Store.LastRejection(ctx, id)
	if err != nil || r.Reason == "" {
		return "", err
	}
	return fmt.Sprintf("a row with that id, staged at %s, was turned away: %s", clock(r.StagedAt, a.Store.Rules().Zone), r.Reason), nil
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

// fields adds a row for each name that has a value.
func (t table) fields(fields [][2]string) {
	for _, field := range fields {
		if field[1] != "" {
			t.row(field[0], field[1])
		}
	}
}

// moments adds a timeline, after a blank row.
func (t table) moments(moments []recon.Moment) {
	for i, moment := range moments {
		if i == 0 {
			t.row()
		}
		if moment.Actor != "" {
			moment.Text = strings.TrimPrefix(moment.Text+", by "+string(moment.Actor), ", ")
		}
		t.row(clock(moment.At, moment.At.Location()), moment.Kind, moment.Text)
	}
}
