package cli

import (
	"context"

	"github.com/spf13/cobra"

	"payrecon/jobs/cli/internal/app"
)

func (p *program) rulesList() *cobra.Command {
	headings := []any{"NAME", "STATUS", "CONDITION", "ITEM CAP", "MONTH CAP", "THROUGH", "HITS", "PROPOSED BY", "APPROVED BY"}
	return p.listCommand("list", "List the standing rules, with how much each explains", headings, func(ctx context.Context, a *app.App, out *listing) error {
		rules, err := a.Reports.StandingRules(ctx, p.Now())
		for _, r := range rules {
			out.add(r, r.Name, r.Status, r.Condition, r.ItemCap.Dollars(), r.MonthCap.Dollars(), r.Through(), r.Hits.Count, r.ProposedBy, r.ApprovedBy)
		}
		return err
	})
}
