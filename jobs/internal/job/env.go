// Package job has what all work shares: the clock, the log, the stages and their locks, and the ways to stop and to try again.
package job

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"payrecon/recon"
	"payrecon/sql/ops"
	"payrecon/sql/pg"
)

// Env is where work is done: for one institution, under one clock.
type Env struct {
	DB  *pg.DB
	Ops *ops.Store
	Log *slog.Logger
	// Clock dates all work. The demo and the tests pretend here.
	Clock func() time.Time
	// SystemClock is the host's own, which has to agree with the database's. It is time.Now if nil.
	SystemClock func() time.Time
	// PersistFor is how long a fact waits for the database to come back. It has a default.
	PersistFor time.Duration
}

// Rules are the settings as recon takes them.
func (e Env) Rules() recon.Rules { return e.DB.Rules }

// Now is cut to what PostgreSQL keeps, so that a fact reads back as it was written.
func (e Env) Now() time.Time { return e.Clock().Truncate(time.Microsecond) }

// LocalNow is Now in the institution's zone.
func (e Env) LocalNow() time.Time { return e.Now().In(e.Rules().Zone) }

// Today is the institution's date.
func (e Env) Today() recon.Date { return e.Rules().DateOf(e.Now()) }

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
	return e.Ops.DisbelieveFuture(ctx, Names(Stages()), e.Now())
}
