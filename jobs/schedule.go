package jobs

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/publish"
	"payrecon/recon"
	"payrecon/sql/ops"
)

const (
	// tick is how often the clock is read. The database is asked only at a new slot or a new minute.
	tick = 250 * time.Millisecond
	// freshSlot is how old a slot may be and still count for an entry that has never run.
	freshSlot = 5 * time.Minute
	// A failed nightly run waits firstRetry, and then twice as long each time.
	firstRetry = time.Minute
	// locksPerEntry are its own and its stage's.
	locksPerEntry = 2
)

// RunSchedule runs each entry at its slots until ctx ends, and returns once work in flight is
// finished. Any number of processes may do so at once.
func (j Jobs) RunSchedule(ctx context.Context, entries []Entry, stageTimeout time.Duration) {
	j.DB.MakeRoomForLocks(locksPerEntry * len(entries))
	var keepers sync.WaitGroup
	for _, entry := range entries {
		keepers.Go(func() {
			k := j.newKeeper(entry, stageTimeout)
			for k.look(ctx); job.Sleep(ctx, tick) == nil; {
				k.look(ctx)
			}
		})
	}
	keepers.Wait()
}

// keeper runs one entry, one slot at a time.
type keeper struct {
	job.Env
	publisher    publish.Jobs
	run          func(context.Context, RunRequest) (RunResult, error)
	entry        Entry
	stageTimeout time.Duration
	// seenMinute and seenSlot are those of the last look at the database.
	seenMinute, seenSlot time.Time
	// last is each stage's latest run here, so that the same news is not logged twice.
	last  map[string]ops.Run
	watch watch
}

func (j Jobs) newKeeper(entry Entry, stageTimeout time.Duration) *keeper {
	j.Log = j.Log.With("schedule", entry.cron)
	return &keeper{Env: j.Env, publisher: j.Publish(), run: j.Run, entry: entry, stageTimeout: stageTimeout, last: map[string]ops.Run{}}
}

// look does whatever is due now.
func (k *keeper) look(ctx context.Context) {
	now := k.LocalNow()
	minute, slot := now.Truncate(time.Minute), k.entry.latest(now)
	if minute.Equal(k.seenMinute) && slot.Equal(k.seenSlot) {
		return
	}
	k.seenMinute, k.seenSlot = minute, slot
	if err := k.Guarded(func() error { return k.runWhatIsDue(ctx) }); err != nil && ctx.Err() == nil {
		k.Log.Error("the schedule is held up, and will be tried again", "cause", err)
	}
}

func (k *keeper) runWhatIsDue(ctx context.Context) error {
	slot, err := k.Ops.Slot(ctx, k.entry.String())
	if err != nil {
		return err
	}
	if now := k.LocalNow(); k.entry.hasNewSlot(slot, now) || owesWork(slot, now) {
		if err := k.alone(ctx, k.runSlot); err != nil {
			return err
		}
	}
	if !k.entry.nightly() {
		return nil
	}
	return k.followUp(ctx)
}

func owesWork(slot ops.Slot, now time.Time) bool {
	return len(slot.Pending) > 0 && !now.Before(slot.RetryAt)
}

// alone does work while no other process works on this entry. The lock ends with its process, so
// whoever gets it and finds stages pending takes them over.
func (k *keeper) alone(ctx context.Context, work func(context.Context, ops.Slot) error) error {
	held, release, err := k.DB.Lock(ctx, "schedule/"+k.entry.String(), func() {})
	if err != nil {
		return err
	}
	defer release()
	if err := k.TrustTime(held); err != nil {
		return err
	}
	slot, err := k.Ops.Slot(held, k.entry.String())
	if err != nil {
		return err
	}
	return work(held, slot)
}

func (k *keeper) runSlot(ctx context.Context, slot ops.Slot) (err error) {
	now := k.LocalNow()
	if k.entry.hasNewSlot(slot, now) {
		if slot, err = k.claim(ctx, slot, now); err != nil {
			return err
		}
	}
	if !owesWork(slot, now) {
		return nil
	}
	var unrecorded error
	finish := func(stage string) {
		slot.Pending = slices.DeleteFunc(slot.Pending, func(name string) bool { return name == stage })
		unrecorded = errors.Join(unrecorded, k.Persist(ctx, func(ctx context.Context) error { return k.Ops.FinishSlotStage(ctx, slot, stage) }))
	}
	request := k.request(slot.Pending...)
	request.Finished = func(run ops.Run) {
		// A frequent entry's next slot is its retry.
		if run.Result != ops.Failed || !k.entry.nightly() && ctx.Err() == nil {
			finish(run.Stage)
		}
		k.note(ctx, run)
	}
	result, err := k.run(ctx, request)
	if result.Report != nil && !result.Report.Balanced() {
		finish(string(job.Report)) // another version would say the same
	}
	if len(slot.Pending) > 0 && ctx.Err() == nil {
		slot.Failures++
		slot.RetryAt = k.Now().Add(job.Doubling(firstRetry, slot.Failures))
		k.Log.Warn("the run will be tried again", "run", result.id, "stages", slot.Pending, "at", slot.RetryAt.In(now.Location()))
		err = errors.Join(err, k.Ops.PostponeSlot(ctx, slot))
	}
	return errors.Join(err, unrecorded)
}

