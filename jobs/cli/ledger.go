package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"payrecon/jobs/cli/internal/app"
	"payrecon/recon"
	"payrecon/sql/store"
)

func (p *program) ledger() *cobra.Command {
	log := importLog{
		kind: store.LedgerFile, whose: "the ledger's", afterwards: "A posting stands while any other import holds it.",
		retract: func(ctx context.Context, a *app.App, number recon.ImportNumber, by recon.Actor, reason string) (string, error) {
			withdrawn, err := a.Store.Retract(ctx, number, by, reason, p.Now())
			return fmt.Sprintf("Retracted import %d, with %s that no other import holds.", number, plural(withdrawn, "posting")), err
		},
		standing: func(ctx context.Context, a *app.App) (string, error) {
			covered, err := a.Store.Coverage(ctx)
			return "The ledger " + coverageInWords(a, covered) + ".", err
		},
	}
	return group("ledger", "Load and inspect the core's postings", p.ledgerImport(), p.importsList(log), p.importsRetract(log))
}
