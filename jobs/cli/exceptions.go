package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"payrecon/jobs/cli/internal/app"
	"payrecon/recon"
	"payrecon/sql/reports"
)

const anyStatus recon.ExceptionStatus = "all"

func (p *program) exceptionsList() *cobra.Command {
	filter := reports.ExceptionFilter{Status: recon.StatusOpen, Order: reports.WorstFirst}
	var flags rangeFlags
	var limit limit
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List exceptions, as the last report or decision left them",
		Args:  noArgument,
		RunE: func(cmd *cobra.Command, _ []string) error {
			settings, days, err := p.settingsAndDays(flags)
			if filter.Days, filter.Limit = days, limit.rows(); err != nil {
				return err
			}
			if filter.Status == anyStatus {
				filter.Status = ""
			}
			return p.open(cmd.Context(), settings, nil, func(a *app.App) error {
				out := p.listing(asJSON, "ID", "STATUS", "TYPE", "DATE", "AGE", "AMOUNT", "AT RISK", "PAYMENT", "OWNER", "POSTING")
				_, err := a.Reports.Exceptions(cmd.Context(), filter, p.Now(), func(e reports.Exception) {
					out.add(e, e.ID, e.Status, e.Type, e.Date, e.Age, e.Amount.Dollars(), e.AtRisk.Dollars(), e.PaymentOrReceipt(), e.Owner, e.Posting().InWords())
				})
				return out.end(err)
			})
		},
	}
	addChoice(cmd, &filter.Status, "status", "only those that are: ", recon.StatusOpen, recon.StatusExplained, recon.StatusCleared, recon.StatusRemoved, anyStatus)
	addChoice(cmd, &filter.Type, "type", "only those of one type: ", recon.ExceptionTypes()...)
	addChoice(cmd, &filter.Order, "sort", "which come first: ", reports.WorstFirst, reports.OldestFirst, reports.NewestFirst, reports.LargestFirst, reports.ByType)
	cmd.Flags().StringVar(&filter.Owner, "owner", "", "only those assigned to this `name`")
	cmd.Flags().BoolVar(&filter.Proposed, "proposed", false, "only those with a proposal that awaits a second person")
	flags.addTo(cmd, "that they are dated on")
	limit.addTo(cmd, 0, "first")
	addJSON(cmd, &asJSON)
	return cmd
}

func (p *program) exceptionsShow() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "show ID",
		Short: "Show one exception with its history, by its own id or any of its payment's or posting's",
		Args:  oneArgument,
		RunE: p.inApp(func(ctx context.Context, a *app.App, args []string) error {
			found, err := a.Reports.InspectAny(ctx, args[0], p.Now())
			switch {
			case err != nil:
				return err
			case len(found) > 1:
				return fmt.Errorf("%q names more than one item: use the exception's own id, from `payrecon exceptions list`", args[0])
			case len(found) == 0 || found[0].Record == nil:
				return fmt.Errorf("no report has had an exception for %q", args[0])
			case asJSON:
				return p.printJSON(found[0])
			default:
				return p.printException(found[0])
			}
		}),
	}
	addJSON(cmd, &asJSON)
	return cmd
}

func (p *program) printException(in reports.Inspection) error {
	e, proposal := in.Record, ""
	if e.Proposal != nil {
		proposal = e.Proposal.String()
	}
	var candidates []string
	for _, c := range in.Candidates {
		candidates = append(candidates, c.Label)
	}
	zone, out, posting := e.FirstSeen.Location(), newTable(p.Stdout), e.Posting()
	out.fields([][2]string{
		{"Exception", string(e.ID)}, {"Status", string(e.Status)}, {"Removed by", e.RemovedBy}, {"Type", string(e.Type)}, {"What is wrong", e.Reason}, {"What to do", e.NextStep()},
		{"Since then", changeSince(in)},
		{"Date", e.Date.String()}, {"Amount", e.Amount.Dollars()}, {"At risk", e.AtRisk.Dollars()},
		{"Business id", string(e.BusinessID)}, {"Track id", string(e.TrackID)}, {"Receipt id", string(e.ReceiptID)},
		{"Description", posting.Description}, {"Reference", posting.Reference}, {"Code", posting.Code}, {"Posting id", posting.PostingID},
		{"First seen", clock(e.FirstSeen, zone)}, {"Ended", clock(e.EndedAt, zone)}, {"Owner", e.Owner}, {"Proposal", proposal},
		{"Same account and amount", strings.Join(candidates, "; ")},
	})
	out.fields(tieFields(in.Tie))
	for _, r := range in.Related {
		out.row("Related", describeRelative(r))
	}
	out.moments(in.History)
	out.moments(in.Timeline)
	return out.Flush()
}

func describeRelative(r recon.Relative) string {
	return fmt.Sprintf("%s (%s): %s. %s.", r.Label, cmp.Or(r.Name, "not listed yet"), cmp.Or(string(r.Type), string(r.State)), r.How)
}

// tieFields show both sides of a proposed tie, and what it would leave.
func tieFields(tie *recon.TieReview) [][2]string {
	if tie == nil || tie.Payment == nil {
		return nil
	}
	var remains []string
	for _, line := range tie.Remains {
		remains = append(remains, fmt.Sprintf("%s: %s", cmp.Or(string(line.Type), string(line.State)), line.Reason))
	}
	return [][2]string{
		{"Would tie", fmt.Sprintf("%s (%s): %s", tie.Posting.Label, tie.Posting.ID, tie.Posting.Entry())},
		{"To", fmt.Sprintf("%s, which lacks: %s", tie.Payment.Label, tie.Payment.Entry())},
		{"Would remain", cmp.Or(strings.Join(remains, " "), "nothing")},
	}
}

// changeSince says what the next report will find, if that is not what the record says.
func changeSince(in reports.Inspection) string {
	switch now, ended := in.Line, in.Record.Status.Gone(); {
	case now != nil && now.Type != "" && (ended || now.Fingerprint != in.Record.Fingerprint):
		return now.Reason
	case !ended && (now == nil || now.Type == ""):
		return "It is no longer an exception."
	default:
		return ""
	}
}
