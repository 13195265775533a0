package jobs

import (
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"payrecon/jobs/internal/job"
)

func TestAPanicInAWorkerFailsOnlyItsStage(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.PayCenter.Concurrency = 1
	b.queue(1)
	// The next to read the clock after a lookup is the worker that made it.
	var armed, broken atomic.Bool
	b.intercept(&b.PayCenter.URL, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		armed.Store(broken.Load() && r.Method == http.MethodGet)
		next.ServeHTTP(w, r)
	})
	b.Clock = func() time.Time {
		if armed.Swap(false) {
			panic("a defect")
		}
		return b.clock.now()
	}
	for _, stage := range []job.Stage{job.Dispatch, job.Poll} {
		broken.Store(true)
		mentions(t, b.attempt(stage).Message, "panic: a defect")
		broken.Store(false)
		b.run(stage)
	}
	equal(t, "posts", b.traffic().Posts, 1)
}

func TestAPanicFailsItsStageAndFreesItsLock(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	facts := b.Store
	b.Store = nil
	mentions(t, b.attempt(job.Ledger).Message, "panic: ", "nil pointer")
	mentions(t, b.log.String(), "catchup.go")
	b.Store = facts
	b.run(job.Ledger)
	equal(t, "run log", b.runsOf(job.Ledger), []string{"failed", "succeeded"})
}
