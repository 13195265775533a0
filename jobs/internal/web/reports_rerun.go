package web

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"payrecon/sql/ops"
)

// progressInterval is how often a rerun's progress is stored, and its page reloaded.
const progressInterval = time.Second

// reruns runs one at a time in this process, apart from the request that began it.
type reruns struct {
	ctx     context.Context
	stop    context.CancelFunc
	working sync.WaitGroup

	mu       sync.Mutex
	running  *ops.Rerun
	draining bool
}

func newReruns(ctx context.Context) *reruns {
	r := &reruns{}
	r.ctx, r.stop = context.WithCancel(context.WithoutCancel(ctx))
	return r
}

// start calls begin if there is room, and then work in the background. There is room again before end is called.
func (r *reruns) start(begin func() (ops.Rerun, error), work func(context.Context, ops.Rerun) ops.Rerun, end func(ops.Rerun)) (id int, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.draining:
		return 0, problem{http.StatusServiceUnavailable, "payrecon is stopping: try again once it is back"}
	case r.running != nil:
		return 0, problem{http.StatusConflict, fmt.Sprintf("the rerun of %s by %s is still at work: start yours when it has ended", r.running.Days, r.running.By)}
	}
	begun, err := begin()
	if err != nil {
		return 0, err
	}
	r.running = &begun
	r.working.Go(func() {
		ended := work(r.ctx, begun)
		r.mu.Lock()
		r.running = nil
		r.mu.Unlock()
		end(ended)
	})
	return begun.ID, nil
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
	site, action, listMatched := v.Site, v.action("rerun", days.String(), ""), v.posted("matched") != ""
	begin := func() (ops.Rerun, error) { return v.config.Ops.BeginRerun(v.ctx, days, v.session.User) }
	id, err := v.reruns.start(begin, func(ctx context.Context, r ops.Rerun) ops.Rerun {
		var percent atomic.Int64
		stop := every(progressInterval, func() { r.Percent = int(percent.Load()); site.storeRerun(r) })
		// It is logged first, so that the version itself says who asked for it.
		version, err := 0, site.config.DB.Log(ctx, action)
		if err == nil {
			version, err = site.config.Work.Rerun(ctx, days, listMatched, func(done float64) { percent.Store(int64(100 * done)) })
		}
		stop()
		if r.Running, r.Version = false, version; err != nil {
			r.Error = err.Error()
			site.config.Log.Error("a rerun failed", "days", days, "error", err)
		}
		return r
	}, site.storeRerun)
	if err != nil {
		return v.retry(err, v.reports)
	}
	return v.redirect(fmt.Sprint("/reports/rerun?id=", id))
}

// storeRerun works also for one that was told to stop.
func (s *Site) storeRerun(r ops.Rerun) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(s.reruns.ctx), 10*progressInterval)
	defer cancel()
	s.warn("a rerun's progress cannot be stored", s.config.Ops.UpdateRerun(ctx, r))
}

// rerunPage follows the rerun that the address names, or else the person's last, and reloads itself until
// that ends. It has no form, so that nothing typed is lost.
func (v *visit) rerunPage() error {
	id, by := position(v.query("id")), ""
	if id == 0 {
		by = v.session.User
	}
	r, err := v.config.Ops.LatestRerun(v.ctx, id, by)
	switch {
	case err != nil:
		return err
	case r.ID == 0:
		return v.redirect("/reports")
	case r.Running:
		v.w.Header().Set("Refresh", fmt.Sprint(progressInterval.Seconds()))
	case r.Error == "":
		return v.done(fmt.Sprintf("The rerun of %s is done.", r.Days), reportURL(r.Version))
	}
	return v.render("rerun", "Rerun", r)
}
