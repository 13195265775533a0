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

// importLog is a kind of import that can be listed and retracted. The kind is also its command's name.
type importLog struct {
	kind store.BatchKind
	// whose starts the list's help, and afterwards ends the retraction's.
	whose, afterwards string
	// retract withdraws one, and says what that changed.
	retract func(ctx context.Context, a *app.App, number recon.ImportNumber, by recon.Actor, reason string) (string, error)
	// standing says what all the imports now cover.
	standing func(context.Context, *app.App) (string, error)
}

func (p *program) importsList(log importLog) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List " + log.whose + " imports, and the days that they cover",
		Args:  noArgument,
		RunE: p.inApp(func(ctx context.Context, a *app.App, _ []string) error {
			imports, err := a.Store.Imports(ctx, log.kind)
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
				out.add(im, im.Number, clock(im.LoadedAt, rules.Zone), im.Name, im.Rows, im.New, im.Covers, note)
			}
			if err := out.end(nil); err != nil || asJSON {
				return err
			}
			return p.say(log.standing(ctx, a))
		}),
	}
	addJSON(cmd, &asJSON)
	return cmd
}

func (p *program) importsRetract(log importLog) *cobra.Command {
	var flags reasonFlags
	short := fmt.Sprintf("Withdraw a wrong import, by its number in `%s list`", log.kind)
	cmd := &cobra.Command{
		Use:   "retract IMPORT --reason TEXT",
		Short: short,
		Long:  short + ". It stays on record, and can be imported again.\n" + log.afterwards,
		Args:  oneArgument,
		RunE: func(cmd *cobra.Command, args []string) error {
			by, reason, err := p.whoAndWhy(flags)
			if err != nil {
				return err
			}
			number, err := numberOf[recon.ImportNumber]("an import", args[0], string(log.kind)+" list")
			if err != nil {
				return err
			}
			ctx := cmd.Context()
			return p.withApp(ctx, as(by, func(a *app.App) error {
				if err := p.say(log.retract(ctx, a, number, by, reason)); err != nil {
					return err
				}
				if err := p.printHowToReload(ctx, a, log.kind, number); err != nil {
					return err
				}
				return p.say(log.standing(ctx, a))
			}))
		},
	}
	flags.addTo(cmd)
	return cmd
}

// printHowToReload speaks when the retracted import was the last reading of a file in the inbox.
func (p *program) printHowToReload(ctx context.Context, a *app.App, kind store.BatchKind, retracted recon.ImportNumber) error {
	imports, err := a.Store.Imports(ctx, kind)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(imports, func(im recon.Imported) bool { return im.Number == retracted })
	name := imports[at].Name
	superseded := slices.ContainsFunc(imports[at+1:], func(im recon.Imported) bool { return im.Name == name && im.RetractedAt.IsZero() })
	files, err := a.Store.InboxFiles(ctx, kind)
	if file, inInbox := files[name]; inInbox && file.Problem == "" && !superseded {
		p.printf("The inbox reads %s again only when it changes. To load it again, replace or touch it, or run: payrecon %s import %q\n",
			name, kind, filepath.Join(a.Inbox(kind), name))
	}
	return err
}
