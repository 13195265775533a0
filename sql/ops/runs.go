package ops

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"payrecon/recon"
	"payrecon/recon/notice"
	"payrecon/sql/pg"
)

// RunResult is how a stage ended.
type RunResult string

// The results. A stage is Interrupted when its process died, or was told to stop.
const (
	Running     RunResult = "running"
	Succeeded   RunResult = "succeeded"
	Failed      RunResult = "failed"
	Skipped     RunResult = "skipped"
	Interrupted RunResult = "interrupted"
)

const diedMessage = "the process ended before the stage did"

// Counts are what a stage did, by name.
type Counts map[string]int

// String lists the counts that are not zero.
func (c Counts) String() string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(c)) {
		if c[name] != 0 {
			parts = append(parts, fmt.Sprintf("%s=%d", name, c[name]))
		}
	}
	return strings.Join(parts, " ")
}

// Run is one stage of one run, as the run log has it.
type Run struct {
	id int64
	// RunID is shared by the stages that one command ran.
	RunID     string    `json:"run_id"`
	Stage     string    `json:"stage"`
	Result    RunResult `json:"result"`
	StartedAt time.Time `json:"started_at"`
	EndedAt   time.Time `json:"ended_at,omitzero"`
	Counts    Counts    `json:"counts"`
	// Message is the error, the reason for a skip, or a word on the result.
	Message string `json:"message"`
	// Idle tells EndRun that it found nothing to do. Of such runs in a row that are alike, the latest is kept.
	Idle bool `json:"-"`
}

// BeginRun logs the start of a stage. The caller holds that stage's lock.
func (s *Store) BeginRun(ctx context.Context, runID, stage string, now time.Time) (Run, error) {
	run := Run{RunID: runID, Stage: stage, Result: Running, StartedAt: now, Counts: Counts{}}
	err := s.db.Get(ctx, &run.id, "begin_run", s.db.Scope, runID, stage, now, diedMessage)
	return run, err
}

// EndRun logs how a stage ended, and tells of a first failure or a recovery. It also prunes the
// outbox, which must stay small even where notify never runs.
func (s *Store) EndRun(ctx context.Context, run Run) error {
	counts, err := json.Marshal(run.Counts)
	if err != nil {
		return err
	}
	return s.db.Transact(ctx, func(t *pg.Tx) error {
		return pg.InTurn(
			func() error {
				return t.Exec(ctx, "end_run", run.id, run.Result, run.EndedAt, string(counts), pg.Storable(run.Message), run.Idle)
			},
			func() error { return tellRun(ctx, t, run) },
			func() error { return t.Exec(ctx, "fold_idle_run", run.id) },
			func() error { return t.PlanByIndex(ctx) },
			func() error { return pruneOutbox(ctx, t, run.EndedAt) },
		)
	})
}

// Runs lists the latest stages, newest first.
func (s *Store) Runs(ctx context.Context, limit int) ([]Run, error) {
	return viewRuns(ctx, s.db, func(l runLog) ([]Run, error) {
		return l.runs(ctx, "page_of_runs", s.db.Scope, 0, false, pg.Numbers(l.dead), limit)
	})
}

// runLog reads runs as they truly stand, although nobody has yet logged the end of those that died.
type runLog struct {
	*pg.Tx
	// dead are the runs that were going on, by the log, while nobody held their stage's lock.
	dead []int64
}

// viewRuns looks at the locks before it takes its snapshot. A run logs its end before it lets go of
// its lock, so one that has merely ended meanwhile does not pass for dead.
func viewRuns[T any](ctx context.Context, db *pg.DB, work func(runLog) (T, error)) (result T, err error) {
	dead, err := pg.View(ctx, db, func(t *pg.Tx) ([]int64, error) { return runsWithoutLock(ctx, t) })
	if err != nil {
		return result, err
	}
	return pg.View(ctx, db, func(t *pg.Tx) (T, error) { return work(runLog{t, dead}) })
}

func runsWithoutLock(ctx context.Context, t *pg.Tx) ([]int64, error) {
	var run Run
	var ids, keys []int64
	err := t.Each(ctx, "running_runs", pg.Columns{t.Scope}, pg.Columns{&run.id, &run.Stage}, func() {
		ids, keys = append(ids, run.id), append(keys, t.StageLockKey(run.Stage))
	})
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	return pg.List[int64](ctx, t.DB, "runs_without_lock", pg.Numbers(ids), pg.Numbers(keys))
}

