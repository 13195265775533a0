package cli

import (
	"context"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"payrecon/jobs/cli/internal/app"
	"payrecon/recon"
	"payrecon/sql/pg"
	"payrecon/sql/reports"
)

func TestTheCommandsShowATie(t *testing.T) {
	t.Parallel()
	commands := scriptCommands()
	commands["propose-tie"] = positive(proposeTie)
	testscript.Run(t, testscript.Params{Dir: "testdata/tie", Cmds: commands, Setup: setUp})
}

// proposeTie does what only the pages can, for the ids of a posting and a payment.
func proposeTie(ts *testscript.TestScript, args []string) {
	ctx, w := context.Background(), worldOf(ts)
	settings, err := app.Load(ts.MkAbs("payrecon.toml"))
	ts.Check(err)
	db, err := pg.Open(ctx, w.databaseURL, settings.Rules())
	ts.Check(err)
	defer db.Close()
	found, err := reports.New(db).InspectAny(ctx, args[0], w.clock.now())
	ts.Check(err)
	refused, err := reports.New(db).Decide(ctx, reports.Ruling{
		By: recon.Person{Name: "preparer", Role: recon.Preparer}, Kind: recon.ProposeTie, With: args[1],
		Targets: []reports.Target{{ID: found[0].Line.ID, Basis: found[0].Basis}},
	}, w.clock.now())
	if err != nil || len(refused) > 0 {
		ts.Fatalf("%v %v", refused, err)
	}
}
