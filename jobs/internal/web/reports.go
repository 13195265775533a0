package web

import (
	"cmp"
	"fmt"
	"net/http"

	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/ops"
	"payrecon/sql/reports"
)

const (
	reportsPerPage = 20
	// listedOnReport bounds each list on a report's page. The file has them whole.
	listedOnReport = 62
)

type reportsPage struct {
	Reports []reports.Record
	pager
	// Before is the version that this page starts below, or 0.
	Before int
	Rerun  ops.Rerun
	// Uploading is set when an upload was refused. Its message may begin with a file's name, and has lines.
	Uploading bool
	// Checked takes the place of the form to upload.
	Checked          *checkedUpload
	Today, Yesterday recon.Date
	MaxUploadMiB     int64
}

func (v *visit) reports() (err error) {
	page := reportsPage{
		Before: position(v.query("before")), Uploading: v.r.Pattern == uploadRoute,
		Today: v.today(), Yesterday: v.today() - 1, MaxUploadMiB: v.config.maxUploadBytes >> 20,
	}
	if page.Rerun, err = v.config.Ops.LatestRerun(v.ctx, 0, ""); err != nil {
		return err
	}
	if page.Checked, err = v.checked(cmp.Or(v.posted("checked"), v.query("checked"))); err != nil {
		return err
	}
	if page.Reports, err = v.config.Reports.List(v.ctx, reports.Filter{Before: page.Before, Limit: reportsPerPage}); err != nil {
		return err
	}
	var older string
	if n := len(page.Reports); n > 0 && page.Reports[n-1].Version > 1 {
		older = fmt.Sprint(page.Reports[n-1].Version)
	}
	page.pager = pagerOf("/reports", nil, page.Before == 0, older)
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

// ListsMatched reports whether the version was asked to list its matched items.
func (p reportPage) ListsMatched() bool {
	_, listed := p.Lines[report.SectionMatched]
	return listed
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
