package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"payrecon/jobs/cli/internal/app"
	"payrecon/recon"
	"payrecon/sql/store"
)

func (p *program) ledgerList() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the ledger's imports, and the days that they cover",
		Args:  noArgument,
		RunE: p.inApp(func(ctx context.Context, a *app.App, _ []string) error {
			imports, err := a.Store.LedgerImports(ctx)
			if err != nil {
				return err
			}
			rules := a.DB.Rules
			out := p.listing(asJSON, "IMPORT", "LOADED", "NAME", "ROWS", "NEW", "COVERS", "NOTE")
			for _, im := range imports {
				im.LoadedAt, im.RetractedAt = im.LoadedAt.In(rules.Zone), im.RetractedAt.In(rules.Zone)
				note := ""
				if !im.RetractedAt.IsZero() {
					note = fmt.Sprintf("retracted by %s: %s", im.RetractedBy, im.RetractedBecause)
				}
				out.add(im, im.ID, clock(im.LoadedAt, rules.Zone), im.Name, im.Rows, im.New, im.Covers, note)
			}
			if err := out.end(nil); err != nil || asJSON {
				return err
			}
			return p.printCoverage(ctx, a)
		}),
	}
	addJSON(cmd, &asJSON)
	return cmd
}

func (p *program) printCoverage(ctx context.Context, a *app.App) error {
	covered, err := a.Store.Coverage(ctx)
	return p.say("The ledger "+coverageInWords(covered, a.DB.Rules.Match.Calendar.Gaps(covered, a.Today()-1))+".", err)
}

func (p *program) ledgerRetract() *cobra.Command {
	var flags reasonFlags
	cmd := &cobra.Command{
		Use:   "retract IMPORT --reason TEXT",
		Short: "Withdraw a wrong import, by its number in `ledger list`",
		Long:  "Withdraw a wrong import, by its number in `ledger list`. It stays on record, and can be imported again.\nA posting stands while any other import holds it.",
		Args:  oneArgument,
		RunE: func(cmd *cobra.Command, args []string) error {
			by, reason, err := p.whoAndWhy(flags)
			if err != nil {
				return err
			}
			number, err := numberOf[recon.FactID]("an import", args[0], "ledger list")
			if err != nil {
				return err
			}
			return p.withApp(cmd.Context(), as(by, func(a *app.App) error {
				withdrawn, err := a.Store.Retract(cmd.Context(), number, by, reason, p.Now())
				if err != nil {
					return err
				}
				p.printf("Retracted import %d, with %s that no other import holds.\n", number, plural(withdrawn, "posting"))
				if err := p.printHowToReload(cmd.Context(), a, number); err != nil {
					return err
				}
				return p.printCoverage(cmd.Context(), a)
			}))
		},
	}
	flags.addTo(cmd)
	return cmd
}

// printHowToReload speaks when the retracted import was the last reading of a file in the inbox.
func (p *program) printHowToReload(ctx context.Context, a *app.App, retracted recon.FactID) error {
	imports, err := a.Store.LedgerImports(ctx)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(imports, func(im store.LedgerImport) bool { return im.ID == retracted })
	name := imports[at].Name
	superseded := slices.ContainsFunc(imports[at+1:], func(im store.LedgerImport) bool { return im.Name == name && im.RetractedAt.IsZero() })
	files, err := a.Store.InboxFiles(ctx)
	if file, inInbox := files[name]; inInbox && file.Problem == "" && !superseded {
		p.printf("The inbox reads %s again only when it changes. To load it again, replace or touch it, or run: payrecon ledger import %q\n",
			name, filepath.Join(a.Ledger.Inbox, name))
	}
	return err
}
