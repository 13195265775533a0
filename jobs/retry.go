package jobs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"payrecon/jobs/internal/paycenter"
)

const (
	// failuresToStop is how many failures of PayCenter in a row stop a stage.
	failuresToStop = 10
	// triesPerRun and longestPause bound what one run spends on one payment. Later runs go on.
	triesPerRun  = 4
	longestPause = 30 * time.Second
	// longestBackoff caps the time between tries, whatever Retry-After says.
	longestBackoff    = time.Hour
	defaultPersistFor = 30 * time.Second
)

// persist stores a fact that exists only in memory, through a signal or a restart of the
// database. write must be safe to repeat.
func (j Jobs) persist(ctx context.Context, write func(context.Context) error) error {
	return j.insist(context.WithoutCancel(ctx), write)
}

// insist repeats a write through a restart of the database, until ctx ends.
func (j Jobs) insist(ctx context.Context, write func(context.Context) error) error {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.MaxInterval = 50*time.Millisecond, 2*time.Second
	_, err := backoff.Retry(ctx, func() (struct{}, error) { return struct{}{}, write(ctx) },
		backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(cmp.Or(j.persistFor, defaultPersistFor)))
	return err
}

// pause is the wait after the nth failure, from 1: what PayCenter asked for, or else one that
// doubles each time, with jitter.
func (c PayCenterConfig) pause(failures int, retryAfter time.Duration) time.Duration {
	if retryAfter > 0 {
		return min(retryAfter, longestBackoff)
	}
	pauses := backoff.ExponentialBackOff{InitialInterval: c.RetryWait, RandomizationFactor: 0.5, Multiplier: 2, MaxInterval: longestBackoff}
	var pause time.Duration
	for range failures {
		pause = pauses.NextBackOff()
	}
	return pause
}

func retryAfterOf(err error) time.Duration {
	if failure, ok := errors.AsType[*paycenter.ServiceError](err); ok {
		return failure.RetryAfter
	}
	return 0
}

// errServiceDown wraps the failure that stopped a stage.
var errServiceDown = fmt.Errorf("stopped after %d failures of PayCenter in a row", failuresToStop)

// streak counts PayCenter's failures in a row, across all workers.
type streak struct {
	mutex    sync.Mutex
	failures int
	// last is the latest failure, even if the streak has ended since.
	last error
}

func (s *streak) succeeded() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.failures = 0
}

// failed returns an error when the stage must stop.
func (s *streak) failed(cause error) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.last = cause
	if s.failures++; s.failures >= failuresToStop {
		return fmt.Errorf("%w: %w", errServiceDown, cause)
	}
	return nil
}

// sleep returns early, with an error, if ctx ends.
func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(pause):
		return nil
	}
}
