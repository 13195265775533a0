package jobs

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"payrecon/jobs/internal/job"
	"payrecon/recon"
	"payrecon/sql/ops"
	"payrecon/sql/pg"
)

// keeper is one process's keeper of an entry, newly started.
func (b *bench) keeper(cron string, stages ...job.Stage) *keeper {
	return b.newKeeper(must(NewEntry(cron, stages)), 0)
}

// at sets the clock, and has the keepers look all at once.
func (b *bench) at(now time.Time, keepers ...*keeper) {
	b.clock.set(now)
	var processes sync.WaitGroup
	for _, k := range keepers {
		processes.Go(func() { k.look(b.t.Context()) })
	}
	processes.Wait()
}

func on(day recon.Date, hour, minute time.Duration) time.Time {
	return day.Start(newYork).Add(hour*time.Hour + minute*time.Minute)
}

func (b *bench) runsOf(stage job.Stage) []string {
	return b.column("SELECT result FROM payrecon.run WHERE stage = $1 ORDER BY id", stage)
}

func (b *bench) lastBegan(stage job.Stage) time.Time {
	return must(b.Ops.EndedStages(b.t.Context(), []string{string(stage)}, time.Time{}))[0].Last.StartedAt
}

func (b *bench) versions() []string {
	return b.column("SELECT concat_ws(' ', first_day, last_day, body->>'complete') FROM payrecon.report ORDER BY version")
}

// holdSearches makes EES say nothing until the function that it returns is called.
func (b *bench) holdSearches() (searching <-chan struct{}, answer func()) {
	began, released := make(chan struct{}, 16), make(chan struct{})
	b.intercept(&b.EES.URL, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		began <- struct{}{}
		<-released
		next.ServeHTTP(w, r)
	})
	answer = sync.OnceFunc(func() { close(released) })
	b.t.Cleanup(answer)
	return began, answer
}

func TestANightlySlotRunsOnceAcrossClockChangesRestartsAndProcesses(t *testing.T) {
	t.Parallel()
	for cron, midnight := range map[string]time.Time{
		"30 2 * * *": time.Date(2027, 3, 14, 0, 0, 0, 0, newYork),
		"30 1 * * *": time.Date(2026, 11, 1, 0, 0, 0, 0, newYork),
	} {
		b := newBench(t)
		steady := b.keeper(cron, job.Ledger, job.Report)
		for now := midnight; now.Sub(midnight) < 4*time.Hour; now = now.Add(30 * time.Minute) {
			b.at(now, steady, b.keeper(cron, job.Ledger, job.Report))
		}
		equal(t, cron+": runs", b.runsOf(job.Ledger), []string{"succeeded"})
		equal(t, cron+": reports", len(b.versions()), 1)
	}
}

func TestMissedSlotsAreCaughtUpOnce(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.at(noon, b.keeper("30 5 * * *"))
	equal(t, "runs of a new entry", len(b.runsOf(job.Ledger)), 0)
	b.at(on(tuesday+3, 9, 0), b.keeper("30 5 * * *"))
	b.at(on(tuesday+3, 9, 1), b.keeper("30 5 * * *"))
	equal(t, "runs", b.runsOf(job.Ledger), []string{"succeeded"})
}

func TestAChangedEntryStillReportsTheNightThatItMissed(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.night(tuesday + 1)
	b.at(on(tuesday+2, 5, 0), b.keeper("0 4 * * *"))
	equal(t, "reports", len(b.versions()), 2)
}

func TestASlotWhoseProcessDiedIsTakenOverWhereItStopped(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	k, now := b.keeper("30 5 * * *"), on(tuesday+1, 5, 30)
	_, die, err := b.DB.Lock(t.Context(), "schedule/"+k.entry.String(), func() {})
	check(t, err)
	check(t, b.Ops.ClaimSlot(t.Context(), ops.Slot{Entry: k.entry.String(), WallClock: wallClock(now), ClaimedAt: now, Pending: []string{"report"}}))

	var survivor sync.WaitGroup
	survivor.Go(func() { b.at(now.Add(time.Minute), k) })
	b.awaitALockWaiter()
	equal(t, "reports while it lives", len(b.versions()), 0)
	die()
	survivor.Wait()
	equal(t, "reports", len(b.versions()), 1)
	equal(t, "dispatches", len(b.runsOf(job.Dispatch)), 0)
}

