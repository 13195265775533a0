package pg

import (
	"context"
	"strings"
	"time"

	"payrecon/recon"
	"payrecon/recon/notice"
)

// News is what one transaction has to tell.
type News struct {
	Notices []notice.Notice
	// told has, for each of transfers, all that will then have been told of it.
	transfers []recon.FactID
	told      []string
}

// Consider adds what is new of a transfer, given what has been told of it.
func (n *News) Consider(who recon.Institution, it *recon.Item, told notice.Told) {
	if notices, told := notice.OfTransfer(who, it, told); len(notices) > 0 {
		n.Notices = append(n.Notices, notices...)
		n.transfers, n.told = append(n.transfers, it.Transfer.ID), append(n.told, strings.Join(told, ","))
	}
}

// Tell writes messages whatever this process's settings are, since another's may deliver them.
// It takes one statement, or none if there is no news.
func (t *Tx) Tell(ctx context.Context, channel Channel, n News) error {
	if len(n.Notices) == 0 {
		return nil
	}
	column := func(of func(*notice.Notice) string) any { return Texts(ArrayOf(n.Notices, of)) }
	return t.Exec(ctx, "add_messages", t.Scope, channel,
		column(func(m *notice.Notice) string { return m.ID.String() }),
		column(func(m *notice.Notice) string { return m.At.UTC().Format(time.RFC3339Nano) }),
		column(func(m *notice.Notice) string { return m.Subject }),
		column(func(m *notice.Notice) string { return string(m.Type) }),
		column(func(m *notice.Notice) string { return string(m.Data) }),
		Numbers(n.transfers), Texts(n.told))
}

// Channel is a way of delivering messages. Each has its own copy of a message.
type Channel string

// The channels.
const (
	Webhook Channel = "webhook"
	Email   Channel = "email"
)

// Channels lists every channel, whether or not it is in use.
func Channels() []Channel { return []Channel{Webhook, Email} }
