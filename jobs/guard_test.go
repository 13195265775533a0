package jobs

import (
	"context"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"payrecon/sql/ops"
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
	b.Now = func() time.Time {
		if armed.Swap(false) {
			panic("a defect")
		}
		return b.clock.now()
	}
	for _, stage := range []Stage{Dispatch, Poll} {
		broken.Store(true)
		mentions(t, b.attempt(stage).Message, "panic: a defect")
		broken.Store(false)
		b.run(stage)
	}
	equal(t, "posts", b.traffic().Posts, 1)
}

func TestAPanicInAReaderRefusesItsFile(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	unreadable, err := inChunks(b.Jobs, func(func(int, error) bool) { panic("a defect") }, func([]int) error { return nil })
	check(t, err)
	mentions(t, unreadable, "panic: a defect")
}

func TestAPanicFailsItsStageAndFreesItsLock(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	run := b.runStage(t.Context(), "id", RunRequest{}, Ledger, func(Jobs, context.Context, *ops.Run) error { panic("a slip") })
	mentions(t, run.Message, "panic: a slip")
	mentions(t, b.log.String(), "guard_test.go")
	b.run(Ledger)
	equal(t, "run log", b.runsOf(Ledger), []string{"failed", "succeeded"})
}
