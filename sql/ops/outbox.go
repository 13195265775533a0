package ops

import (
	"context"
	"fmt"
	"slices"
	"time"

	"payrecon/recon"
	"payrecon/recon/notice"
	"payrecon/sql/pg"
)

const (
	keepDelivered = 7 * 24 * time.Hour
	// keepUnwanted is how long a message waits for its channel to come into use.
	keepUnwanted = 24 * time.Hour
)

// MessageState says how far a message has got.
type MessageState string

// The states. A Dead message is not tried again until a person revives it.
const (
	Waiting   MessageState = "waiting"
	Delivered MessageState = "delivered"
	Dead      MessageState = "dead"
)

// Message is a notice on its way through one channel.
type Message struct {
	notice.Notice
	seq     int64
	Channel pg.Channel
	State   MessageState
	Tries   int
	// NextTryAt is long past for a message that was never tried.
	NextTryAt                 time.Time
	FailingSince, DeliveredAt time.Time
	// Problem is why its last try failed.
	Problem string
}

func messageColumns(m *Message) pg.Columns {
	return pg.Columns{
		(*pg.Digest)(&m.ID), &m.seq, &m.Channel, &m.State, &m.Type, &m.Subject, &m.At, (*[]byte)(&m.Data),
		&m.Tries, &m.NextTryAt, (*pg.OptionalTime)(&m.FailingSince), (*pg.OptionalTime)(&m.DeliveredAt), &m.Problem,
	}
}

// pruneOutbox is for a transaction that plans by index.
func pruneOutbox(ctx context.Context, t *pg.Tx, now time.Time) error {
	return t.Exec(ctx, "prune_outbox", t.Scope, now.Add(-keepDelivered), pg.Texts(pg.Channels()), keepUnwanted.Seconds())
}

// OpenChannel puts a channel in use, if it was not, without its old news. It returns the time until
// which the receiver has asked to be left alone. A wait beyond longestWait was set by a wrong clock, and ends.
func (s *Store) OpenChannel(ctx context.Context, channel pg.Channel, now time.Time, longestWait time.Duration) (restUntil time.Time, err error) {
	err = s.db.ByIndex().Transact(ctx, func(t *pg.Tx) error {
		return pg.InTurn(
			func() error { return pruneOutbox(ctx, t, now) },
			func() error {
				return t.Exec(ctx, "hasten_outbox", t.Scope, channel, now, pg.Horizon(now.Add(longestWait)))
			},
			func() error { return t.Get(ctx, &restUntil, "open_channel", t.Scope, channel) },
		)
	})
	return restUntil, err
}

// ChannelsInUse lists the channels that notify has used, and that nobody has closed since.
func (s *Store) ChannelsInUse(ctx context.Context) ([]pg.Channel, error) {
	return pg.List[pg.Channel](ctx, s.db, "channels_in_use", s.db.Scope)
}

// RestChannel notes that the receiver has asked to be left alone.
func (s *Store) RestChannel(ctx context.Context, channel pg.Channel, until time.Time) error {
	return s.db.Exec(ctx, "rest_channel", s.db.Scope, channel, until)
}

// CloseChannel takes a channel out of use, and drops the messages that it has not delivered.
func (s *Store) CloseChannel(ctx context.Context, channel pg.Channel, by recon.Actor, reason string, now time.Time) (dropped int, err error) {
	err = s.db.Transact(ctx, func(t *pg.Tx) error {
		if err := t.Get(ctx, &dropped, "close_channel", s.db.Scope, channel); err != nil {
			return err
		}
		subject := fmt.Sprintf("outbox: %s, with %s undelivered", channel, recon.Plural(dropped, "message"))
		return t.Audit(ctx, recon.ManualAction{At: now, Actor: by, Action: "close", Subject: subject, Reason: reason})
	})
	return dropped, err
}

// DueMessages lists the next that may be tried, after a message of the last list or from the start
// if that is zero. Each is the oldest undelivered one of its subject. Those never tried come
// first, so that failing ones cannot crowd them out. The caller holds the notify stage's lock.
func (s *Store) DueMessages(ctx context.Context, channel pg.Channel, now time.Time, after Message, limit int) ([]Message, error) {
	return pg.Rows(ctx, s.db.ByIndex(), messageColumns, "due_messages", s.db.Scope, channel, now, after.NextTryAt, after.seq, limit)
}

// RecordTries stores how messages stand after a try. It is safe to repeat.
func (s *Store) RecordTries(ctx context.Context, tried []Message) error {
	if len(tried) == 0 {
		return nil
	}
	rows := pg.ArrayOf(tried, func(m *Message) pg.Columns {
		return pg.Columns{
			m.ID.String(), string(m.Channel), string(m.State), int64(m.Tries),
			pg.OptionalTime(m.NextTryAt), pg.OptionalTime(m.FailingSince), pg.OptionalTime(m.DeliveredAt), pg.Storable(m.Problem),
		}
	})
	return s.db.ByIndex().Exec(ctx, "record_tries", pg.Transpose(rows)...)
}

// Messages calls visit with each message in one of the states, oldest first.
func (s *Store) Messages(ctx context.Context, states []MessageState, visit func(Message)) error {
	var m Message
	return s.db.Each(ctx, "list_messages", pg.Columns{s.db.Scope, pg.Texts(states)}, messageColumns(&m), func() { visit(m) })
}

// ReviveMessages gives the dead messages with these ids, or all if none is given, a fresh start.
// It revives none if an id is not a dead message's.
func (s *Store) ReviveMessages(ctx context.Context, ids []recon.Digest, by recon.Actor, reason string, now time.Time) (count int, err error) {
	err = s.db.Transact(ctx, func(t *pg.Tx) error {
		revived, err := pg.List[pg.Digest](ctx, t.DB, "revive_messages", s.db.Scope, pg.Texts(pg.ArrayOf(ids, (*recon.Digest).String)))
		if err != nil {
			return err
		}
		for _, id := range ids {
			if !slices.Contains(revived, pg.Digest(id)) {
				return fmt.Errorf("no dead message has the id %s: see `payrecon outbox list --state dead`", id)
			}
		}
		if count = len(revived); count == 0 {
			return nil
		}
		return t.Audit(ctx, recon.ManualAction{At: now, Actor: by, Action: "retry", Subject: "outbox: " + recon.Plural(count, "dead message"), Reason: reason})
	})
	return count, err
}

// Backlog is what has not been delivered. It leaves out the channels that are not in use.
type Backlog struct {
	Waiting, Dead int
	// Failing are those of Waiting that have been tried, and Problem is why the oldest of them last failed.
	Failing int
	Problem string
	// Oldest is when the oldest waiting message was written, by the database's clock, or zero.
	Oldest time.Time
}

// OutboxBacklog counts the undelivered messages. Its cost does not grow with those delivered.
func (s *Store) OutboxBacklog(ctx context.Context) (b Backlog, err error) {
	err = s.db.Row(ctx, "outbox_backlog", pg.Columns{s.db.Scope}, pg.Columns{&b.Waiting, &b.Dead, &b.Failing, &b.Problem, (*pg.OptionalTime)(&b.Oldest)})
	return b, err
}
