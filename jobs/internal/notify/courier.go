package notify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/wire/webhook"
	"payrecon/recon"
	"payrecon/sql/ops"
	"payrecon/sql/pg"
)

const (
	webhooksAtOnce = webhook.Connections
	// messagesPerPage is how many tries are recorded together, and so how many a crash can repeat.
	messagesPerPage    = 200
	firstMessagePause  = 30 * time.Second
	defaultGiveUpAfter = 72 * time.Hour
	// A run leaves a channel after so many failures in a row: few if the receiver is down, and many
	// if it answers, since it may object only to those messages.
	outagesToStop  = 3
	refusalsToStop = 100
)

// sendFunc tries a message once.
type sendFunc func(context.Context, ops.Message) webhook.Result

// courier delivers one channel's messages during one run.
type courier struct {
	Jobs
	channel pg.Channel
	// began says which messages are due, so that a run tries none twice.
	began time.Time

	mutex             sync.Mutex
	delivered, failed int
	outages, refusals int
	restUntil         time.Time
	lastProblem       error
}

func (j Jobs) newCourier(ctx context.Context, channel pg.Channel) (*courier, error) {
	restUntil, err := j.Ops.OpenChannel(ctx, channel, j.Now(), job.LongestBackoff)
	return &courier{Jobs: j, channel: channel, began: j.Now(), restUntil: restUntil}, err
}

// deliverAll goes through the outbox until a pass delivers nothing, because each delivery may free
// the next message of its subject.
func (c *courier) deliverAll(ctx context.Context, atOnce int, send sendFunc) (delivered int, err error) {
	for before := -1; err == nil && c.delivered > before; {
		before = c.delivered
		err = c.pass(ctx, atOnce, send)
	}
	if err == nil && c.failed > 0 {
		err = fmt.Errorf("%s not delivered by %s: %w", recon.Plural(c.failed, "message"), c.channel, c.lastProblem)
	}
	return c.delivered, cmp.Or(err, ctx.Err())
}

func (c *courier) pass(ctx context.Context, atOnce int, send sendFunc) error {
	for after := (ops.Message{}); c.mayGoOn(ctx); {
		page, err := c.Ops.DueMessages(ctx, c.channel, c.began, after, messagesPerPage)
		if err != nil || len(page) == 0 {
			return err
		}
		after = page[len(page)-1]
		tried, panicked := c.tryPage(ctx, page, atOnce, send)
		err = c.Persist(ctx, func(ctx context.Context) error {
			if err := c.Ops.RecordTries(ctx, tried); err != nil || !c.resting() {
				return err
			}
			return c.Ops.RestChannel(ctx, c.channel, c.restUntil)
		})
		if err = errors.Join(panicked, err); err != nil {
			return err
		}
	}
	return nil
}

// tryPage returns the messages that it tried, as they stand afterwards. A try in flight outlasts a signal.
func (c *courier) tryPage(ctx context.Context, page []ops.Message, atOnce int, send sendFunc) (tried []ops.Message, err error) {
	var workers errgroup.Group
	workers.SetLimit(atOnce)
	for _, m := range page {
		workers.Go(c.Guard(func() error {
			if c.mayGoOn(ctx) {
				result := send(context.WithoutCancel(ctx), m)
				c.mutex.Lock()
				defer c.mutex.Unlock()
				c.count(result)
				tried = append(tried, c.afterTry(m, result))
			}
			return nil
		}))
	}
	err = workers.Wait()
	return tried, err
}

func (c *courier) resting() bool { return c.restUntil.After(c.began) }

func (c *courier) mayGoOn(ctx context.Context) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return ctx.Err() == nil && !c.resting() && c.outages < outagesToStop && c.refusals < refusalsToStop
}

func (c *courier) count(result webhook.Result) {
	if result.Delivered {
		c.delivered, c.outages, c.refusals = c.delivered+1, 0, 0
		return
	}
	c.failed, c.lastProblem = c.failed+1, result.Problem
	switch result.HTTPStatus {
	case 0, http.StatusRequestTimeout, http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		c.outages++
		// These speak of the receiver, not of the message, and so does their Retry-After.
		if until := c.Now().Add(result.RetryAfter); result.RetryAfter > 0 && until.After(c.restUntil) {
			c.restUntil = until
		}
	default:
		c.refusals++
	}
}

func (c *courier) afterTry(m ops.Message, result webhook.Result) ops.Message {
	now := c.Now()
	if m.Tries++; result.Delivered {
		m.State, m.DeliveredAt, m.Problem = ops.Delivered, now, ""
		return m
	}
	m.FailingSince, m.Problem = cmp.Or(m.FailingSince, now), result.Problem.Error()
	m.NextTryAt = now.Add(max(job.Doubling(firstMessagePause, m.Tries), result.RetryAfter))
	if now.Sub(m.FailingSince) >= cmp.Or(c.Notify.GiveUpAfter, defaultGiveUpAfter) {
		m.State = ops.Dead
	}
	return m
}
