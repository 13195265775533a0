// Package notify delivers the outbox, by webhook and by mail.
package notify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/wire/mail"
	"payrecon/jobs/internal/wire/webhook"
	"payrecon/recon"
	"payrecon/recon/notice"
	"payrecon/sql/ops"
	"payrecon/sql/pg"
)

// Jobs delivers messages.
type Jobs struct {
	job.Env
	Notify Config
}

// Config is for the notify stage. A channel without a URL or a host is not configured.
type Config struct {
	Webhook webhook.Config
	Email   mail.Config
	// GiveUpAfter is how long a message may keep failing before it is dead. Zero means 72 hours.
	GiveUpAfter time.Duration
	// PublicURL is where finance's pages are, for links.
	PublicURL string
}

// ChannelsInUse are those that these settings have, or that notify has used under others.
func (j Jobs) ChannelsInUse(ctx context.Context) (map[pg.Channel]bool, error) {
	inUse := map[pg.Channel]bool{pg.Webhook: j.Notify.Webhook.URL != "", pg.Email: j.Notify.Email.Host != ""}
	used, err := j.Ops.ChannelsInUse(ctx)
	for _, channel := range used {
		inUse[channel] = true
	}
	return inUse, err
}

// Deliver delivers the outbox. One channel's failure does not stop the other.
func (j Jobs) Deliver(ctx context.Context, run *ops.Run) error {
	var failures []error
	if j.Notify.Email.Host != "" {
		failures = append(failures, j.sendMail(ctx, run.Counts))
	}
	if j.Notify.Webhook.URL != "" {
		failures = append(failures, j.sendWebhooks(ctx, run.Counts))
	}
	backlog, err := j.Ops.OutboxBacklog(ctx)
	if err != nil {
		return errors.Join(append(failures, err)...)
	}
	if undelivered := backlog.Waiting + backlog.Dead; len(failures) == 0 && undelivered > 0 {
		return job.Skipped(fmt.Sprintf("notify.url is not set, and the outbox keeps %s: set it again, or see `payrecon outbox close`", recon.Plural(undelivered, "message")))
	} else if len(failures) == 0 {
		return job.Skipped("notify.url is not set")
	}
	run.Counts["waiting"], run.Counts["dead"] = backlog.Waiting, backlog.Dead
	// A run that had nothing due has mended nothing.
	if backlog.Failing > 0 && errors.Join(failures...) == nil {
		failures = append(failures, fmt.Errorf("%s failed, and will be tried again: %s", recon.Plural(backlog.Failing, "message"), backlog.Problem))
	}
	if backlog.Dead > 0 {
		failures = append(failures, fmt.Errorf("gave up on %s: mend the receiver, and run `payrecon outbox retry`", recon.Plural(backlog.Dead, "message")))
	}
	return errors.Join(failures...)
}

func (j Jobs) sendWebhooks(ctx context.Context, counts ops.Counts) error {
	c, err := j.newCourier(ctx, pg.Webhook)
	if err != nil {
		return err
	}
	client, err := webhook.New(j.Notify.Webhook)
	if err != nil {
		return err
	}
	defer client.Close()
	counts["delivered"], err = c.deliverAll(ctx, webhooksAtOnce, func(ctx context.Context, m ops.Message) webhook.Result {
		body, err := json.Marshal(struct {
			Type      notice.Type     `json:"type"`
			Timestamp time.Time       `json:"timestamp"`
			Data      json.RawMessage `json:"data"`
		}{m.Type, m.At.UTC(), m.Data})
		if err != nil {
			return webhook.Result{Problem: err}
		}
		return client.Deliver(ctx, webhook.Message{ID: m.ID.String(), Timestamp: j.Now(), Body: body})
	})
	return err
}

func (j Jobs) sendMail(ctx context.Context, counts ops.Counts) error {
	c, err := j.newCourier(ctx, pg.Email)
	if err != nil {
		return err
	}
	client, err := mail.New(j.Notify.Email)
	if err != nil {
		return err
	}
	counts["mailed"], err = c.deliverAll(ctx, 1, func(ctx context.Context, m ops.Message) webhook.Result {
		subject, body, err := j.wordMail(m)
		if err == nil {
			err = client.Send(ctx, mail.Message{ID: m.ID.String(), Date: m.At.In(j.Rules().Zone), Subject: subject, Body: body})
		}
		return webhook.Result{Delivered: err == nil, Problem: err}
	})
	return err
}

// morningMail words a nightly report for finance. It gives counts, and nothing of any one payment.
func morningMail(r notice.ReportNews, publicURL string) (subject, body string) {
	s, standing := r.Summary, r.Standing()
	var text strings.Builder
	fmt.Fprintf(&text, "Report %d covers %s, for %s in %s.\n\n%s\n\n", r.Version, r.Range, r.Institution, r.Environment, standing.Meaning())
	for _, check := range r.Checks {
		fmt.Fprintf(&text, "%s\n\n", check)
	}
	fmt.Fprintf(&text, "Items: %d\nMatched: %d\nWaiting: %d\nExplained: %d\n", s.Items, s.Matched, s.Waiting, s.Explained)
	fmt.Fprintf(&text, "Open exceptions: %d (%d new, %d older)\nCleared: %d\n", s.OpenExceptions, s.NewExceptions, s.OlderExceptions, s.Cleared)
	if s.NewlyExplained > 0 {
		fmt.Fprintf(&text, "Explained since the last report, and not cleared: %d\n", s.NewlyExplained)
	}
	if s.Late.Count > 0 {
		fmt.Fprintf(&text, "Late payments: %d\n", s.Late.Count)
	}
	if s.Removed > 0 {
		fmt.Fprintf(&text, "Removed by a change of settings: %d\n", s.Removed)
	}
	if publicURL != "" {
		fmt.Fprintf(&text, "\n%s/reports\n", strings.TrimRight(publicURL, "/"))
	}
	return fmt.Sprintf("payrecon %s (%s): %s", r.Range, r.Environment, standing.Subject()), text.String()
}
