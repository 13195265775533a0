package store

import (
	"cmp"
	"context"
	"time"

	"payrecon/recon"
)

// MaxClockOffset is how far a host's clock may be from the database's.
const MaxClockOffset = 2 * time.Minute

// Horizon is the latest time that any host with a sound clock can have written by now.
func Horizon(now time.Time) time.Time { return now.Add(2 * MaxClockOffset) }

// ClockOffset tells how far clock is ahead of the database's at least, or behind if it is negative.
// A slow answer adds nothing to it.
func (s *Store) ClockOffset(ctx context.Context, clock func() time.Time) (time.Duration, error) {
	return view(ctx, s, func(t *tx) (time.Duration, error) {
		var theirs time.Time
		asked := clock()
		err := t.get(ctx, &theirs, "database_clock")
		return max(asked.Sub(theirs), 0) + min(clock().Sub(theirs), 0), err
	})
}

// DisbelieveFuture sets aside the successes and positions that are dated after now. It does so for
// good, or they would be believed once their time came, and the days before it would go unproved.
func (s *Store) DisbelieveFuture(ctx context.Context, stages []string, now time.Time) error {
	return s.transact(ctx, func(t *tx) error {
		return inTurn(
			func() error { return t.exec(ctx, "mark_misdated_runs", s.scope, texts(stages), Horizon(now)) },
			func() error { return t.pullBack(ctx, FirstRun, now, t.firstDayOfWork) },
			func() error { return t.pullBack(ctx, NextReportStart, now, t.firstUnprovedDay) },
		)
	})
}

// pullBack replaces a setpoint's day if no sound clock has reached it.
func (t *tx) pullBack(ctx context.Context, name Setpoint, now time.Time, to func(context.Context, time.Time) (recon.Date, error)) error {
	day, err := t.daySetpoint(ctx, name)
	if err != nil || day <= t.rules.DateOf(Horizon(now)) {
		return err
	}
	if day, err = to(ctx, now); err != nil {
		return err
	}
	return t.setSetpoint(ctx, name, day.String())
}

func (t *tx) firstDayOfWork(ctx context.Context, now time.Time) (recon.Date, error) {
	var began time.Time
	err := t.get(ctx, (*optionalTime)(&began), "first_run_at", t.scope)
	return min(t.rules.DateOf(cmp.Or(began, now)), t.rules.DateOf(now)), err
}

// firstUnprovedDay is where the nightly reports from the future began, or else where the first ever would.
func (t *tx) firstUnprovedDay(ctx context.Context, now time.Time) (from recon.Date, err error) {
	today := t.rules.DateOf(now)
	if err := t.get(ctx, (*date)(&from), "first_day_reported_after", t.scope, Horizon(now)); err != nil || from != 0 && from <= today {
		return from, err
	}
	first, err := t.daySetpoint(ctx, FirstRun)
	return min(cmp.Or(first, today), today-1), err
}

// daySetpoint is zero for one that was never set.
func (t *tx) daySetpoint(ctx context.Context, name Setpoint) (recon.Date, error) {
	text, err := t.setpoint(ctx, name)
	if err != nil || text == "" {
		return 0, err
	}
	return recon.ParseDate(text)
}
