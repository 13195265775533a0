package pay

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/wire/paycenter"
)

const (
	// failuresToStop is how many failures of PayCenter in a row stop a stage.
	failuresToStop = 10
	// longestPause bounds what one run spends on one payment. Later runs go on.
	longestPause = 30 * time.Second
)

// pause is the wait after the nth failure, from 1: what PayCenter asked for, or else one that
// doubles each time, with jitter.
func (c Config) pause(failures int, retryAfter time.Duration) time.Duration {
	if retryAfter > 0 {
		return min(retryAfter, job.LongestBackoff)
	}
	pauses := backoff.ExponentialBackOff{InitialInterval: c.RetryWait, RandomizationFactor: 0.5, Multiplier: 2, MaxInterval: job.LongestBackoff}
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
