package jobs

import (
	"context"
	"time"

	"payrecon/jobs/internal/mail"
	"payrecon/jobs/internal/webhook"
	"payrecon/sql/store"
)

// NotifyConfig is for the notify stage. A channel without a URL or a host is not configured.
type NotifyConfig struct {
	Webhook webhook.Config
	Email   mail.Config
	// GiveUpAfter is how long a message may keep failing before it is dead. Zero means 72 hours.
	GiveUpAfter time.Duration
	// PublicURL is where finance's pages are, for links.
	PublicURL string
}

func (j Jobs) notify(context.Context, *store.Run) error {
	return skipped("notify.url is not set")
}
