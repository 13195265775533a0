package job

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	// TriesPerRun is how often one run asks a service the same thing.
	TriesPerRun = 4
	// LongestBackoff caps the time between tries, whatever Retry-After says.
	LongestBackoff    = time.Hour
	defaultPersistFor = 30 * time.Second
)

// Persist stores a fact that exists only in memory, through a signal or a restart of the
// database. write must be safe to repeat.
func (e Env) Persist(ctx context.Context, write func(context.Context) error) error {
	return e.Insist(context.WithoutCancel(ctx), write)
}

// Insist repeats a write through a restart of the database, until ctx ends.
func (e Env) Insist(ctx context.Context, write func(context.Context) error) error {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.MaxInterval = 50*time.Millisecond, 2*time.Second
	_, err := backoff.Retry(ctx, func() (struct{}, error) { return struct{}{}, write(ctx) },
		backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(cmp.Or(e.PersistFor, defaultPersistFor)))
	return err
}

// Doubling is the wait after the nth failure, from 1: first, and then twice as long each time.
func Doubling(first time.Duration, failures int) time.Duration {
	const enoughDoublings = 16 // to pass LongestBackoff, and too few to overflow
	return min(first<<min(failures-1, enoughDoublings), LongestBackoff)
}

// Sleep returns early, with an error, if ctx ends.
func Sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(pause):
		return nil
	}
}

// Guard is [Env.Guarded] for a goroutine, which no caller's recovery can reach.
func (e Env) Guard(work func() error) func() error {
	return func() error { return e.Guarded(work) }
}

// Guarded turns a panic in work into an error.
func (e Env) Guarded(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v: report this as a defect", cause)
			e.Log.Error("recovered from a panic", "cause", fmt.Sprint(cause), "stack", string(debug.Stack()))
		}
	}()
	return work()
}