func TestAFailedStageIsRetriedWithBackoffAndThenTheReportIsIssuedAgain(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	var mended atomic.Bool
	b.intercept(&b.EES.URL, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if mended.Load() {
			next.ServeHTTP(w, r)
		} else {
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	b.clock.set(on(tuesday+1, 5, 0))
	must(b.sim.WriteExports(b.Ledger.Inbox))
	k := b.keeper("30 5 * * *")
	var tries []int
	for minute := range time.Duration(7) {
		b.at(on(tuesday+1, 5, 30+minute), k)
		tries = append(tries, len(b.runsOf(job.Pull)))
	}
	equal(t, "pulls by each minute", tries, []int{1, 2, 2, 3, 3, 3, 3})
	equal(t, "dispatches", len(b.runsOf(job.Dispatch)), 1)

	mended.Store(true)
	b.at(on(tuesday+1, 5, 37), b.keeper("30 5 * * *"))
	b.at(on(tuesday+1, 9, 0), k)
	equal(t, "pulls", b.runsOf(job.Pull), []string{"failed", "failed", "failed", "succeeded"})
	equal(t, "versions", b.versions(), []string{"2026-06-02 2026-06-02 false", "2026-06-02 2026-06-02 true"})
}

func TestAReportThatFailedIsTriedAgain(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	sound := b.Reporting.Dir
	b.Reporting.Dir = b.deliver("a-file.tmp")
	broken := b.keeper("30 5 * * *")
	b.Reporting.Dir = sound
	b.at(on(tuesday+1, 5, 30), broken)
	b.at(on(tuesday+1, 5, 31), b.keeper("30 5 * * *"))
	equal(t, "report stages", b.runsOf(job.Report), []string{"failed", "succeeded"})
	equal(t, "last notify", b.lastBegan(job.Notify), on(tuesday+1, 5, 31))
}

func TestAnIncompleteReportIsIssuedAgainOnlyForItsMissingLedger(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	first, second := b.keeper("30 5 * * *"), b.keeper("30 5 * * *")
	incomplete := []string{"2026-06-02 2026-06-02 false"}
	b.at(on(tuesday+1, 5, 30), first, second)
	b.deliver("ledger-2026-05-20.csv", "post_date,account,amount")
	b.run(job.Pull, job.Poll, job.Ledger)
	equal(t, "covered", b.covered(), "2026-05-20")
	b.at(on(tuesday+1, 6, 0), first, second, b.keeper("0 6 * * *"))
	equal(t, "after another day's ledger, and another slot", b.versions(), incomplete)

	// It comes after midnight, when one more day has ended.
	b.clock.set(on(tuesday+2, 1, 0))
	b.deliver("ledger-2026-06-02.csv", "post_date,account,amount")
	b.run(job.Ledger)
	b.at(on(tuesday+2, 1, 1), first, second)
	b.at(on(tuesday+2, 1, 2), first, second)
	equal(t, "after its own", b.versions(), append(incomplete, "2026-06-02 2026-06-02 true"))
	equal(t, "next start", must(b.DB.Setpoint(t.Context(), pg.NextReportStart)), "2026-06-03")
}

func TestACompleteRerunCountsAsTheReissue(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	k := b.keeper("30 5 * * *")
	mails := func() []string {
		return b.column("SELECT subject FROM payrecon.outbox WHERE channel = 'email' ORDER BY seq")
	}
	check(t, b.DB.Log(t.Context(), recon.ManualAction{At: noon, Actor: "operator", Action: "retry"}))
	b.at(on(tuesday+1, 5, 30), k)
	b.report(tuesday, tuesday)
	b.deliver("ledger-2026-06-01.csv", "post_date,account,amount")
	b.deliver("ledger-2026-06-02.csv", "post_date,account,amount")
	b.run(job.Ledger)
	equal(t, "other days are complete", b.report(tuesday-1, tuesday).Complete, true)
	equal(t, "mails after an incomplete rerun, and one of other days", mails(), []string{"report 1"})

	equal(t, "actions to be signed for", len(b.report(tuesday, tuesday).Actions), 1)
	b.at(on(tuesday+1, 5, 40), k)
	b.at(on(tuesday+1, 5, 41), k, b.keeper("30 5 * * *"))
	equal(t, "versions", len(b.versions()), 4)
	equal(t, "next start", must(b.DB.Setpoint(t.Context(), pg.NextReportStart)), "2026-06-03")
	equal(t, "last notify", b.lastBegan(job.Notify), on(tuesday+1, 5, 40))
	mentions(t, b.scrape(), "payrecon_nightly_report_behind 0\n")
	b.report(tuesday, tuesday)
	equal(t, "mails after one more rerun", mails(), []string{"report 1", "report 4"})
}

func TestASlowEntryHoldsUpNoOtherAndDoesNotPileUp(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	searching, answer := b.holdSearches()
	slow := b.keeper("* * * * *", job.Pull)
	var running sync.WaitGroup
	running.Go(func() { slow.look(t.Context()) })
	await(t, "a search", searching)

	b.queue(1)
	b.at(noon.Add(time.Hour), b.keeper("*/5 * * * *", job.Pull, job.Dispatch))
	equal(t, "POSTs meanwhile", b.traffic().Posts, 1)
	answer()
	running.Wait()
	slow.look(t.Context())
	slow.look(t.Context())
	equal(t, "pulls for sixty missed slots", len(searching), 1)
}

func TestIdleRunsLeaveOneRowAndOneLine(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.Ledger.Inbox = ""
	k := b.keeper("*/5 * * * *", job.Pull, job.Ledger)
	for slot := range time.Duration(7) {
		if slot == 3 {
			b.sim.Receive()
		}
		b.at(on(tuesday, 13, 5*slot), k)
	}
	equal(t, "pulls", b.column("SELECT counts->>'events' FROM payrecon.run WHERE stage = 'pull' ORDER BY id"), []string{"0", "1", "0"})
	equal(t, "skips", b.runsOf(job.Ledger), []string{"skipped"})
	equal(t, "lines", strings.Count(b.log.String(), "\n"), 3)
	equal(t, "last success", must(b.Ops.EndedStages(t.Context(), []string{"pull"}, time.Time{}))[0].LastSuccess, on(tuesday, 13, 30))
}

func TestASignalDrainsTheScheduleAndTheNextStartGoesOn(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	searching, answer := b.holdSearches()
	b.receive(1)
	b.clock.set(on(tuesday+1, 5, 30))
	ctx, signal := context.WithCancel(t.Context())
	var process sync.WaitGroup
	process.Go(func() { b.RunSchedule(ctx, []Entry{must(NewEntry("30 5 * * *", nil))}, time.Hour) })
	await(t, "a search", searching)
	signal()
	answer()
	process.Wait()
	b.hasEveryEvent()
	equal(t, "reports", len(b.versions()), 0)

	b.at(b.Clock(), b.keeper("30 5 * * *"))
	equal(t, "reports after a restart", len(b.versions()), 1)
}

func TestAStageThatTakesTooLongFailsAlone(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	_, release, err := b.DB.Lock(t.Context(), string(job.Pull), func() {})
	check(t, err)
	defer release()
	// The limit grows until this machine can do the ledger stage within it. None would do if the stages shared one.
	for _, limit := range []time.Duration{100 * time.Millisecond, 500 * time.Millisecond, 3 * time.Second, 20 * time.Second} {
		result := must(b.Run(t.Context(), RunRequest{Stages: []job.Stage{job.Pull, job.Ledger}, StageTimeout: limit}))
		mentions(t, result.Stages[0].Message, "run.stage_timeout ("+limit.String()+")")
		if results(result.Stages) == "pull:failed ledger:succeeded" {
			return
		}
		equal(t, "results", results(result.Stages), "pull:failed ledger:failed")
		mentions(t, result.Stages[1].Message, "run.stage_timeout")
	}
	t.Error("the stage after the one that took too long never succeeded")
}
