package publish

import (
	"context"

	"payrecon/recon"
)

// ProposeRule records a standing rule for a second person to approve.
func (j Jobs) ProposeRule(ctx context.Context, by recon.Person, terms recon.RuleTerms) error {
	return j.asReport(ctx, func(ctx context.Context) error { return j.Reports.ProposeRule(ctx, by, terms, j.Now()) })
}

// ApproveRule puts another person's rule in force. Like [Jobs.Decide], it waits for a report that is being made.
func (j Jobs) ApproveRule(ctx context.Context, by recon.Person, name, note string) error {
	return j.asReport(ctx, func(ctx context.Context) error { return j.Reports.ApproveRule(ctx, by, name, note, j.Now()) })
}

// DeclineRule turns down, or withdraws, a rule that nobody has approved.
func (j Jobs) DeclineRule(ctx context.Context, by recon.Person, name, note string) error {
	return j.asReport(ctx, func(ctx context.Context) error { return j.Reports.DeclineRule(ctx, by, name, note, j.Now()) })
}

// EndRule ends a rule from some day, or from today if that is zero. It declines one that is only proposed.
func (j Jobs) EndRule(ctx context.Context, by recon.Person, name string, from recon.Date, note string) error {
	return j.asReport(ctx, func(ctx context.Context) error { return j.Reports.EndRule(ctx, by, name, from, note, j.Now()) })
}
