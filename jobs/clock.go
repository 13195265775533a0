package jobs

import (
	"context"
	"errors"
	"fmt"
	"time"

	"payrecon/sql/pg"
)

// ErrWrongClock refuses work whose times nobody could trust.
var ErrWrongClock = errors.New("payments could leave early, and reports could pass for complete: set the wrong clock right, and keep both on NTP")

// ClockOffset is how far this host's clock is ahead of the database's.
func (j Jobs) ClockOffset(ctx context.Context) (time.Duration, error) {
	if j.SystemClock == nil {
		j.SystemClock = time.Now
	}
	return j.DB.ClockOffset(ctx, j.SystemClock)
}

// CheckClock returns ErrWrongClock if this host and the database disagree about the time.
func (j Jobs) CheckClock(ctx context.Context) error {
	offset, err := j.ClockOffset(ctx)
	if err != nil || offset.Abs() <= pg.MaxClockOffset {
		return err
	}
	way := "ahead of"
	if offset < 0 {
		way = "behind"
	}
	return fmt.Errorf("this host's clock is %s %s the database's, so %w", offset.Abs().Round(time.Second), way, ErrWrongClock)
}

// trustTime comes before any work that dates something, or goes by a stored date.
func (j Jobs) trustTime(ctx context.Context) error {
	if err := j.CheckClock(ctx); err != nil {
		return err
	}
	return j.Ops.DisbelieveFuture(ctx, namesOf(Stages()), j.now())
}
