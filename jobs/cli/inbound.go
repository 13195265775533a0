package cli

import (
	"cmp"
	"context"
	"fmt"

	"payrecon/jobs/cli/internal/app"
	"payrecon/recon"
	"payrecon/sql/store"
)

// listInbound is `transfers list --direction inbound`.
func (p *program) listInbound(ctx context.Context, settings app.Settings, filter store.TransferFilter, limit limit, asJSON bool) error {
	if filter != (store.TransferFilter{Outcome: filter.Outcome, Days: filter.Days}) {
		return app.Usagef("--batch, --submission and --funds pick only outbound payments: pick inbound ones by --outcome, --from and --to")
	}
	return p.open(ctx, settings, nil, func(a *app.App) error {
		if err := p.noteIfBehind(ctx, a); err != nil {
			return err
		}
		ids, err := a.Store.SelectInbound(ctx, filter.Outcome, filter.Days)
		if err != nil {
			return err
		}
		out := p.listing(asJSON, "TRACK ID", "DATE", "AMOUNT", "DIRECTION", "OUTCOME", "FUNDS", "CUSTOMER", "COUNTERPARTY", "REASON")
		return out.end(a.Store.EachInbound(ctx, ids[max(len(ids)-limit.rows(), 0):], func(it *recon.Item) {
			v := viewOf(it)
			out.add(v, cmp.Or(string(v.TrackID), string(v.RequestID)), v.Date, v.Amount.Dollars(), v.Direction, v.Outcome, v.Funds, v.Customer, v.Counterparty, v.Reason)
		}))
	})
}

// noteIfBehind keeps a command that only reads from passing off an old count, or none, as today's.
func (p *program) noteIfBehind(ctx context.Context, a *app.App) error {
	behind, err := a.Store.ReadUnderOtherRules(ctx)
	if behind {
		fmt.Fprintln(p.Stderr, "Payments were last counted under another release or other settings. The next stage, import or report counts them again.")
	}
	return err
}
