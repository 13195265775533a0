package web

import (
	"path/filepath"
	"strconv"
	"time"

	"payrecon/sql/ops"
)

const runsPerPage = 50

type runsPage struct {
	ops.Status
	ops.RunFilter
	pager
	Runs []ops.Run
	zone *time.Location
}

func (v *visit) runs() (err error) {
	before, _ := strconv.ParseInt(v.query("before"), 10, 64) // anything else is the first page
	page := runsPage{RunFilter: ops.RunFilter{Before: before, Troubled: v.query("failed") != "", Limit: runsPerPage}, zone: v.config.DB.Rules.Zone}
	if page.Status, err = v.config.Ops.Status(v.ctx, v.config.Work.Stages(), v.now); err != nil {
		return err
	}
	var next int64
	if page.Runs, next, err = v.config.Ops.RunPage(v.ctx, page.RunFilter); err != nil {
		return err
	}
	var older string
	if next != 0 {
		older = strconv.FormatInt(next, 10)
	}
	page.pager = pagerOf("/runs", v.r.URL.Query(), before == 0, older)
	return v.render("runs", "Runs", page)
}

// failedStages are those whose latest run did not finish.
func failedStages(status ops.Status) (failed []stage) {
	for _, s := range status.Stages {
		if s.Last.Result == ops.Failed || s.Last.Result == ops.Interrupted {
			failed = append(failed, stageWords[s.Last.Stage])
		}
	}
	return failed
}

// Failed are the stages that need a remedy now.
func (p runsPage) Failed() []stage { return failedStages(p.Status) }

// Title says what a run's stage does.
func (runsPage) Title(run ops.Run) string { return stageWords[run.Stage].Title }

// Said is a run's message. That of an issued report is its path on the server, of which finance needs only the file's name.
func (runsPage) Said(run ops.Run) string {
	if run.Stage == "report" && run.Result == ops.Succeeded && run.Message != "" {
		return "Issued " + filepath.Base(run.Message)
	}
	return run.Message
}

// Clock shows a time in the institution's zone.
func (p runsPage) Clock(t time.Time) string { return clock(t.In(p.zone)) }

// Took is empty for a stage that has not ended.
func (runsPage) Took(run ops.Run) string {
	if run.EndedAt.IsZero() {
		return ""
	}
	return run.EndedAt.Sub(run.StartedAt).Round(100 * time.Millisecond).String()
}
