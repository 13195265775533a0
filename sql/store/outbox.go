package store

import (
	"context"
	"time"
)

// Backlog is what has not been delivered. It leaves out the channels that are not in use.
type Backlog struct {
	Waiting, Dead int
	// Oldest is when the oldest waiting message was written, by the database's clock, or zero.
	Oldest time.Time
}

// OutboxBacklog reads only undelivered messages, however many were delivered.
func (s *Store) OutboxBacklog(ctx context.Context) (Backlog, error) {
	return view(ctx, s, func(t *tx) (b Backlog, err error) {
		err = t.each(ctx, "outbox_backlog", columns{s.scope}, columns{&b.Waiting, &b.Dead, (*optionalTime)(&b.Oldest)}, func() {})
		return b, err
	})
}
