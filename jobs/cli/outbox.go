package cli

import (
	"encoding/json"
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
	var asJSON bool
	cmd := &cobra.Command{
		Use: "list", Short: "List undelivered messages, oldest first", Args: noArgument,
		RunE: func(cmd *cobra.Command, _ []string) error {
			states := []ops.MessageState{ops.Waiting, ops.Dead}
			if state != "" {
				states = []ops.MessageState{state}
			}
			return p.withApp(cmd.Context(), func(a *app.App) error {
				inUse, err := a.Notifier().ChannelsInUse(cmd.Context())
				if err != nil {
					return err
				}
				zone := a.DB.Rules.Zone
				out := p.listing(asJSON, "ID", "TIME", "CHANNEL", "TYPE", "ABOUT", "STATE", "TRIES", "PROBLEM")
				return out.end(a.Ops.Messages(cmd.Context(), states, func(m ops.Message) {
					v := messageView{m.ID.String(), m.Channel, inUse[m.Channel], m.State, m.Type, m.Subject, m.At.In(zone), m.Tries, time.Time{}, m.Problem, m.Data}
					if m.State == ops.Waiting && m.Tries > 0 {
						v.NextTryAt = m.NextTryAt.In(zone)
					}
					shown := string(v.State)
					if v.State == ops.Waiting && !v.InUse {
						shown = "channel not in use"
					}
					out.add(v, v.ID, clock(m.At, zone), v.Channel, v.Type, v.Subject, shown, v.Tries, v.Problem)
				}))
			})
		},
	}
	addChoice(cmd, &state, "state", "only those that are: ", ops.Waiting, ops.Dead, ops.Delivered)
	addJSON(cmd, &asJSON)
	return cmd
}

func (p *program) outboxRetry() *cobra.Command {
	var flags reasonFlags
	cmd := &cobra.Command{
		Use: "retry [ID...] --reason TEXT", Short: "Give dead messages a fresh start: those named, or all",
		RunE: func(cmd *cobra.Command, args []string) error {
			by, reason, err := p.whoAndWhy(flags)
			if err != nil {
				return err
			}
			var ids []recon.Digest
			for _, arg := range args {
				id, err := uuid.Parse(arg)
				if err != nil {
					return app.Usagef("%q is not the id of a message: `payrecon outbox list --state dead` shows them", arg)
				}
				ids = append(ids, recon.Digest(id))
			}
			return p.withApp(cmd.Context(), func(a *app.App) error {
				revived, err := a.Ops.ReviveMessages(cmd.Context(), ids, by, reason, p.Now())
				if err == nil {
					p.printf("Revived %s for the next run of notify.\n", plural(revived, "dead message"))
				}
				return err
			})
		},
	}
	flags.addTo(cmd)
	return cmd
}

func (p *program) outboxClose() *cobra.Command {
	var flags reasonFlags
	cmd := &cobra.Command{
		Use: "close CHANNEL --reason TEXT", Short: "Stop using a channel, and drop its undelivered messages", Args: oneArgument,
		Long: "Stop using a channel, webhook or email, and drop its undelivered messages. If the settings still have the channel,\nthe next run of notify uses it again.",
		RunE: func(cmd *cobra.Command, args []string) error {
			by, reason, err := p.whoAndWhy(flags)
			if err != nil {
				return err
			}
			channel := pg.Channel(args[0])
			if !slices.Contains(pg.Channels(), channel) {
				return app.Usagef("%q is not a channel: use webhook or email", channel)
			}
			return p.withApp(cmd.Context(), func(a *app.App) error {
				dropped, err := a.Ops.CloseChannel(cmd.Context(), channel, by, reason, p.Now())
				if err == nil {
					p.printf("Closed the %s channel, and dropped %s.\n", channel, plural(dropped, "undelivered message"))
				}
				return err
			})
		},
	}
	flags.addTo(cmd)
	return cmd
}
