package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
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
	var held bool
	var limit limit
	cmd := p.listCommand("list", "List stored events, newest first",
		[]any{"STATED TIME", "CODE", "TRACK ID", "AMOUNT", "UNIQUE ID", "NOTE"},
		func(ctx context.Context, a *app.App, out *listing) error {
			rules := a.DB.Rules
			return a.Store.Events(ctx, held, limit.rows(), func(e store.ListedEvent) {
				v := eventView{e.UniqueID, e.Time, e.ReceivedAt.In(rules.Zone), e.Number, e.InstID, e.ProdEnv,
					e.Code(), e.TrackID, e.RequestID, e.Amount, rules.Owns(&e.Event), e.Held}
				out.add(v, v.Time, v.Code, v.TrackID, v.Amount, v.UniqueID, v.note())
			})
		})
	cmd.Flags().BoolVar(&held, "held", false, "only those that count toward no status, with the reason")
	limit.addTo(cmd, 0, "latest")
	return cmd
}

func (v eventView) note() string {
	switch {
	case v.Held != "":
		return "held: " + v.Held
	case !v.Ours:
		return "not ours: event " + v.Number + " of " + recon.OwnerSetting(v.InstID) + " in " + recon.OwnerSetting(v.ProdEnv)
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

// batchView is an unreadable batch as the commands print it.
type batchView struct {
	Number     recon.ImportNumber `json:"id"`
	ReceivedAt time.Time          `json:"received_at"`
	Name       string             `json:"name"`
	Problem    string             `json:"problem"`
}

func (p *program) eventsUnreadable() *cobra.Command {
	return p.listCommand("unreadable", "List the pushes and pages that could not be read in full, and are still open",
		[]any{"BATCH", "RECEIVED", "NAME", "PROBLEM"},
		func(ctx context.Context, a *app.App, out *listing) error {
			zone := a.DB.Rules.Zone
			batches, err := a.Store.UnreadableBatches(ctx)
			for _, b := range batches {
				out.add(batchView{b.Number, b.ReceivedAt.In(zone), b.Name, b.Problem}, b.Number, clock(b.ReceivedAt, zone), b.Name, b.Problem)
			}
			return err
		})
}

func (p *program) eventsExport() *cobra.Command {
	return &cobra.Command{
		Use: "export BATCH", Short: "Write an unreadable batch to standard output, as it came", Args: oneArgument,
		Long: "Write an unreadable batch to standard output, as it came, so that it can be mended and imported.\nIt may hold full account numbers.",
		RunE: func(cmd *cobra.Command, args []string) error {
			number, err := batchNumber(args)
			if err != nil {
				return err
			}
			return p.withApp(cmd.Context(), func(a *app.App) error {
				batch, err := a.Store.FindUnreadableBatch(cmd.Context(), number)
				if err != nil {
					return err
				}
				var raw bytes.Buffer // a slow reader must not hold a transaction open
				if err := a.Store.CopyBatch(cmd.Context(), &raw, batch); err != nil {
					return err
				}
				_, err = raw.WriteTo(p.Stdout)
				return err
			})
		},
	}
}

func (p *program) eventsDismiss() *cobra.Command {
	return decisionCommand(p, &cobra.Command{
		Use: "dismiss BATCH --reason TEXT", Short: "Close an unreadable batch, so that later reports do not name it", Args: oneArgument,
		Long: "Close an unreadable batch, so that later reports do not name it. Its bytes stay.\nFirst import a mended copy, or make sure that it holds no event of yours.",
	}, batchNumber, func(ctx context.Context, a *app.App, d decision[recon.ImportNumber]) (string, error) {
		err := a.Store.CloseBatch(ctx, d.subject, recon.ManualAction{At: p.Now(), Actor: d.by, Action: "dismiss", Reason: d.reason})
		return fmt.Sprintf("Dismissed batch %d.", d.subject), err
	})
}

func batchNumber(args []string) (recon.ImportNumber, error) {
	return numberOf[recon.ImportNumber]("a batch", args[0], "events unreadable")
}
