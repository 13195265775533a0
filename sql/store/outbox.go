package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	"payrecon/recon"
)

const (
	keepDelivered = 7 * 24 * time.Hour
	// keepUnwanted is how long a message waits for its channel to come into use.
	keepUnwanted = 24 * time.Hour
)

// Channel is a way of delivering messages. Each has its own copy of a message.
type Channel string

// The channels.
const (
	Webhook Channel = "webhook"
	Email   Channel = "email"
)

// Channels lists every channel, whether or not it is in use.
func Channels() []Channel { return []Channel{Webhook, Email} }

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
	recon.Notice
	seq     int64
	Channel Channel
	State   MessageState
	Tries   int
	// NextTryAt is long past for a message that was never tried.
	NextTryAt                 time.Time
	FailingSince, DeliveredAt time.Time
	// Problem is why its last try failed.
	Problem string
}

func messageColumns(m *Message) columns {
	return columns{
		(*digest)(&m.ID), &m.seq, &m.Channel, &m.State, &m.Type, &m.Subject, &m.At, (*[]byte)(&m.Data),
		&m.Tries, &m.NextTryAt, (*optionalTime)(&m.FailingSince), (*optionalTime)(&m.DeliveredAt), &m.Problem,
	}
}

func (t *tx) pruneOutbox(ctx context.Context, now time.Time) error {
	if err := t.planByIndex(ctx); err != nil {
		return err
	}
	return t.exec(ctx, "prune_outbox", t.scope, now.Add(-keepDelivered), texts(Channels()), keepUnwanted.Seconds())
}

// OpenChannel puts a channel in use, if it was not, without its old news. It returns the time until
// which the receiver has asked to be left alone. A wait beyond longestWait was set by a wrong clock, and ends.
func (s *Store) OpenChannel(ctx context.Context, channel Channel, now time.Time, longestWait time.Duration) (restUntil time.Time, err error) {
	err = s.transact(ctx, func(t *tx) error {
		if err := t.pruneOutbox(ctx, now); err != nil {
			return err
		}
		if err := t.exec(ctx, "hasten_outbox", s.scope, channel, now, Horizon(now.Add(longestWait))); err != nil {
			return err
		}
		return t.get(ctx, &restUntil, "open_channel", s.scope, channel)
	})
	return restUntil, err
}

// ChannelsInUse lists the channels that notify has used, and that nobody has closed since.
func (s *Store) ChannelsInUse(ctx context.Context) ([]Channel, error) {
	return view(ctx, s, func(t *tx) ([]Channel, error) { return list[Channel](ctx, t, "channels_in_use", s.scope) })
}

// RestChannel notes that the receiver has asked to be left alone.
func (s *Store) RestChannel(ctx context.Context, channel Channel, until time.Time) error {
	return s.transact(ctx, func(t *tx) error { return t.exec(ctx, "rest_channel", s.scope, channel, until) })
}

// CloseChannel takes a channel out of use, and drops the messages that it has not delivered.
func (s *Store) CloseChannel(ctx context.Context, channel Channel, by recon.Actor, reason string, now time.Time) (dropped int, err error) {
	err = s.transact(ctx, func(t *tx) error {
		if err := t.get(ctx, &dropped, "close_channel", s.scope, channel); err != nil {
			return err
		}
		subject := fmt.Sprintf("outbox: %s, with %s undelivered", channel, recon.Plural(dropped, "message"))
		return t.audit(ctx, recon.ManualAction{At: now, Actor: by, Action: "close", Subject: subject, Reason: reason})
	})
	return dropped, err
}

// DueMessages lists the next that may be tried, after a message of the last list or from the start
// if that is zero. Each is the oldest undelivered one of its subject. Those never tried come
// first, so that failing ones cannot crowd them out. The caller holds the notify stage's lock.
func (s *Store) DueMessages(ctx context.Context, channel Channel, now time.Time, after Message, limit int) ([]Message, error) {
	return view(ctx, s, func(t *tx) (due []Message, err error) {
		if err := t.planByIndex(ctx); err != nil {
			return nil, err
		}
		var m Message
		err = t.each(ctx, "due_messages", columns{s.scope, channel, now, after.NextTryAt, after.seq, limit}, messageColumns(&m), func() { due = append(due, m) })
		return due, err
	})
}

// RecordTries stores how messages stand after a try. It is safe to repeat.
func (s *Store) RecordTries(ctx context.Context, tried []Message) error {
	if len(tried) == 0 {
		return nil
	}
	rows := arrayOf(tried, func(m *Message) columns {
		return columns{
			m.ID.String(), string(m.Channel), string(m.State), int64(m.Tries),
			timeText(m.NextTryAt), timeText(m.FailingSince), timeText(m.DeliveredAt), storable(m.Problem),
		}
	})
	return s.transact(ctx, func(t *tx) error {
		if err := t.planByIndex(ctx); err != nil {
			return err
		}
		return t.exec(ctx, "record_tries", transpose(rows)...)
	})
}

// Messages calls visit with each message in one of the states, oldest first.
func (s *Store) Messages(ctx context.Context, states []MessageState, visit func(Message)) error {
	return s.transact(ctx, func(t *tx) error {
		var m Message
		return t.each(ctx, "list_messages", columns{s.scope, texts(states)}, messageColumns(&m), func() { visit(m) })
	})
}

// ReviveMessages gives the dead messages with these ids, or all if none is given, a fresh start.
// It revives none if an id is not a dead message's.
func (s *Store) ReviveMessages(ctx context.Context, ids []recon.Digest, by recon.Actor, reason string, now time.Time) (count int, err error) {
	err = s.transact(ctx, func(t *tx) error {
		revived, err := list[digest](ctx, t, "revive_messages", s.scope, texts(arrayOf(ids, (*recon.Digest).String)))
		if err != nil {
			return err
		}
		for _, id := range ids {
			if !slices.Contains(revived, digest(id)) {
				return fmt.Errorf("no dead message has the id %s: see `payrecon outbox list --state dead`", id)
			}
		}
		if count = len(revived); count == 0 {
			return nil
		}
		return t.audit(ctx, recon.ManualAction{At: now, Actor: by, Action: "retry", Subject: "outbox: " + recon.Plural(count, "dead message"), Reason: reason})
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
func (s *Store) OutboxBacklog(ctx context.Context) (Backlog, error) {
	return view(ctx, s, func(t *tx) (b Backlog, err error) {
		err = t.each(ctx, "outbox_backlog", columns{s.scope}, columns{&b.Waiting, &b.Dead, &b.Failing, &b.Problem, (*optionalTime)(&b.Oldest)}, func() {})
		return b, err
	})
}
