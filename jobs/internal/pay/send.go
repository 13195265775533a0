package pay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/wire/paycenter"
	"payrecon/recon"
	"payrecon/sql/custody"
	"payrecon/sql/pg"
	"payrecon/sql/store"
)

// sender pays transfers.
type sender struct {
	*hubSession
	recorder *recorder
	// unanswered has a place for each attempt whose answer is not yet stored, so that a crash leaves
	// no more in doubt than there are workers.
	unanswered chan struct{}
	// answers are stored while their workers look up the next payment.
	answers errgroup.Group
	// stop ends the work, so that no payment follows one whose answer could not be stored.
	stop context.CancelCauseFunc
}

// withSender does work, and returns once every answer is stored.
func (s *hubSession) withSender(ctx context.Context, work func(context.Context, *sender) error) (err error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	workers := s.PayCenter.Concurrency
	sender := &sender{hubSession: s, recorder: s.startRecorder(ctx, 2*workers), unanswered: make(chan struct{}, workers), stop: stop}
	defer sender.recorder.close()
	defer func() {
		// What a signal leaves kept, the next stage applies.
		if err = cmp.Or(sender.answers.Wait(), err); ctx.Err() == nil {
			err = cmp.Or(err, s.Store.CatchUp(ctx))
		}
	}()
	return work(ctx, sender)
}

// tried is how one try at a payment ended.
type tried struct {
	// item is the transfer afterwards, if PayCenter failed or nothing was posted.
	item   *recon.Item
	posted bool
	// repeats says which other payment stopped it.
	repeats string
	// failure is set when PayCenter failed, and pause is then how long to leave it alone.
	failure error
	pause   time.Duration
	// tokenExpired is a failure that the next try mends at once.
	tokenExpired bool
	// unfit is a failure that another try would repeat. With longNotes, it says nothing of other payments.
	unfit, longNotes bool
}

// rtpNotes is how many characters of notes RTP carries.
const rtpNotes = 140

// explainUnfit names the payment: a fault in its body looks just like one in the settings.
func (t *tried) explainUnfit(transfer *recon.Transfer) {
	advice := "if others go through, cancel it and stage it under a new id with shorter text; otherwise correct paycenter.fields"
	length := utf8.RuneCountInString(transfer.Notes)
	if t.unfit, t.longNotes = true, length > rtpNotes; t.longNotes {
		advice = fmt.Sprintf("its notes have %d characters, and RTP carries %d: cancel it, stage it under a new id with shorter notes, and set paycenter.max_notes", length, rtpNotes)
	}
	t.failure = fmt.Errorf("%w, for %s: %s", t.failure, transfer.BusinessID, advice)
}

// leave passes over a payment that is still queued.
func (s *sender) leave(it *recon.Item, failure error) {
	s.count("requeued")
	s.streak.note(failure)
	s.Log.Warn("a payment stays in the queue", "business_id", it.BusinessID(), "cause", failure)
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
		if !result.longNotes {
			if err := s.streak.failed(result.failure); err != nil {
				return err
			}
		}
		if it = result.item; it.Status.Submission != recon.Queued {
			return nil
		}
		if n == job.TriesPerRun || result.pause > longestPause || result.unfit {
			s.leave(it, result.failure)
			return nil
		}
		if err := job.Sleep(ctx, result.pause); err != nil {
			return err
		}
	}
}

// try makes the nth try of this run. An expired token does not use it up.
func (s *sender) try(ctx context.Context, it *recon.Item, n int) (result tried, err error) {
	// A lookup from before a long wait proves nothing, so it is made again.
	ask := func() (err error) { result, err = s.askThenSend(ctx, it, n); return err }
	if err = s.whenFree(ctx, ask); err == nil && result.tokenExpired {
		it = result.item
		err = s.whenFree(ctx, ask)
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
		return tried{item: it, failure: err, pause: s.PayCenter.pause(n, paycenter.RetryAfter(err))}, nil
	case lookup.Kind == recon.Found:
		found, err := s.recorder.record(store.Update{Transfer: it.Transfer.ID, Decide: ifNews(lookup)})
		if err == nil {
			s.count("already_sent")
			s.Log.Warn("PayCenter already has this payment: it is not sent again", "business_id", it.BusinessID())
		}
		return tried{item: found.Item}, err
	}
	result, err := s.send(ctx, it, func(current *recon.Item) bool {
		return current.Status.Submission == recon.Queued && !current.NamedByUnusableEvent()
	}, lookup)
	if result.repeats != "" {
		s.count("held")
	}
	if err == nil && !result.posted && result.item.NamedByUnusableEvent() {
		return s.holdForEvent(it)
	}
	return result, err
}

// holdForEvent leaves it to a person: a lookup can lag behind the events of a payment that was made.
func (s *sender) holdForEvent(it *recon.Item) (tried, error) {
	held, err := s.recorder.record(store.Update{Transfer: it.Transfer.ID, Decide: func(current *recon.Item) []recon.Observation {
		return current.HoldForEvent(s.Now())
	}})
	if held.Stored {
		s.count("held")
		s.Log.Warn("an event that cannot be used names this payment: it is held, not sent", "business_id", it.BusinessID())
	}
	return tried{item: held.Item}, err
}

