package jobs

import (
	"net/http"
	"testing"
	"time"

	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/publish"
	"payrecon/recon"
	"payrecon/sql/ops"
	"payrecon/sql/pg"
)

func TestAClockThatGoesWrongStopsEveryStageAndTheSchedule(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.queue(1)
	var drift time.Duration
	b.SystemClock = func() time.Time { return time.Now().Add(drift) }
	k := b.keeper("*/5 * * * *", job.Dispatch)
	for way, wrong := range map[string]time.Duration{"ahead of": 10 * time.Minute, "behind": -10 * time.Minute} {
		drift = wrong
		for _, stage := range job.Stages() {
			mentions(t, b.attempt(stage).Message, way+" the database's")
		}
		_, err := b.Publish().Report(t.Context(), publish.Request{Days: recon.Range{From: tuesday - 1, To: tuesday - 1}})
		mentions(t, err, way+" the database's")
		b.at(b.Clock().Add(5*time.Minute), k)
	}
	mentions(t, b.scrape(), "payrecon_clock_offset_seconds")
	equal(t, "POSTs", b.traffic().Posts, 0)
	equal(t, "dated by the wrong clock", b.column("SELECT stage FROM payrecon.run UNION ALL SELECT entry FROM payrecon.slot"), nil)

	drift = time.Minute
	b.at(b.Clock().Add(5*time.Minute), k)
	equal(t, "POSTs once it is near enough", b.traffic().Posts, 1)
}

func TestAPullFromTheFutureNeverMakesAReportComplete(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.run(job.Pull)
	b.clock.set(on(tuesday+3, 12, 0))
	b.receive(1)
	b.run(job.Pull)
	b.clock.set(on(tuesday+1, 1, 0))
	equal(t, "last success", must(b.Ops.Status(t.Context(), []string{"pull"}, b.Clock())).Stages[0].LastSuccess, noon)
	mentions(t, b.scrape(), `payrecon_stage_last_success_timestamp_seconds{stage="pull"} 1.780416e+09`)
	mentions(t, b.report(tuesday, tuesday).IncompleteBecause, "The pull stage has not succeeded")
	b.clock.set(on(tuesday+4, 1, 0))
	mentions(t, b.report(tuesday, tuesday).IncompleteBecause, "The pull stage has not succeeded")
}

func TestNightsFromTheFutureLeaveNoDayUnproved(t *testing.T) {
	t.Parallel()
	t.Run("after sound ones", func(t *testing.T) {
		t.Parallel()
		b := newBench(t)
		b.night(tuesday + 1)
		equal(t, "complete under the wrong clock", b.night(tuesday+10).Report.Complete, true)
		b.clock.set(on(tuesday+3, 6, 0))
		mentions(t, b.scrape(), "payrecon_nightly_report_behind 1\n")
		equal(t, "next range", b.run(job.Report).Report.Range, recon.Range{From: tuesday + 1, To: tuesday + 2})
	})
	t.Run("from the first run on", func(t *testing.T) {
		t.Parallel()
		b := newBench(t)
		b.night(tuesday + 10)
		b.clock.set(noon)
		b.run(job.Ledger)
		b.clock.set(on(tuesday+20, 6, 0))
		equal(t, "first run", must(b.DB.DaySetpoint(t.Context(), pg.FirstRun)), tuesday)
		equal(t, "next start", b.run(job.Report).Report.From, tuesday-1)
	})
}

func TestAMessageThatFailedInTheFutureIsTriedAgainNow(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	r := b.receiveHooks()
	b.turnAway(1)
	r.answerWith(func(w http.ResponseWriter, _ hook) {
		w.Header().Set("Retry-After", "60")
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	b.clock.set(noon.AddDate(1, 0, 0))
	equal(t, "result", b.attempt(job.Notify).Result, ops.Failed)
	r.answerWith(nil)
	b.clock.set(noon)
	equal(t, "delivered", b.run(job.Notify).Stages[0].Counts["delivered"], 1)
}
