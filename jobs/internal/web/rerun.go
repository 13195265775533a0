package web

import (
	"context"
	"fmt"
	"net/http"
	"sync"

	"payrecon/recon"
)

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
