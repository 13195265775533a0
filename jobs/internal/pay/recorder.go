package pay

import (
	"context"

	"payrecon/sql/store"
)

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
			updates := make([]store.Update, len(batch))
			for i, request := range batch {
				updates[i] = request.update
			}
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