// claim makes the latest slot the entry's own, with the stages that it owes.
func (k *keeper) claim(ctx context.Context, last ops.Slot, now time.Time) (ops.Slot, error) {
	slot := ops.Slot{Entry: last.Entry, WallClock: k.entry.latest(now), ClaimedAt: now, Pending: job.Names(k.entry.stages)}
	behind := false
	if k.entry.nightly() {
		report, err := k.publisher.Reports.LastNightlyReport(ctx)
		if err == nil {
			behind, err = k.publisher.IsBehind(ctx, report, recon.DateOf(slot.WallClock)-1)
		}
		if err != nil {
			return slot, err
		}
		if report.To == k.Today()-1 {
			// These days have their report. If it is incomplete, it waits for its input, not for a slot.
			slot.Pending = slices.DeleteFunc(slot.Pending, func(stage string) bool { return stage == string(job.Report) })
		}
	}
	if last.ClaimedAt.IsZero() && !behind && wallClock(now).Sub(slot.WallClock) > freshSlot {
		slot.Pending = nil // a new entry has missed nothing
	}
	return slot, k.Ops.ClaimSlot(ctx, slot)
}

// request asks for some of the entry's stages. A report brings the entry's notify stage with it.
func (k *keeper) request(names ...string) RunRequest {
	stages := slices.DeleteFunc(slices.Clone(k.entry.stages), func(stage job.Stage) bool {
		return !slices.Contains(names, string(stage)) && (stage != job.Notify || !slices.Contains(names, string(job.Report)))
	})
	return RunRequest{Stages: stages, StageTimeout: k.stageTimeout, skipBusy: !k.entry.nightly()}
}

// note logs how a stage ended. A frequent entry that finds nothing to do says so once.
func (k *keeper) note(ctx context.Context, run ops.Run) {
	log := k.Log.With("run", run.RunID, "stage", run.Stage)
	last := k.last[run.Stage]
	k.last[run.Stage] = run
	switch {
	case run.Result == ops.Failed:
		log.ErrorContext(ctx, "the stage failed", "cause", run.Message)
	case k.entry.nightly() || !isIdle(run) || run.Result != last.Result || run.Message != last.Message:
		log.InfoContext(ctx, "the stage ended", "result", run.Result, "took", run.EndedAt.Sub(run.StartedAt).Round(time.Millisecond).String(),
			"counts", run.Counts.String(), "message", run.Message)
	}
}

// watch is what a keeper remembers about an incomplete report.
type watch struct {
	// inputs are those that were last found to close none of its gaps.
	inputs string
	// days are the report's, unless this keeper has issued it again.
	days     recon.Range
	failures int
	retryAt  time.Time
}

// followUp issues an incomplete nightly report again once one of its reasons is gone. Only a
// draft can tell which days it needs, so one is made whenever the inputs have changed.
func (k *keeper) followUp(ctx context.Context) error {
	report, err := k.publisher.Reports.LastNightlyReport(ctx)
	if err == nil && report.Complete && report.Range == k.watch.days {
		return k.announce(ctx)
	}
	if err != nil || report.Version == 0 || report.Complete || k.Now().Before(k.watch.retryAt) {
		return err
	}
	inputs, err := k.publisher.DescribeInputs(ctx, report)
	if err != nil || inputs == k.watch.inputs {
		return err
	}
	return k.alone(ctx, func(ctx context.Context, slot ops.Slot) error {
		if slices.Contains(slot.Pending, string(job.Report)) {
			return nil // the slot's own report will cover these days
		}
		k.watch.failures++
		k.watch.retryAt = k.Now().Add(job.Doubling(firstRetry, k.watch.failures))
		arrived, err := k.publisher.HasFewerGaps(ctx, report, k.stageTimeout)
		if err != nil {
			return err
		}
		if arrived {
			request := k.request(string(job.Report))
			request.again, request.Finished = &report, func(run ops.Run) { k.note(ctx, run) }
			if result, err := k.run(ctx, request); err != nil || slices.Contains(result.Failed(), string(job.Report)) {
				return err
			}
		}
		if k.watch = (watch{inputs: inputs}); !arrived {
			k.watch.days = report.Range
		}
		return nil
	})
}

// announce sends the morning mail of a rerun that took the incomplete report's place.
func (k *keeper) announce(ctx context.Context) error {
	k.watch = watch{}
	request := k.request(string(job.Notify))
	if len(request.Stages) == 0 {
		return nil
	}
	request.Finished = func(run ops.Run) { k.note(ctx, run) }
	_, err := k.run(ctx, request)
	return err
}
