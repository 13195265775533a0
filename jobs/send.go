package jobs

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"payrecon/jobs/internal/paycenter"
	"payrecon/recon"
	"payrecon/sql/store"
)

// sender pays transfers.
type sender struct {
	*hubSession
	recorder *recorder
}

func (s *hubSession) startSender(ctx context.Context) *sender {
	return &sender{s, s.startRecorder(ctx, s.PayCenter.Concurrency)}
}

// tried is how one try at a payment ended.
type tried struct {
	// item is the transfer afterwards.
	item   *recon.Item
	posted bool
	// failure is set when PayCenter failed, and pause is then how long to leave it alone.
	failure error
	pause   time.Duration
	// tokenExpired is a failure that the next try mends at once.
	tokenExpired bool
}

// deliver tries a payment until it has left the queue, or this run has spent enough on it.
func (s *sender) deliver(ctx context.Context, it *recon.Item) error {
	for n := 1; ; n++ {
		result, err := s.try(ctx, it, n)
		if err != nil {
			return err
		}
		if result.failure == nil {
			if result.posted {
				s.streak.succeeded()
			}
			return nil
		}
		if err := s.streak.failed(result.failure); err != nil {
			return err
		}
		if it = result.item; it.Status.Submission != recon.Queued {
			return nil
		}
		if n == triesPerRun || result.pause > longestPause {
			s.count("requeued")
			return nil
		}
		if err := sleep(ctx, result.pause); err != nil {
			return err
		}
	}
}

// try makes the nth try of this run. An expired token does not use it up.
func (s *sender) try(ctx context.Context, it *recon.Item, n int) (tried, error) {
	result, err := s.askThenSend(ctx, it, n)
	if err == nil && result.tokenExpired {
		return s.askThenSend(ctx, result.item, n)
	}
	return result, err
}

// askThenSend sends a queued transfer only when PayCenter has just said that it does not know it.
// That is what keeps a restored backup, or a second installation, from paying again.
func (s *sender) askThenSend(ctx context.Context, it *recon.Item, n int) (tried, error) {
	if it.Status.Submission != recon.Queued {
		return tried{item: it}, nil
	}
	lookup, err := s.askFirst(ctx, it)
	switch {
	case ctx.Err() != nil:
		return tried{}, context.Cause(ctx)
	case err != nil:
		return tried{item: it, failure: err, pause: s.PayCenter.pause(n, retryAfterOf(err))}, nil
	case lookup.Kind == recon.Found:
		s.count("already_sent")
		s.Log.Warn("PayCenter already has this payment: it is not sent again", "business_id", it.BusinessID())
		found, err := s.recorder.record(store.Update{Transfer: it.Transfer.ID, Decide: ifNews(lookup)})
		return tried{item: found.Item}, err
	}
	return s.send(ctx, it, func(current *recon.Item) bool { return current.Status.Submission == recon.Queued }, lookup)
}

// send commits the attempt before the request leaves, so a crash leads to a lookup and never to a
// second payment. It sends nothing unless the transfer, as it stands under the lock, is still
// allowed and has had no attempt since it was looked up. grounds are stored with the attempt.
func (s *sender) send(ctx context.Context, it *recon.Item, allowed func(*recon.Item) bool, grounds ...recon.Observation) (tried, error) {
	attempt := recon.Observation{Kind: recon.Attempted, Attempt: it.Status.Attempts + 1, API: s.rules().Reading.API}
	claim, err := s.recorder.record(store.Update{Transfer: it.Transfer.ID, Decide: func(current *recon.Item) []recon.Observation {
		if ctx.Err() != nil || !allowed(current) || current.Status.Attempts != it.Status.Attempts {
			return nil
		}
		attempt.At = s.now()
		return append(grounds, attempt)
	}})
	if err != nil {
		return tried{}, fmt.Errorf("begin the attempt for %s: %w", it.BusinessID(), err)
	}
	if claim.Paused != "" {
		return tried{}, skipped(claim.Paused)
	}
	if !claim.Stored {
		return tried{item: claim.Item}, context.Cause(ctx)
	}
	return s.recordAnswer(ctx, claim.Item, s.hub.Send(context.WithoutCancel(ctx), *claim.Transfer))
}

func (s *sender) recordAnswer(ctx context.Context, it *recon.Item, reply paycenter.Answer) (tried, error) {
	answer := recon.Observation{Kind: recon.Answered, At: s.now(), Attempt: it.Status.Attempts, API: it.Status.API, Reply: reply.Reply}
	result := tried{posted: true, tokenExpired: reply.HTTPStatus == http.StatusUnauthorized}
	failure := errors.New("PayCenter answered " + reply.InWords())
	if reply.Problem != nil {
		failure, answer.Note = reply.Problem, reply.Problem.Error()
	}
	switch answer.Disposition() {
	case recon.Taken:
		s.count("sent")
	case recon.SeenBefore:
		s.count("already_sent")
	case recon.Declined, recon.PerhapsDeclined:
		s.count("refused")
		s.Log.Warn("PayCenter refused a payment", "business_id", it.BusinessID(), "answer", reply.InWords())
	case recon.NotTaken:
		result.failure, result.pause = failure, s.PayCenter.pause(answer.Attempt, reply.RetryAfter)
		answer.RetryAt = answer.At.Add(result.pause)
	case recon.Doubtful:
		result.failure = failure
		s.count("in_doubt")
		s.Log.Warn("a payment may have been made: it will be looked up, and not sent again", "business_id", it.BusinessID(), "cause", failure)
	}
	err := persist(ctx, func(context.Context) error {
		recorded, err := s.recorder.record(store.Update{Transfer: it.Transfer.ID, Decide: func(current *recon.Item) []recon.Observation {
			if slices.ContainsFunc(current.Transfer.Observations, func(o recon.Observation) bool {
				return o.Kind == recon.Answered && o.Attempt == answer.Attempt
			}) {
				return nil
			}
			return []recon.Observation{answer}
		}})
		result.item = recorded.Item
		return err
	})
	if err != nil {
		return result, fmt.Errorf("record the answer for %s, which will be looked up: %w", it.BusinessID(), err)
	}
	return result, nil
}
