package pay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/sync/errgroup"

	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/wire/paycenter"
	"payrecon/recon"
	"payrecon/sql/ops"
	"payrecon/sql/pg"
	"payrecon/sql/store"
)

// transfersPerLoad is how many transfers are read ahead of the workers.
const transfersPerLoad = 500

const noPayCenter = job.Skipped("paycenter.url is not set")

// hubSession is a stage's use of PayCenter.
type hubSession struct {
	Jobs
	// hub sends. legacy is set while a bank that sends by PIPA still follows its older transfers.
	hub, legacy *paycenter.Client
	streak      streak

	// waiting lets one worker at a time wait for the write lock, so that the rest leave the connections free.
	waiting    sync.Mutex
	toldOfWait sync.Once

	noting    sync.Mutex
	pathNoted bool

	mutex  sync.Mutex
	counts ops.Counts
}

// withHub does work as the only user of these credentials, since each new token revokes the last.
// No request of ours can be in flight then, so any transfer still sending was left by a dead process.
func (j Jobs) withHub(ctx context.Context, counts ops.Counts, work func(context.Context, *hubSession) error) error {
	held, release, err := j.DB.LockShared(ctx, j.PayCenter.LockName(), func() {
		j.Log.Info("waiting for another process to finish with PayCenter")
	})
	if err != nil {
		return err
	}
	defer release()
	session := &hubSession{Jobs: j, counts: counts}
	if session.hub, err = j.Client(held, j.PayCenter.Config); err != nil {
		return err
	}
	defer session.hub.Close()
	if j.PayCenter.Legacy.URL != "" {
		if session.legacy, err = j.Client(held, j.PayCenter.Legacy); err != nil {
			return err
		}
		defer session.legacy.Close()
	}
	if err := session.abandonAttempts(held); err != nil {
		return err
	}
	return job.ExplainStop(held, work(held, session))
}

func (s *hubSession) abandonAttempts(ctx context.Context) error {
	// The last user of the credentials may have left answers that were only kept.
	if err := s.Store.CatchUp(ctx); err != nil {
		return err
	}
	ids, err := s.Store.Sending(ctx)
	if err != nil {
		return err
	}
	abandoned, err := s.observe(ctx, store.Updates(ids, func(it *recon.Item) []recon.Observation {
		if it.Status.Submission != recon.Sending {
			return nil
		}
		return []recon.Observation{{Kind: recon.Abandoned, At: s.Now(), Attempt: it.Status.Attempts}}
	}))
	for _, result := range abandoned {
		if result.Stored {
			s.count("abandoned")
			s.Log.Warn("a dead process left this payment in doubt: it will be looked up", "business_id", result.BusinessID())
		}
	}
	return err
}

// whenFree does work again each time that a long writer has kept it out. Only a signal or the stage's time limit ends the wait.
func (s *hubSession) whenFree(ctx context.Context, work func() error) error {
	for {
		busy := work()
		if !errors.Is(busy, pg.ErrBusy) {
			return busy
		}
		if err := s.awaitWriter(ctx, busy); err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
	}
}

func (s *hubSession) awaitWriter(ctx context.Context, busy error) error {
	s.waiting.Lock()
	defer s.waiting.Unlock()
	s.toldOfWait.Do(func() { s.Log.Info("waiting for another process to finish writing, such as an import") })
	return s.Store.AwaitWriter(ctx, busy)
}

// observe stores what it can even after a signal, but then waits for no other writer.
func (s *hubSession) observe(ctx context.Context, updates []store.Update) (results []store.Observed, err error) {
	err = s.whenFree(ctx, func() (err error) {
		results, err = s.Store.Observe(context.WithoutCancel(ctx), updates)
		return err
	})
	return results, err
}

func (s *hubSession) count(name string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.counts[name]++
}

// forEach gives each transfer to a worker as one becomes free. After an error or a signal it
// starts no more, and waits for those at work.
func (s *hubSession) forEach(ctx context.Context, ids []recon.FactID, work func(context.Context, *recon.Item) error) error {
	workers, working := errgroup.WithContext(ctx)
	items := make(chan *recon.Item, transfersPerLoad)
	workers.Go(s.Guard(func() error {
		defer close(items)
		for chunk := range slices.Chunk(ids, transfersPerLoad) {
			loaded, err := s.Store.Transfers(working, chunk)
			if err != nil {
				return cmp.Or(context.Cause(working), err)
			}
			for _, it := range loaded {
				select {
				case items <- it:
				case <-working.Done():
					return context.Cause(working)
				}
			}
		}
		return nil
	}))
	for range s.PayCenter.Concurrency {
		workers.Go(s.Guard(func() error {
			for it := range items {
				if working.Err() != nil {
					return context.Cause(working)
				}
				if err := work(working, it); err != nil {
					return err
				}
			}
			return nil
		}))
	}
	return workers.Wait()
}

// clientFor is nil when the settings give no way to that API.
func (s *hubSession) clientFor(api recon.API) *paycenter.Client {
	switch api {
	case s.Rules().Reading.API:
		return s.hub
	case recon.Legacy:
		return s.legacy
	default:
		return nil
	}
}

func (s *hubSession) lookUp(ctx context.Context, client *paycenter.Client, query paycenter.Query) (recon.Observation, error) {
	lookup, err := client.LookUp(ctx, query)
	if lookup.At = s.Now(); err == nil && lookup.API == recon.Legacy {
		err = s.notePath(ctx, client.SendPath())
	}
	return lookup, err
}

// askFirst seeks a transfer that is about to be sent. In mid-migration it asks both APIs: after a
// restore, one that the legacy API paid would otherwise be paid again by PIPA, which never saw it.
func (s *hubSession) askFirst(ctx context.Context, it *recon.Item) (recon.Observation, error) {
	query := paycenter.Query{RequestID: it.Transfer.RequestID}
	if s.legacy != nil {
		if lookup, err := s.lookUp(ctx, s.legacy, query); err != nil || lookup.Kind == recon.Found {
			return lookup, err
		}
	}
	return s.lookUp(ctx, s.hub, query)
}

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

// note keeps a failure to be told, without counting it.
func (s *streak) note(cause error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.last = cause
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