// send commits the attempt before the request leaves, so a crash leads to a lookup and never to a
// second payment. It sends nothing unless the transfer, as it stands under the lock, is still
// allowed and has had no attempt since it was looked up. grounds are stored with the attempt.
func (s *sender) send(ctx context.Context, it *recon.Item, allowed func(*recon.Item) bool, grounds ...recon.Observation) (tried, error) {
	s.unanswered <- struct{}{}
	claim, err := s.beginAttempt(ctx, it, allowed, grounds)
	if err != nil || !claim.Stored {
		<-s.unanswered
		return tried{item: claim.Item, repeats: claim.Repeats}, cmp.Or(err, context.Cause(ctx))
	}
	if claim.Unmarked != nil {
		_, err := s.recordAnswer(ctx, claim.Item, recon.Observation{
			Kind: recon.Answered, At: s.Now(), Attempt: claim.Status.Attempts, Reply: recon.Reply{NeverLeft: true}, Note: "its mark could not be written",
		})
		return tried{}, errors.Join(claim.Unmarked, err)
	}
	answer, result := s.readAnswer(claim.Item, s.hub.Send(context.WithoutCancel(ctx), *claim.Transfer))
	if result.failure != nil {
		result.item, err = s.recordAnswer(ctx, claim.Item, answer)
		return result, err
	}
	s.answers.Go(s.Guard(func() error {
		_, err := s.recordAnswer(ctx, claim.Item, answer)
		return err
	}))
	return result, nil
}

func (s *sender) beginAttempt(ctx context.Context, it *recon.Item, allowed func(*recon.Item) bool, grounds []recon.Observation) (store.Observed, error) {
	attempt := recon.Observation{Kind: recon.Attempted, Attempt: it.Status.Attempts + 1, API: s.Rules().Reading.API}
	claim, err := s.recorder.record(store.Update{Transfer: it.Transfer.ID, Decide: func(current *recon.Item) []recon.Observation {
		if ctx.Err() != nil || !allowed(current) || current.Status.Attempts != it.Status.Attempts {
			return nil
		}
		attempt.At = s.Now()
		return append(grounds, attempt)
	}})
	switch {
	case err != nil:
		return claim, fmt.Errorf("begin the attempt for %s: %w", it.BusinessID(), err)
	case claim.Pause != custody.Pause{}:
		return claim, job.Skipped(claim.Pause.String())
	default:
		return claim, nil
	}
}

func (s *sender) readAnswer(it *recon.Item, reply paycenter.Answer) (recon.Observation, tried) {
	answer := recon.Observation{Kind: recon.Answered, At: s.Now(), Attempt: it.Status.Attempts, API: reply.API, Reply: reply.Reply}
	result := tried{posted: true}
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
		result.tokenExpired, answer.RetryAt = reply.HTTPStatus == http.StatusUnauthorized, answer.At.Add(result.pause)
		if reply.FailsSchema() {
			result.explainUnfit(it.Transfer)
		}
	case recon.Doubtful:
		result.failure = failure
		s.count("in_doubt")
		s.Log.Warn("a payment may have been made: it will be looked up, and not sent again", "business_id", it.BusinessID(), "cause", failure)
	}
	return answer, result
}

// recordAnswer frees the attempt's place. If it fails, it first stops the work.
func (s *sender) recordAnswer(ctx context.Context, it *recon.Item, answer recon.Observation) (after *recon.Item, err error) {
	defer func() { <-s.unanswered }()
	err = s.Persist(ctx, func(ctx context.Context) error {
		recorded, err := s.recorder.record(store.Answer(it.Transfer.ID, answer))
		if after = cmp.Or(recorded.Item, it); errors.Is(err, pg.ErrBusy) {
			return s.Store.KeepAnswer(ctx, it.Transfer.ID, answer)
		}
		return err
	})
	if err != nil {
		s.Log.Error("PayCenter's answer could not be stored: the payment will be looked up",
			"business_id", it.BusinessID(), "answer", answer.InWords(), "track_id", answer.TrackID)
		err = fmt.Errorf("record the answer for %s, which will be looked up: %w", it.BusinessID(), err)
		s.stop(err)
	}
	return after, err
}

// recorder commits the updates of many workers together. Each commit takes the institution's lock
// and waits for the disk, so one for every update would set the pace of a whole stage.
type recorder struct {
	requests chan recording
	done     chan struct{}
}

type recording struct {
	update store.Update
	result chan<- recorded
}

type recorded struct {
	store.Observed
	err error
}

// startRecorder goes on after ctx ends, so that requests in flight can still be recorded.
func (j Jobs) startRecorder(ctx context.Context, workers int) *recorder {
	r := &recorder{requests: make(chan recording, workers), done: make(chan struct{})}
	go func() {
		defer close(r.done)
		for first := range r.requests {
			batch := withWaiting(first, r.requests)
			updates := pg.ArrayOf(batch, func(request *recording) store.Update { return request.update })
			var results []store.Observed
			err := j.Guarded(func() (err error) {
				results, err = j.Store.Observe(context.WithoutCancel(ctx), updates)
				return err
			})
			if err != nil {
				results = make([]store.Observed, len(batch))
			}
			for i, request := range batch {
				request.result <- recorded{results[i], err}
			}
		}
	}()
	return r
}

// withWaiting returns first together with whatever is in the channel now.
func withWaiting[T any](first T, channel <-chan T) []T {
	batch := []T{first}
	for range len(channel) {
		batch = append(batch, <-channel)
	}
	return batch
}

// record returns once the update is committed.
func (r *recorder) record(update store.Update) (store.Observed, error) {
	result := make(chan recorded, 1)
	r.requests <- recording{update, result}
	done := <-result
	return done.Observed, done.err
}

func (r *recorder) close() {
	close(r.requests)
	<-r.done
}
