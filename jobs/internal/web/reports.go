package web

import (
	"context"
	"fmt"
	"net/http"
	"sync"

	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/reports"
)

const (
	reportsPerPage = 20
	// listedOnReport bounds each list on a report's page. The file has them whole.
	listedOnReport = 62
)

type reportsPage struct {
	Reports []reports.Record
	// Before is the version that this page starts below, and Older that of the next, or 0.
	Before, Older    int
	Rerun            rerun
	Today, Yesterday recon.Date
	MaxUploadMiB     int64
}

func (v *visit) reports() (err error) {
	page := reportsPage{
		Before: position(v.query("before")), Rerun: v.reruns.latest(),
		Today: v.today(), Yesterday: v.today() - 1, MaxUploadMiB: v.config.maxUploadBytes >> 20,
	}
	if page.Reports, err = v.config.Reports.List(v.ctx, reports.Filter{Before: page.Before, Limit: reportsPerPage}); err != nil {
		return err
	}
	if n := len(page.Reports); n > 0 && page.Reports[n-1].Version > 1 {
		page.Older = page.Reports[n-1].Version
	}
	return v.render("reports", "Reports", page)
}

func (v *visit) reportInPath() (reports.Record, error) {
	if version := position(v.r.PathValue("version")); version != 0 {
		if found, err := v.config.Reports.List(v.ctx, reports.Filter{Version: version}); err != nil {
			return reports.Record{}, err
		} else if len(found) > 0 {
			return found[0], nil
		}
	}
	return reports.Record{}, problem{http.StatusNotFound, reports.ErrNoSuchReport.Error()}
}

func reportURL(version int) string { return fmt.Sprint("/reports/", version) }

type reportPage struct {
	reports.Record
	// Step is the next signature, and Forbidden why this person may not give it.
	Step      string
	Forbidden recon.Refusal
	// Cut is set when a list is longer than the page shows.
	Cut bool
}

func nextSignature(s report.SignOff) string {
	if s.Preparer == nil {
		return "preparer"
	}
	return "reviewer"
}

func (v *visit) report() error {
	r, err := v.reportInPath()
	if err != nil {
		return err
	}
	page := reportPage{Record: r, Step: nextSignature(r.SignOff), Forbidden: r.SignOff.Forbids(r.Report, v.session.Person)}
	page.Actions, page.Inputs.Sources = lastOf(r.Actions), lastOf(r.Inputs.Sources)
	page.Cut = max(len(r.Actions), len(r.Inputs.Sources), len(r.Days)) > listedOnReport
	return v.render("report", fmt.Sprintf("Report for %s, version %d", r.Range, r.Version), page)
}

// ShownDays are the last of the days. The verdict reads them all.
func (p reportPage) ShownDays() []report.Day { return lastOf(p.Days) }

func lastOf[T any](list []T) []T { return list[max(len(list)-listedOnReport, 0):] }

func (v *visit) sign() error {
	r, err := v.reportInPath()
	if err != nil {
		return err
	}
	step := nextSignature(r.SignOff)
	// Someone who meant to prepare it must not find that they have reviewed it.
	if v.posted("as") != step && r.SignOff.Forbids(r.Report, v.session.Person) == "" {
		return v.retry(refusef("someone has signed it since you opened it: look at it again"), v.report)
	}
	v.allowTime()
	if err := v.config.Reports.Sign(v.ctx, r.Version, v.session.Person, v.now); err != nil {
		return v.retry(err, v.report)
	}
	return v.done(fmt.Sprintf("You signed version %d as its %s.", r.Version, step), reportURL(r.Version))
}

// rerun is the one at work, or the last. Days is zero if there has been none.
type rerun struct {
	Days    recon.Range
	By      string
	Running bool
	Percent int
	// Version is the one that it issued, and Error what went wrong. It can have both.
	Version int
	Error   string
}

// reruns runs one at a time, apart from the request that began it.
type reruns struct {
	ctx     context.Context
	stop    context.CancelFunc
	working sync.WaitGroup

	mu       sync.Mutex
	last     rerun
	draining bool
}

func newReruns(ctx context.Context) *reruns {
	r := &reruns{}
	r.ctx, r.stop = context.WithCancel(context.WithoutCancel(ctx))
	return r
}

func (r *reruns) latest() rerun {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.last
}

func (r *reruns) update(change func(*rerun)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.last)
}

func (r *reruns) start(days recon.Range, by string, work func(ctx context.Context, progress func(float64)) (int, error)) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.draining:
		return problem{http.StatusServiceUnavailable, "payrecon is stopping: try again once it is back"}
	case r.last.Running:
		return problem{http.StatusConflict, fmt.Sprintf("the rerun of %s by %s is still at work: start yours when it has ended", r.last.Days, r.last.By)}
	}
	r.last = rerun{Days: days, By: by, Running: true}
	r.working.Go(func() {
		version, err := work(r.ctx, func(done float64) { r.update(func(last *rerun) { last.Percent = int(100 * done) }) })
		r.update(func(last *rerun) {
			if last.Running, last.Version = false, version; err != nil {
				last.Error = err.Error()
			}
		})
	})
	return nil
}

func (r *reruns) drain(ctx context.Context) {
	r.mu.Lock()
	r.draining = true
	r.mu.Unlock()
	defer r.stop()
	defer context.AfterFunc(ctx, r.stop)()
	r.working.Wait()
}

func (v *visit) startRerun() error {
	days, err := v.postedDays()
	if err != nil {
		return v.retry(err, v.reports)
	}
	config, action, listMatched := v.config, v.action("rerun", days.String(), ""), v.posted("matched") != ""
	err = v.reruns.start(days, v.session.User, func(ctx context.Context, progress func(float64)) (version int, err error) {
		// It is logged first, so that the version itself says who asked for it.
		if err = config.DB.Log(ctx, action); err == nil {
			version, err = config.Work.Rerun(ctx, days, listMatched, progress)
		}
		if err != nil {
			config.Log.Error("a rerun failed", "days", days, "error", err)
		}
		return version, err
	})
	if err != nil {
		return v.retry(err, v.reports)
	}
	return v.redirect("/reports/rerun")
}

// rerunPage reloads itself until the rerun ends. It has no form, so that nothing typed is lost.
func (v *visit) rerunPage() error {
	last := v.reruns.latest()
	switch {
	case last.Days == recon.Range{}:
		return v.redirect("/reports")
	case last.Running:
		v.w.Header().Set("Refresh", "1")
	case last.Error == "":
		return v.done(fmt.Sprintf("The rerun of %s is done.", last.Days), reportURL(last.Version))
	}
	return v.render("rerun", "Rerun", last)
}
