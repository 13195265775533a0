package job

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
func (e Env) ClockOffset(ctx context.Context) (time.Duration, error) {
	if e.SystemClock == nil {
		e.SystemClock = time.Now
	}
	return e.DB.ClockOffset(ctx, e.SystemClock)
}

// CheckClock returns ErrWrongClock if this host and the database disagree about the time.
func (e Env) CheckClock(ctx context.Context) error {
	offset, err := e.ClockOffset(ctx)
	if err != nil || offset.Abs() <= pg.MaxClockOffset {
		return err
	}
	way := "ahead of"
	if offset < 0 {
		way = "behind"
	}
	return fmt.Errorf("this host's clock is %s %s the database's, so %w", offset.Abs().Round(time.Second), way, ErrWrongClock)
}

// TrustTime comes before any work that dates something, or goes by a stored date.
func (e Env) TrustTime(ctx context.Context) error {
	if err := e.CheckClock(ctx); err != nil {
		return err
	}
	return e.Ops.DisbelieveFuture(ctx, NamesOf(Stages()), e.Now())
}
