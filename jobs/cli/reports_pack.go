package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"payrecon/jobs/cli/internal/app"
	"payrecon/jobs/internal/publish"
	"payrecon/recon"
	"payrecon/recon/report"
)

// fixedOutput is --out for a file that comes in one format, which no terminal can show.
type fixedOutput struct{ ending, path string }

func (f *fixedOutput) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.path, "out", "", "`file` or folder to write to, or - for standard output (default: this folder)")
}

func (p *program) fixedDestination(f fixedOutput) (publish.Destination, error) {
	ending := strings.ToLower(strings.TrimPrefix(filepath.Ext(f.path), "."))
	switch {
	case ending != f.ending && slices.Contains(append([]string{"xlsx", "csv", "json", "zip"}, otherDocuments...), ending):
		return publish.Destination{}, app.Usagef("--out ends in .%s: end it in .%s", ending, f.ending)
	case f.path == "-" && isTerminal(p.Stdout):
		return publish.Destination{}, app.Usagef("a .%s file cannot be shown on a terminal: name a file", f.ending)
	}
	return p.destination(cmp.Or(f.path, "./")), nil
}

func (p *program) reportsSignOff() *cobra.Command {
	output := fixedOutput{ending: "xlsx"}
	cmd := &cobra.Command{
		Use:   "signoff VERSION",
		Short: "Write a signed version's sign-off sheet",
		Long:  "Write the one-page sheet that says who signed a version, when, and what it had checked.\nIt signs nothing: people sign in the pages.",
		Args:  oneArgument,
		RunE: func(cmd *cobra.Command, args []string) error {
			version, err := numberOf[int]("a version", args[0], "reports list")
			if err != nil {
				return err
			}
			to, err := p.fixedDestination(output)
			if err != nil {
				return err
			}
			return p.withApp(cmd.Context(), func(a *app.App) error {
				return p.printPath(a.Publish().SignOffSheet(cmd.Context(), version, to))
			})
		},
	}
	output.addTo(cmd)
	return cmd
}

func (p *program) reportsPack() *cobra.Command {
	var flags rangeFlags
	var by string
	output := fixedOutput{ending: "zip"}
	cmd := &cobra.Command{
		Use:   "pack --from DAY --to DAY",
		Short: "Write the record of some days as one zip, for an examiner",
		Long: "Write one zip for an examiner: each day's final workbook and its signers, the balance proof, explanations,\n" +
			"the audit log, users and changes of settings, with a manifest of hashes. The pack is logged.",
		Args: noArgument,
		RunE: func(cmd *cobra.Command, _ []string) error {
			settings, days, err := p.settingsAndDays(flags)
			if err != nil {
				return err
			}
			if days == (recon.Range{}) {
				return app.Usagef("name the days with --from and --to, as in: payrecon reports pack --from 2026-06-01 --to 2026-06-30")
			}
			request := publish.PackRequest{Days: days}
			if request.By, err = p.who(by); err != nil {
				return err
			}
			if request.To, err = p.fixedDestination(output); err != nil {
				return err
			}
			return p.open(cmd.Context(), settings, nil, func(a *app.App) error {
				request.Users = func(ctx context.Context) ([]report.User, error) { return packedUsers(ctx, a) }
				packed, err := a.Publish().Pack(cmd.Context(), request)
				if err == nil {
					p.printPack(packed)
				}
				return err
			})
		},
	}
	flags.addTo(cmd, "of the pack")
	output.addTo(cmd)
	addBy(cmd, &by)
	return cmd
}

func packedUsers(ctx context.Context, a *app.App) (packed []report.User, err error) {
	users, err := a.Users.Users(ctx)
	for _, u := range users {
		packed = append(packed, report.User{Name: u.Name, Role: u.Role, SingleSignOn: u.SingleSignOn, Disabled: u.Disabled})
	}
	return packed, err
}

func (p *program) printPack(packed publish.Packed) {
	to := p.Stdout
	if packed.Path == "" {
		to = p.Stderr
	}
	fmt.Fprintf(to, "Pack for %s.\n", packed.Range)
	for _, line := range slices.Concat(packed.Signing(), packed.Cautions(), packed.Proving(), []string{packed.Path}) {
		if line != "" {
			fmt.Fprintf(to, "  %s\n", line)
		}
	}
	fmt.Fprintf(to, "The manifest's SHA-256 is %s.\nGive that to the examiner by another way than the pack.\n", packed.Manifest)
}

// verifyPack compares the manifest's own SHA-256 with the expected one, if that is given.
func (p *program) verifyPack(ctx context.Context, path, expected string) error {
	pack, err := publish.VerifyPack(ctx, path)
	if err != nil {
		return err
	}
	if expected != "" && pack.Manifest != expected {
		return fmt.Errorf("%s is not the pack that was expected: its manifest's SHA-256 is %s, and --manifest gives %s", path, pack.Manifest, expected)
	}
	p.printf("%s has the %s that its manifest lists, unchanged, and no other.\nThe manifest's SHA-256 is %s", path, plural(pack.Files, "file"), pack.Manifest)
	if expected != "" {
		p.printf(", as expected.\n")
	} else {
		p.printf(".\nWhoever changes a file can change the manifest too: compare that hash with the one that its maker gave you, or pass it as --manifest.\n")
	}
	p.printf("This does not show who made the pack, nor that the database from which it was made was true and whole.\n")
	return nil
}
