package jobs

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"payrecon/jobs/internal/job"
	"payrecon/sql/ops"
	"payrecon/sql/pg"
)

// longestGap is the most that can lie between two slots: from one 29 February to the next.
const longestGap = 4 * 366 * 24 * time.Hour

// Entry is one line of the schedule. Its slots are times on the wall clock, written as if they
// were UTC. In a real zone, cron would skip one in the spring and repeat one in the autumn.
type Entry struct {
	cron   string
	slots  cron.Schedule
	stages []job.Stage
}

// NewEntry reads five cron fields, or a form such as "@daily" or "@every 30s". No stages means all.
func NewEntry(spec string, stages []job.Stage) (Entry, error) {
	e := Entry{cron: strings.Join(strings.Fields(spec), " ")}
	e.stages = slices.DeleteFunc(job.Stages(), func(stage job.Stage) bool { return !RunRequest{Stages: stages}.names(stage) })
	if strings.Contains(spec, "TZ=") {
		return e, errors.New("it takes no zone, because times are in institution.time_zone")
	}
	standard, err := withSundayAsZero(e.cron)
	if err != nil {
		return e, err
	}
	if e.slots, err = cron.ParseStandard(standard); err != nil {
		return e, err
	}
	if every, ok := e.slots.(cron.ConstantDelaySchedule); ok {
		e.slots = multiplesOf(every.Delay)
	}
	if e.slots.Next(time.Unix(0, 0).UTC()).IsZero() {
		return e, errors.New("no such day exists")
	}
	return e, nil
}

// multiplesOf gives every process the same slots, where cron's own would count from its start.
type multiplesOf time.Duration

func (m multiplesOf) Next(after time.Time) time.Time {
	return after.Truncate(time.Duration(m)).Add(time.Duration(m))
}

// Stages are those that it runs, in order.
func (e Entry) Stages() []job.Stage { return e.stages }

// String names the entry in the log and in the database.
func (e Entry) String() string { return e.cron + " " + strings.Join(job.Names(e.stages), ",") }

func (e Entry) nightly() bool { return slices.Contains(e.stages, job.Report) }

func offsetOf(t time.Time) time.Duration {
	_, seconds := t.Zone()
	return time.Duration(seconds) * time.Second
}

func wallClock(t time.Time) time.Time { return t.UTC().Add(offsetOf(t)) }

// latest is the last slot that the clock in now's zone has reached.
func (e Entry) latest(now time.Time) (slot time.Time) {
	wall := wallClock(now)
	for back := time.Second; slot.IsZero() && back < 2*longestGap; back *= 2 {
		for next := e.slots.Next(wall.Add(-back)); !next.IsZero() && !next.After(wall); next = e.slots.Next(next) {
			slot = next
		}
	}
	return slot
}

// hasNewSlot reports whether a slot has come since the last claim. However many have, one run stands for all.
func (e Entry) hasNewSlot(claimed ops.Slot, now time.Time) bool {
	slot := e.latest(now)
	// A claim from the future was made under a wrong clock, and must not stop the schedule until then.
	if slot.After(claimed.WallClock) || claimed.ClaimedAt.After(pg.Horizon(now)) {
		return true
	}
	// In the autumn the clock shows an hour's slots a second time, and only a nightly entry sits them out.
	shownAt := slot.Add(-offsetOf(now)).In(now.Location())
	return !e.nightly() && shownAt.After(claimed.ClaimedAt) && wallClock(shownAt).Equal(slot)
}
