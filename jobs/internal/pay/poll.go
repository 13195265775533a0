package pay

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/wire/paycenter"
	"payrecon/recon"
	"payrecon/sql/ops"
	"payrecon/sql/store"
)

// Poll looks up every transfer about which PayCenter may have more to say.
func (j Jobs) Poll(ctx context.Context, run *ops.Run) error {
	if j.PayCenter.URL == "" {
		return noPayCenter
	}
	return j.withHub(ctx, run.Counts, func(ctx context.Context, session *hubSession) error {
		covered, err := j.Store.Coverage(ctx)
		if err != nil {
			return err
		}
		ids, err := j.Store.ToLookUp(ctx, j.Now())
		if err != nil {
			return err
		}
		p := poller{session, recon.Judge{Rules: j.Rules(), Now: j.Now(), Covered: covered}, make(chan store.Update, transfersPerLoad)}
		group, working := errgroup.WithContext(ctx)
		group.Go(j.Guard(func() error {
			defer close(p.news)
			return p.forEach(working, ids, p.follow)
		}))
		group.Go(j.Guard(func() error { return p.storeNews(ctx) }))
		if err = group.Wait(); err == nil && run.Counts["failed"] > 0 {
			err = fmt.Errorf("%d could not be looked up: %w", run.Counts["failed"], p.streak.last)
		}
		if count := run.Counts["other_api"]; count > 0 {
			run.Message = fmt.Sprintf("%d were sent by an API that the settings give no URL for, and were not looked up: see [paycenter.legacy]", count)
			j.Log.Warn(run.Message)
		}
		return err
	})
}

type poller struct {
	*hubSession
	judge recon.Judge
	// news goes to the database behind the workers' backs. A lookup that is lost is simply made again.
	news chan store.Update
}

func (p poller) storeNews(ctx context.Context) error {
	for first := range p.news {
		results, err := p.observe(ctx, withWaiting(first, p.news))
		if err != nil {
			return err
		}
		for _, result := range results {
			if result.Stored {
				p.count("news")
			}
		}
	}
	return nil
}

func (p poller) follow(ctx context.Context, it *recon.Item) error {
	if !p.judge.NeedsLookup(it) {
		return nil
	}
	client := p.clientFor(it.Status.API)
	if client == nil {
		p.count("other_api")
		return nil
	}
	lookups, err := p.lookUpAll(ctx, client, it)
	switch {
	case errors.Is(err, errGaveUp):
		p.count("failed")
		return nil
	case err != nil:
		return err
	}
	p.count("looked_up")
	if !slices.ContainsFunc(lookups, it.IsNews) {
		return nil
	}
	select {
	case p.news <- store.Update{Transfer: it.Transfer.ID, Decide: ifNews(lookups...)}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// lookUpAll asks by each track id. A track id may change, so a payment counts as not found only
// when its request id finds nothing either.
func (s *hubSession) lookUpAll(ctx context.Context, client *paycenter.Client, it *recon.Item) ([]recon.Observation, error) {
	var found, missed []recon.Observation
	ask := func(query paycenter.Query) error {
		lookup, err := s.lookUpPatiently(ctx, client, query)
		if lookup.Kind == recon.Found {
			found = append(found, lookup)
		} else {
			missed = []recon.Observation{lookup}
		}
		return err
	}
	for _, id := range it.TrackIDs {
		if err := ask(paycenter.Query{TrackID: id}); err != nil {
			return nil, err
		}
	}
	if (len(found) == 0 || it.TrackedOnlyByEvents()) && it.RequestID() != "" {
		if err := ask(paycenter.Query{RequestID: it.RequestID()}); err != nil {
			return nil, err
		}
	}
	if len(found) == 0 {
		return missed, nil
	}
	return found, nil
}

var errGaveUp = errors.New("the lookup failed")

func (s *hubSession) lookUpPatiently(ctx context.Context, client *paycenter.Client, query paycenter.Query) (recon.Observation, error) {
	for n := 1; ; n++ {
		lookup, failure := s.lookUp(ctx, client, query)
		if failure == nil {
			s.streak.succeeded()
			return lookup, nil
		}
		if err := s.streak.failed(failure); err != nil {
			return lookup, err
		}
		pause := s.PayCenter.pause(n, paycenter.RetryAfter(failure))
		if n == job.TriesPerRun || pause > longestPause {
			return lookup, fmt.Errorf("%w: %w", errGaveUp, failure)
		}
		if err := job.Sleep(ctx, pause); err != nil {
			return lookup, err
		}
	}
}

// ifNews stores those of the lookups that say something new.
func ifNews(lookups ...recon.Observation) func(*recon.Item) []recon.Observation {
	return func(current *recon.Item) []recon.Observation {
		return slices.DeleteFunc(slices.Clone(lookups), func(o recon.Observation) bool { return !current.IsNews(o) })
	}
}
