package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"payrecon/jobs/cli/internal/app"
	"payrecon/recon"
	"payrecon/sql/store"
)

// eventView is an event as the commands print it, with its values as they were received.
type eventView struct {
	UniqueID   string          `json:"unique_id"`
	Time       string          `json:"time"`
	ReceivedAt time.Time       `json:"received_at"`
	Number     string          `json:"number"`
	InstID     string          `json:"inst_id"`
	ProdEnv    string          `json:"prod_env"`
	Code       string          `json:"code"`
	TrackID    recon.TrackID   `json:"track_id"`
	RequestID  recon.RequestID `json:"request_id"`
	Amount     string          `json:"amount"`
	Ours       bool            `json:"ours"`
	Held       string          `json:"held"`
}

func (p *program) eventsList() *cobra.Command {
	var held, asJSON bool
	var limit limit
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List stored events, newest first",
		Args:  noArgument,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return p.withApp(cmd.Context(), func(a *app.App) error {
				rules := a.DB.Rules
				out := p.listing(asJSON, "TIME (UTC)", "CODE", "TRACK ID", "AMOUNT", "UNIQUE ID", "NOTE")
				return out.end(a.Store.Events(cmd.Context(), held, limit.rows(), func(e store.ListedEvent) {
					v := eventView{e.UniqueID, e.Time, e.ReceivedAt.In(rules.Zone), e.Number, e.InstID, e.ProdEnv,
						e.Code(), e.TrackID, e.RequestID, e.Amount, rules.Owns(&e.Event), e.Held}
					out.add(v, v.Time, v.Code, v.TrackID, v.Amount, v.UniqueID, v.note())
				}))
			})
		},
	}
	cmd.Flags().BoolVar(&held, "held", false, "only those that count toward no status, with the reason")
	limit.addTo(cmd, 0, "latest")
	addJSON(cmd, &asJSON)
	return cmd
}

func (v eventView) note() string {
	switch {
	case v.Held != "":
		return "held: " + v.Held
	case !v.Ours:
		return "not ours: event " + v.Number + " of " + v.InstID + " in " + v.ProdEnv
	default:
		return ""
	}
}

func (p *program) eventsRetry() *cobra.Command {
	// It moves no money and adds no fact of a person's, so it needs no excuse.
	flags := reasonFlags{reason: "to apply today's settings"}
	cmd := &cobra.Command{
		Use:   "retry",
		Short: "Read the stored events again under today's settings",
		Long:  "Read the stored events again under today's settings, with the unreadable batches.\nIt closes each batch that it reads whole, and exits 1 if any stays open.",
		Args:  noArgument,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			by, reason, err := p.whoAndWhy(flags)
			if err != nil {
				return err
			}
			return p.withApp(ctx, as(by, func(a *app.App) error {
				if err := a.DB.Log(ctx, recon.ManualAction{At: p.Now(), Actor: by, Action: "retry", Subject: "events", Reason: reason}); err != nil {
					return err
				}
				recovered, unreadable, err := a.Ingest().RetryEvents(ctx, by)
				if err != nil {
					return err
				}
				status, err := a.Ops.Status(ctx, nil, p.Now())
				if err == nil {
					p.printf("Read the events again: %d recovered from unreadable batches, %d still held.\n", recovered, status.HeldEvents)
				}
				return errors.Join(append(unreadable, err)...)
			}))
		},
	}
	flags.addTo(cmd)
	return cmd
}
