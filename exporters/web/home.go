package web

import (
	"payrecon/recon"
	"payrecon/sql/store"
)

// proposalsOnHome is how many of the proposals that await a person the home page lists.
const proposalsOnHome = 5

type homePage struct {
	// Report is nil before the first. Stale is set when it ends before yesterday.
	Report *store.ReportRecord
	Stale  bool
	// Paused says why nothing is sent, if dispatch is paused.
	Paused string
	// Failed are the stages whose latest run did not finish.
	Failed []store.Run
	// Proposals are the first of the Awaiting that this person could approve.
	Proposals []store.Exception
	Awaiting  int
	Reviews   []store.ReportRecord
	Assigned  int
	Chart     chart
}

func (v *visit) home() (err error) {
	var page homePage
	if page.Report, err = v.lastNight(); err != nil {
		return err
	}
	page.Stale = page.Report != nil && page.Report.To < v.today()-1
	status, err := v.store.Status(v.ctx, v.config.Work.Stages(), v.now)
	if err != nil {
		return err
	}
	page.Paused = status.Paused
	for _, stage := range status.Stages {
		if result := stage.Last.Result; result == store.Failed || result == store.Interrupted {
			page.Failed = append(page.Failed, stage.Last)
		}
	}
	if page.Proposals, page.Awaiting, err = v.list(listFilter{awaitingMe: true, ExceptionFilter: store.ExceptionFilter{Limit: proposalsOnHome}}); err != nil {
		return err
	}
	if _, page.Assigned, err = v.list(listFilter{ExceptionFilter: store.ExceptionFilter{Status: store.OpenException, Owner: v.session.User, Limit: 1}}); err != nil {
		return err
	}
	if page.Reviews, err = v.store.AwaitingReview(v.ctx, v.session.Person); err != nil {
		return err
	}
	days := recon.Range{From: v.today() - chartDays + 1, To: v.today()}
	open, err := v.store.OpenByDay(v.ctx, days)
	if err != nil {
		return err
	}
	page.Chart = chartOf(days, open)
	return v.render("home", "Home", page)
}

// lastNight falls back on the latest report of all, where nothing runs nightly.
func (v *visit) lastNight() (*store.ReportRecord, error) {
	if last, err := v.store.LastNight(v.ctx); last != nil || err != nil {
		return last, err
	}
	found, err := v.store.Reports(v.ctx, store.ReportFilter{Limit: 1})
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
}
