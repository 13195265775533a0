package jobs

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"payrecon/fixtures/simulator"
	"payrecon/jobs/internal/job"
	"payrecon/sql/ops"
	"payrecon/sql/pg"
)

// newPullBench has 11 events waiting, in pages of 2.
func newPullBench(t *testing.T, faults simulator.Faults) *bench {
	b := newBench(t)
	b.EES.PageSize = 2
	b.sim.SetFaults(faults)
	b.receive(11)
	return b
}

func (b *bench) receive(payments int) {
	for range payments {
		b.sim.Receive()
	}
	b.clock.advance(time.Minute)
}

func (b *bench) hasEveryEvent() {
	b.t.Helper()
	equal(b.t, "events stored", len(b.column("SELECT id FROM payrecon.event")), len(b.sim.Books().Events))
}

// answerSearches has the test answer each search, numbered from 1.
func (b *bench) answerSearches(answer func(n int, w http.ResponseWriter, search func(http.ResponseWriter))) {
	var searches atomic.Int64
	b.intercept(&b.EES.URL, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		answer(int(searches.Add(1)), w, func(w http.ResponseWriter) { next.ServeHTTP(w, r) })
	})
}

func inEveryCursorMode(t *testing.T, rates map[simulator.Fault]float64, test func(*testing.T, *bench)) {
	t.Parallel()
	for _, consuming := range []bool{false, true} {
		for _, tokens := range []bool{false, true} {
			t.Run(fmt.Sprintf("consuming=%t,tokens=%t", consuming, tokens), func(t *testing.T) {
				t.Parallel()
				test(t, newPullBench(t, simulator.Faults{Rates: rates, ConsumingReads: consuming, TokenCursors: tokens}))
			})
		}
	}
}

func TestPullGetsEveryEventOnce(t *testing.T) {
	inEveryCursorMode(t, map[simulator.Fault]float64{simulator.EventDoubled: 0.3}, func(t *testing.T, b *bench) {
		equal(t, "new events", b.run(job.Pull).Stages[0].Counts["events"], 11)
		batches := b.column("SELECT id FROM payrecon.batch ORDER BY id")
		equal(t, "new events again", b.run(job.Pull).Stages[0].Counts["events"], 0)
		equal(t, "batches", b.column("SELECT id FROM payrecon.batch ORDER BY id"), batches)
		b.receive(5)
		b.run(job.Pull)
		b.hasEveryEvent()
	})
}

func TestARefusedCursorRestartsThePass(t *testing.T) {
	inEveryCursorMode(t, nil, func(t *testing.T, b *bench) {
		check(t, b.DB.SetSetpoint(t.Context(), pg.EventCursor, "stale"))
		b.run(job.Pull)
		mentions(t, b.log, "refused the cursor")
		b.hasEveryEvent()
	})
}

func TestAnInterruptedPullKeepsItsPagesAndGoesOn(t *testing.T) {
	inEveryCursorMode(t, nil, func(t *testing.T, b *bench) {
		b.answerSearches(func(n int, w http.ResponseWriter, search func(http.ResponseWriter)) {
			if n == 3 {
				panic(http.ErrAbortHandler)
			}
			search(w)
		})
		run := b.attempt(job.Pull)
		equal(t, "first run", string(run.Result)+" "+run.Counts.String(), "failed events=4 pages=2")
		equal(t, "cursor stored", must(b.DB.Setpoint(t.Context(), pg.EventCursor)) != "", true)
		b.run(job.Pull)
		b.hasEveryEvent()
	})
}

func TestACursorThatNeverWorksIsAnErrorAndNotALoop(t *testing.T) {
	t.Parallel()
	for fault, message := range map[simulator.Fault]string{simulator.CursorStuck: "its cursor is stuck", simulator.CursorExpired: "refused the cursor"} {
		b := newPullBench(t, simulator.Faults{Rates: map[simulator.Fault]float64{fault: 1}})
		run := b.attempt(job.Pull)
		equal(t, "result", run.Result, ops.Failed)
		mentions(t, run.Message, message)
		b.fail()
		b.run(job.Pull)
		b.hasEveryEvent()
	}
}

func TestPullEndsWhileNewEventsKeepComing(t *testing.T) {
	inEveryCursorMode(t, nil, func(t *testing.T, b *bench) {
		b.answerSearches(func(n int, w http.ResponseWriter, search func(http.ResponseWriter)) {
			if n > 200 {
				panic(http.ErrAbortHandler)
			}
			b.clock.advance(time.Second)
			b.receive(1)
			search(w)
		})
		b.run(job.Pull)
		for _, e := range b.sim.Books().Events[:11] {
			equal(t, "events of "+e.TrackID, len(b.item(e.TrackID).Events), 1)
		}
	})
}

func TestAnUnreadablePageIsKeptRawWithItsWholeEvents(t *testing.T) {
	t.Parallel()
	b := newPullBench(t, simulator.Faults{ConsumingReads: true})
	sent := make(chan string, 1)
	b.answerSearches(func(n int, w http.ResponseWriter, search func(http.ResponseWriter)) {
		if n > 1 {
			search(w)
			return
		}
		page := httptest.NewRecorder()
		search(page)
		text := page.Body.String()
		text = text[:strings.LastIndex(text, "EventUniqueId")] + "\xff\x00"
		sent <- text
		fmt.Fprint(w, text)
	})
	run := b.attempt(job.Pull)
	equal(t, "run", string(run.Result)+" "+run.Counts.String(), "failed events=1 pages=1")

	packed := b.column("SELECT packed FROM payrecon.raw_part JOIN payrecon.batch ON id = owner_id WHERE problem <> ''")[0]
	equal(t, "raw page", unpack(packed), await(t, "the page", sent))
	b.run(job.Pull)
	mentions(t, b.report(tuesday, tuesday).Inputs.Problems, "A page of events could not be read")
}

func TestAMaintenancePageFailsThePullAndLeavesNothingToDismiss(t *testing.T) {
	t.Parallel()
	b := newPullBench(t, simulator.Faults{})
	b.answerSearches(func(n int, w http.ResponseWriter, search func(http.ResponseWriter)) {
		switch {
		case n <= 3:
			fmt.Fprintf(w, "<!DOCTYPE html><h1>Down for maintenance</h1><p>Reference %d", n)
		case n <= 6:
			fmt.Fprint(w, `{"events": [{"id": "a"}]}`)
		default:
			search(w)
		}
	})
	for _, kept := range []int{0, 0, 0, 1, 1, 1} {
		equal(t, "result", b.attempt(job.Pull).Result, ops.Failed)
		equal(t, "batches to dismiss", len(must(b.Store.UnreadableBatches(t.Context()))), kept)
	}
	b.run(job.Pull)
	b.hasEveryEvent()
}

func unpack(parts ...string) string {
	return string(must(io.ReadAll(must(pg.Unpacking(strings.NewReader(strings.Join(parts, "")))))))
}
