package jobs

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"payrecon/sql/store"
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

func TestAStageThatIsToldToStopRaisesNoAlarm(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.queue(3)
	ctx, stop := context.WithCancel(t.Context())
	b.intercept(&b.PayCenter.URL, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		stop()
		next.ServeHTTP(w, r)
	})
	result, _ := b.Run(ctx, RunRequest{Stages: []Stage{Dispatch}})
	equal(t, "failed", result.Failed(), []string{"dispatch"})
	equal(t, "logged", must(b.Store.Runs(t.Context(), 1))[0].Result, store.Interrupted)
	equal(t, "told", strings.Join(b.column("SELECT type FROM payrecon.outbox"), " "), "")
}
