package cli

import (
	"bytes"
	"time"

	"github.com/spf13/cobra"

	"payrecon/jobs/cli/internal/app"
	"payrecon/recon"
)

// batchView is an unreadable batch as the commands print it.
type batchView struct {
	ID         recon.FactID `json:"id"`
	ReceivedAt time.Time    `json:"received_at"`
	Name       string       `json:"name"`
	Problem    string       `json:"problem"`
}

func (p *program) eventsUnreadable() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "unreadable", Short: "List the pushes and pages that could not be read in full, and are still open", Args: noArgument,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return p.withApp(cmd.Context(), func(a *app.App) error {
				zone := a.DB.Rules.Zone
				batches, err := a.Store.UnreadableBatches(cmd.Context())
				out := p.listing(asJSON, "BATCH", "RECEIVED", "NAME", "PROBLEM")
				for _, b := range batches {
					out.add(batchView{b.ID, b.ReceivedAt.In(zone), b.Name, b.Problem}, b.ID, clock(b.ReceivedAt, zone), b.Name, b.Problem)
				}
				return out.end(err)
			})
		},
	}
	addJSON(cmd, &asJSON)
	return cmd
}

func (p *program) eventsExport() *cobra.Command {
	return &cobra.Command{
		Use: "export BATCH", Short: "Write an unreadable batch to standard output, as it came", Args: oneArgument,
		Long: "Write an unreadable batch to standard output, as it came, so that it can be mended and imported.\nIt may hold full account numbers.",
		RunE: func(cmd *cobra.Command, args []string) error {
			id, err := batchNumber(args[0])
			if err != nil {
				return err
			}
			return p.withApp(cmd.Context(), func(a *app.App) error {
				batch, err := a.Store.FindUnreadableBatch(cmd.Context(), id)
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
	var flags reasonFlags
	cmd := &cobra.Command{
		Use: "dismiss BATCH --reason TEXT", Short: "Close an unreadable batch, so that later reports do not name it", Args: oneArgument,
		Long: "Close an unreadable batch, so that later reports do not name it. Its bytes stay.\nFirst import a mended copy, or make sure that it holds no event of yours.",
		RunE: func(cmd *cobra.Command, args []string) error {
			by, reason, err := p.whoAndWhy(flags)
			if err != nil {
				return err
			}
			id, err := batchNumber(args[0])
			if err != nil {
				return err
			}
			return p.withApp(cmd.Context(), func(a *app.App) error {
				err := a.Store.CloseBatch(cmd.Context(), id, recon.ManualAction{At: p.Now(), Actor: by, Action: "dismiss", Reason: reason})
				if err == nil {
					p.printf("Dismissed batch %d.\n", id)
				}
				return err
			})
		},
	}
	flags.addTo(cmd)
	return cmd
}

func batchNumber(arg string) (recon.FactID, error) {
	return numberOf[recon.FactID]("a batch", arg, "events unreadable")
}
