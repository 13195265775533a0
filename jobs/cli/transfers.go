package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"payrecon/jobs/cli/internal/app"
	"payrecon/recon"
	"payrecon/sql/store"
)

// paymentView is a payment as the commands print it.
type paymentView struct {
	BusinessID   recon.BusinessID `json:"business_id"`
	RequestID    recon.RequestID  `json:"request_id"`
	TrackID      recon.TrackID    `json:"track_id"`
	ReceiptID    recon.ReceiptID  `json:"receipt_id"`
	BatchID      string           `json:"batch_id"`
	Date         recon.Date       `json:"date"`
	Amount       recon.Cents      `json:"amount"`
	Submission   recon.Submission `json:"submission"`
	Outcome      recon.Outcome    `json:"outcome"`
	Funds        recon.Funds      `json:"funds"`
	Reason       string           `json:"reason"`
	Attempts     int              `json:"attempts"`
	Absent       bool             `json:"absent"`
	Direction    recon.Direction  `json:"direction"`
	Rail         recon.Rail       `json:"rail,omitempty"`
	Customer     string           `json:"customer,omitempty"`
	Counterparty string           `json:"counterparty,omitempty"`
	// State is given only in a list.
	State recon.State `json:"state,omitempty"`
	// ReturnedAmount has the inferred returns too.
	ReturnedAmount recon.Cents        `json:"returned_amount"`
	Returns        []recon.ReturnLink `json:"returns,omitempty"`
	ReturnOf       *recon.ReturnLink  `json:"return_of,omitempty"`
	Timeline       []recon.Moment     `json:"timeline,omitempty"`
}

func viewOf(it *recon.Item) paymentView {
	s := it.Status
	view := paymentView{
		BusinessID: it.BusinessID(), RequestID: it.RequestID(), TrackID: it.TrackID(), ReceiptID: it.ReceiptID(),
		Date: it.Date, Amount: it.Amount(), Submission: s.Submission, Outcome: s.Outcome, Funds: s.Funds,
		Reason: cmp.Or(s.Reason, it.RejectReason()), Attempts: s.Attempts, Absent: s.Absent, Direction: it.Direction(), Rail: it.Rail(),
	}
	view.Customer, view.Counterparty = it.Parties()
	view.ReturnedAmount, _ = it.Returned()
	view.Returns, view.ReturnOf = it.Returns(), it.ReturnOf()
	if it.Transfer != nil {
		view.BatchID = it.Transfer.BatchID
	}
	return view
}

func (p *program) transfersShow() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "show ID",
		Short: "Show one payment's status and timeline, by its business, request, track, receipt or posting id",
		Args:  oneArgument,
		RunE: p.inApp(func(ctx context.Context, a *app.App, args []string) error {
			it, err := findPayment(ctx, a, args[0])
			if err != nil {
				return err
			}
			rejection, err := turnedAway(ctx, a, args[0])
			if err != nil {
				return err
			}
			if rejection != "" {
				fmt.Fprintf(p.Stderr, "Besides this payment, %s\n", rejection)
			}
			if err := p.mentionRelated(ctx, a, args[0]); err != nil {
				return err
			}
			view := viewOf(it)
			if view.Timeline = a.DB.Rules.Timeline(it); asJSON {
				return p.printJSON(view)
			}
			return p.printPayment(view)
		}),
	}
	addJSON(cmd, &asJSON)
	return cmd
}

// mentionRelated names the open exceptions that bear on a payment, whose own status may be healthy.
func (p *program) mentionRelated(ctx context.Context, a *app.App, id string) error {
	found, err := a.Reports.Inspect(ctx, id, p.Now())
	for _, in := range found {
		for _, r := range in.Related {
			if r.State == recon.Exception {
				fmt.Fprintf(p.Stderr, "Related exception: %s\n", describeRelative(r))
			}
		}
	}
	return err
}

func (p *program) printPayment(view paymentView) error {
	if view.Direction == recon.Inbound {
		view.Submission = "" // the bank submitted nothing
	} else {
		view.BusinessID = cmp.Or(view.BusinessID, "(no request)")
	}
	out := newTable(p.Stdout)
	out.fields([][2]string{
		{"Business id", string(view.BusinessID)}, {"Batch", view.BatchID},
		{"Request id", string(view.RequestID)}, {"Track id", string(view.TrackID)}, {"Receipt id", string(view.ReceiptID)},
		{"Date", view.Date.String()}, {"Amount", view.Amount.Dollars()},
		{"Direction", string(view.Direction)}, {"Rail", string(view.Rail)}, {"Customer", view.Customer}, {"Counterparty", view.Counterparty},
		{"Submission", string(view.Submission)}, {"Outcome", string(view.Outcome)}, {"Funds", string(view.Funds)}, {"Reason", view.Reason},
	})
	if view.ReturnedAmount != 0 {
		out.row("Returned", view.ReturnedAmount.Dollars())
	}
	if view.ReturnOf != nil {
		out.row("Return of", view.ReturnOf.String())
	}
	if view.Absent {
		out.row("Absent", "repeated lookups do not find it")
	}
	out.moments(view.Timeline)
	return out.Flush()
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

// settingsAndFilter completes the filter.
func (p *program) settingsAndFilter(f *filterFlags) (settings app.Settings, err error) {
	written := f.BatchID
	if f.BatchID = (recon.Request{BatchID: written}).Canonical().BatchID; f.BatchID == "" && written != "" {
		return settings, app.Usagef("--batch is empty: give it a value")
	}
	settings, f.Days, err = p.settingsAndDays(f.days)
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
	return fmt.Sprintf("a row with that id, staged at %s, was turned away: %s", clock(r.StagedAt, a.DB.Rules.Zone), r.Reason), nil
}
