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