func (l runLog) runs(ctx context.Context, name pg.QueryName, args ...any) ([]Run, error) {
	runs, err := pg.Rows(ctx, l.DB, func(run *Run) pg.Columns {
		return pg.Columns{&run.id, &run.RunID, &run.Stage, &run.Result, &run.StartedAt, (*pg.OptionalTime)(&run.EndedAt), pg.JSON(&run.Counts), &run.Message}
	}, name, args...)
	for i := range runs {
		if run := &runs[i]; run.Result == Running && slices.Contains(l.dead, run.id) {
			run.Result, run.Message = Interrupted, diedMessage
		}
	}
	return runs, err
}

// LastSuccess is when the stage last began a run that succeeded, or zero. It believes none
// after latest, unless that is zero: a reader needs that, since it may not call [Store.DisbelieveFuture].
func LastSuccess(ctx context.Context, t *pg.Tx, stage string, latest time.Time) (at time.Time, err error) {
	err = t.Get(ctx, (*pg.OptionalTime)(&at), "last_success", t.Scope, stage, pg.OptionalTime(latest))
	if !at.IsZero() {
		at = at.In(t.Rules.Zone)
	}
	return at, err
}

// RunFilter picks one page of the run log.
type RunFilter struct {
	// Before is what the page before this one returned, or 0.
	Before int64
	// Troubled picks the stages that failed or were interrupted.
	Troubled bool
	Limit    int
}

// RunPage lists stages, newest first. next leads to the page after it, and is 0 on the last.
func (s *Store) RunPage(ctx context.Context, f RunFilter) (runs []Run, next int64, err error) {
	runs, err = viewRuns(ctx, s.db, func(l runLog) ([]Run, error) {
		return l.runs(ctx, "page_of_runs", s.db.Scope, f.Before, f.Troubled, pg.Numbers(l.dead), f.Limit+1)
	})
	if len(runs) > f.Limit {
		runs, next = runs[:f.Limit], runs[f.Limit-1].id
	}
	return runs, next, err
}

// notifyStage delivers the messages. Its own failure is never one of them.
const notifyStage = "notify"

// tellRun compares a run with the last of its stage that succeeded or failed.
func tellRun(ctx context.Context, t *pg.Tx, run Run) error {
	if run.Stage == notifyStage || run.Result != Succeeded && run.Result != Failed {
		return nil
	}
	var failedBefore bool
	if err := t.Get(ctx, &failedBefore, "failed_before", t.Scope, run.Stage, run.id); err != nil || failedBefore == (run.Result == Failed) {
		return err
	}
	kind := notice.StageFailed
	if failedBefore {
		kind = notice.StageRecovered
	}
	return t.Tell(ctx, pg.Webhook, pg.News{Notices: []notice.Notice{notice.OfStage(t.Rules.Institution, kind, run.Stage, run.RunID, run.EndedAt)}})
}

// DisbelieveFuture sets aside the successes and positions that are dated after now. It does so for
// good, or they would be believed once their time came, and the days before it would go unproved.
func (s *Store) DisbelieveFuture(ctx context.Context, stages []string, now time.Time) error {
	return s.db.Transact(ctx, func(t *pg.Tx) error {
		return pg.InTurn(
			func() error { return t.Exec(ctx, "mark_misdated_runs", s.db.Scope, pg.Texts(stages), pg.Horizon(now)) },
			func() error { return pullBack(ctx, t, pg.FirstRun, now, firstDayOfWork) },
			func() error { return pullBack(ctx, t, pg.NextReportStart, now, firstUnprovedDay) },
		)
	})
}

// pullBack replaces a setpoint's day if no sound clock has reached it.
func pullBack(ctx context.Context, t *pg.Tx, name pg.Setpoint, now time.Time, to func(context.Context, *pg.Tx, time.Time) (recon.Date, error)) error {
	day, err := t.DaySetpoint(ctx, name)
	if err != nil || day <= t.Rules.DateOf(pg.Horizon(now)) {
		return err
	}
	if day, err = to(ctx, t, now); err != nil {
		return err
	}
	return t.SetSetpoint(ctx, name, day.String())
}

func firstDayOfWork(ctx context.Context, t *pg.Tx, now time.Time) (recon.Date, error) {
	var began time.Time
	err := t.Get(ctx, (*pg.OptionalTime)(&began), "first_run_at", t.Scope)
	return min(t.Rules.DateOf(cmp.Or(began, now)), t.Rules.DateOf(now)), err
}

// firstUnprovedDay is where the nightly reports from the future began, or else where the first ever would.
func firstUnprovedDay(ctx context.Context, t *pg.Tx, now time.Time) (from recon.Date, err error) {
	today := t.Rules.DateOf(now)
	if err := t.Get(ctx, (*pg.Date)(&from), "first_day_reported_after", t.Scope, pg.Horizon(now)); err != nil || from != 0 && from <= today {
		return from, err
	}
	first, err := t.DaySetpoint(ctx, pg.FirstRun)
	return min(cmp.Or(first, today), today-1), err
}
