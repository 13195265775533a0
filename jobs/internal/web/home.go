package web

import (
	"slices"

	"payrecon/recon"
	"payrecon/sql/reports"
)

// proposalsOnHome is how many of the proposals that await a person the home page lists.
const proposalsOnHome = 5

type homePage struct {
	// Report is nil before the first. Stale is set when it ends before yesterday.
	Report *reports.Record
	Stale  bool
	// Paused says why nothing is sent, if dispatch is paused.
	Paused string
	// Failed are the stages whose latest run did not finish.
	Failed []stage
	// Proposals are the first of the Awaiting that this person could approve.
	Proposals []reports.Exception
	Awaiting  int
	Reviews   []reports.Record
	Elsewhere []awaited
	// Payments are the first of the ToApprove payments and batches that wait for this person.
	Payments  []approvalRow
	ToApprove int
	Assigned  int
	Chart     chart
	// Positions are those of the rails that have a figure or a floor, as of Today.
	Positions []recon.Position
	Today     recon.Date
}

func (v *visit) home() (err error) {
	var page homePage
	if page.Report, err = v.lastNight(); err != nil {
		return err
	}
	page.Stale = page.Report != nil && page.Report.To < v.today()-1
	status, err := v.config.Ops.Status(v.ctx, v.config.Work.Stages(), v.now)
	if err != nil {
		return err
	}
	page.Paused, page.Failed = status.Paused, failedStages(status)
	if page.Proposals, page.Awaiting, err = v.list(listFilter{awaitingMe: true, ExceptionFilter: reports.ExceptionFilter{Limit: proposalsOnHome}}); err != nil {
		return err
	}
	if _, page.Assigned, err = v.list(listFilter{ExceptionFilter: reports.ExceptionFilter{Status: recon.StatusOpen, Owner: v.session.User, Limit: 1}}); err != nil {
		return err
	}
	if page.Reviews, err = v.config.Reports.AwaitingReview(v.ctx, v.session.Person); err != nil {
		return err
	}
	if page.Payments, page.ToApprove, err = v.paymentsAwaitingMe(proposalsOnHome); err != nil {
		return err
	}
	if page.Elsewhere, err = v.awaitedElsewhere(); err != nil {
		return err
	}
	if page.Positions, err = v.config.Reports.Positions(v.ctx); err != nil {
		return err
	}
	page.Today, page.Positions = v.today(), slices.DeleteFunc(page.Positions, func(p recon.Position) bool { return !p.Available.Given && !p.Floor.Given })
	days := recon.Range{From: v.today() - chartDays + 1, To: v.today()}
	open, err := v.config.Reports.OpenByDay(v.ctx, days)
	if err != nil {
		return err
	}
	page.Chart = chartOf(days, open)
	return v.render("home", "Home", page)
}

// lastNight falls back on the latest report of all, where nothing runs nightly.
func (v *visit) lastNight() (*reports.Record, error) {
	if last, err := v.config.Reports.LastNight(v.ctx); last != nil || err != nil {
		return last, err
	}
	found, err := v.config.Reports.List(v.ctx, reports.Filter{Limit: 1})
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
}
