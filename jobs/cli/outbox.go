package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"payrecon/jobs/cli/internal/app"
	"payrecon/recon"
	"payrecon/recon/notice"
	"payrecon/sql/ops"
	"payrecon/sql/pg"
)

func (p *program) outbox() *cobra.Command {
	return group("outbox", "Inspect and retry notifications", p.outboxList(), p.outboxRetry(), p.outboxClose())
}

// messageView is a message as the commands print it.
type messageView struct {
	ID        string           `json:"id"`
	Channel   pg.Channel       `json:"channel"`
	InUse     bool             `json:"channel_in_use"`
	State     ops.MessageState `json:"state"`
	Type      notice.Type      `json:"type"`
	Subject   string           `json:"subject"`
	Timestamp time.Time        `json:"timestamp"`
	Tries     int              `json:"tries"`
	NextTryAt time.Time        `json:"next_try_at,omitzero"`
	Problem   string           `json:"problem"`
	Data      json.RawMessage  `json:"data"`
}

func (p *program) outboxList() *cobra.Command {
	var state ops.MessageState
	cmd := p.listCommand("list", "List undelivered messages, oldest first",
		[]any{"ID", "TIME", "CHANNEL", "TYPE", "ABOUT", "STATE", "TRIES", "PROBLEM"},
		func(ctx context.Context, a *app.App, out *listing) error {
			states := []ops.MessageState{ops.Waiting, ops.Dead}
			if state != "" {
				states = []ops.MessageState{state}
			}
			inUse, err := a.Notifier().ChannelsInUse(ctx)
			if err != nil {
				return err
			}
			zone := a.DB.Rules.Zone
			return a.Ops.Messages(ctx, states, func(m ops.Message) {
				v := messageView{m.ID.String(), m.Channel, inUse[m.Channel], m.State, m.Type, m.Subject, m.At.In(zone), m.Tries, time.Time{}, m.Problem, m.Data}
				if m.State == ops.Waiting && m.Tries > 0 {
					v.NextTryAt = m.NextTryAt.In(zone)
				}
				shown := string(v.State)
				if v.State == ops.Waiting && !v.InUse {
					shown = "channel not in use"
				}
				out.add(v, v.ID, clock(m.At, zone), v.Channel, v.Type, v.Subject, shown, v.Tries, v.Problem)
			})
		})
	addChoice(cmd, &state, "state", "only those that are: ", ops.Waiting, ops.Dead, ops.Delivered)
	return cmd
}

func (p *program) outboxRetry() *cobra.Command {
	cmd := &cobra.Command{Use: "retry [ID...] --reason TEXT", Short: "Give dead messages a fresh start: those named, or all"}
	return decisionCommand(p, cmd, messageIDs, func(ctx context.Context, a *app.App, d decision[[]recon.Digest]) (string, error) {
		revived, err := a.Ops.ReviveMessages(ctx, d.subject, d.by, d.reason, p.Now())
		return fmt.Sprintf("Revived %s for the next run of notify.", plural(revived, "dead message")), err
	})
}

func messageIDs(args []string) (ids []recon.Digest, err error) {
	for _, arg := range args {
		id, err := uuid.Parse(arg)
		if err != nil {
			return nil, app.Usagef("%q is not the id of a message: `payrecon outbox list --state dead` shows them", arg)
		}
		ids = append(ids, recon.Digest(id))
	}
	return ids, nil
}

func (p *program) outboxClose() *cobra.Command {
	return decisionCommand(p, &cobra.Command{
		Use: "close CHANNEL --reason TEXT", Short: "Stop using a channel, and drop its undelivered messages", Args: oneArgument,
		Long: "Stop using a channel, webhook or email, and drop its undelivered messages. If the settings still have the channel,\nthe next run of notify uses it again.",
	}, channelNamed, func(ctx context.Context, a *app.App, d decision[pg.Channel]) (string, error) {
		dropped, err := a.Ops.CloseChannel(ctx, d.subject, d.by, d.reason, p.Now())
		return fmt.Sprintf("Closed the %s channel, and dropped %s.", d.subject, plural(dropped, "undelivered message")), err
	})
}

func channelNamed(args []string) (pg.Channel, error) {
	if channel := pg.Channel(args[0]); slices.Contains(pg.Channels(), channel) {
		return channel, nil
	}
	return "", app.Usagef("%q is not a channel: use webhook or email", args[0])
}
