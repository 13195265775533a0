package store

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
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
	err := s.transact(ctx, func(t *tx) error { return t.get(ctx, &run.id, "begin_run", s.scope, runID, stage, now, diedMessage) })
	return run, err
}

// EndRun logs how a stage ended, and tells of a first failure or a recovery. It also prunes the
// outbox, which must stay small even where notify never runs.
func (s *Store) EndRun(ctx context.Context, run Run) error {
	counts, err := json.Marshal(run.Counts)
	if err != nil {
		return err
	}
	return s.transact(ctx, func(t *tx) error {
		return inTurn(
			func() error {
				return t.exec(ctx, "end_run", run.id, run.Result, run.EndedAt, string(counts), storable(run.Message), run.Idle)
			},
			func() error { return t.tellRun(ctx, run) },
			func() error { return t.exec(ctx, "fold_idle_run", run.id) },
			func() error { return t.pruneOutbox(ctx, run.EndedAt) },
		)
	})
}

// Runs lists the latest stages, newest first.
func (s *Store) Runs(ctx context.Context, limit int) ([]Run, error) {
	return viewRuns(ctx, s, func(l runLog) ([]Run, error) {
		return l.runs(ctx, "page_of_runs", s.scope, 0, false, numbers(l.dead), limit)
	})
}

// runLog reads runs as they truly stand, although nobody has yet logged the end of those that died.
type runLog struct {
	*tx
	// dead are the runs that were going on, by the log, while nobody held their stage's lock.
	dead []int64
}

// viewRuns looks at the locks before it takes its snapshot. A run logs its end before it lets go of
// its lock, so one that has merely ended meanwhile does not pass for dead.
func viewRuns[T any](ctx context.Context, s *Store, work func(runLog) (T, error)) (result T, err error) {
	dead, err := view(ctx, s, func(t *tx) ([]int64, error) { return t.runsWithoutLock(ctx) })
	if err != nil {
		return result, err
	}
	return view(ctx, s, func(t *tx) (T, error) { return work(runLog{t, dead}) })
}

func (t *tx) runsWithoutLock(ctx context.Context) ([]int64, error) {
	var run Run
	var ids, keys []int64
	err := t.each(ctx, "running_runs", columns{t.scope}, columns{&run.id, &run.Stage}, func() {
		ids, keys = append(ids, run.id), append(keys, t.stageLockKey(run.Stage))
	})
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	return list[int64](ctx, t, "runs_without_lock", numbers(ids), numbers(keys))
}

func (l runLog) runs(ctx context.Context, name queryName, args ...any) ([]Run, error) {
	runs := []Run{}
	var run Run
	var counts []byte
	into := columns{&run.id, &run.RunID, &run.Stage, &run.Result, &run.StartedAt, (*optionalTime)(&run.EndedAt), &counts, &run.Message}
	for err := range l.scan(ctx, name, args, into) {
		if run.Counts = nil; err == nil {
			err = json.Unmarshal(counts, &run.Counts)
		}
		if err != nil {
			return nil, err
		}
		if run.Result == Running && slices.Contains(l.dead, run.id) {
			run.Result, run.Message = Interrupted, diedMessage
		}
		runs = append(runs, run)
	}
	return runs, nil
}

// lastSuccess is when the stage last began a run that succeeded, or zero. It is for work that has
// called [Store.DisbelieveFuture], and lastSuccessBy for a reader, which may not.
func (t *tx) lastSuccess(ctx context.Context, stage string) (time.Time, error) {
	return t.lastSuccessBy(ctx, stage, time.Time{})
}

func (t *tx) lastSuccessBy(ctx context.Context, stage string, latest time.Time) (at time.Time, err error) {
	err = t.get(ctx, (*optionalTime)(&at), "last_success", t.scope, stage, optionalTime(latest))
	if !at.IsZero() {
		at = at.In(t.rules.Zone)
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
	runs, err = viewRuns(ctx, s, func(l runLog) ([]Run, error) {
		return l.runs(ctx, "page_of_runs", s.scope, f.Before, f.Troubled, numbers(l.dead), f.Limit+1)
	})
	if len(runs) > f.Limit {
		runs, next = runs[:f.Limit], runs[f.Limit-1].id
	}
	return runs, next, err
}
