package web

import (
	"strconv"
	"time"

	"payrecon/sql/store"
)

const runsPerPage = 50

type runsPage struct {
	store.Status
	store.RunFilter
	Runs  []store.Run
	Older int64
	zone  *time.Location
}

func (v *visit) runs() (err error) {
	before, _ := strconv.ParseInt(v.query("before"), 10, 64) // anything else is the first page
	page := runsPage{RunFilter: store.RunFilter{Before: before, Troubled: v.query("failed") != "", Limit: runsPerPage}, zone: v.store.Rules().Zone}
	if page.Status, err = v.store.Status(v.ctx, v.config.Work.Stages(), v.now); err != nil {
		return err
	}
	if page.Runs, page.Older, err = v.store.RunPage(v.ctx, page.RunFilter); err != nil {
		return err
	}
	return v.render("runs", "Runs", page)
}

// Clock shows a time in the institution's zone.
func (p runsPage) Clock(t time.Time) string { return clock(t.In(p.zone)) }

// Took is empty for a stage that has not ended.
func (runsPage) Took(run store.Run) string {
	if run.EndedAt.IsZero() {
		return ""
	}
	return run.EndedAt.Sub(run.StartedAt).Round(100 * time.Millisecond).String()
}
