package ops

import (
	"cmp"
	"context"
	"time"

	"payrecon/recon"
	"payrecon/sql/pg"
)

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
